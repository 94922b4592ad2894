#pragma once

#include "bake/channel.h"
#include "bake/coding/field.h"
#include "bake/layout.h"

/// Real numbers on a mesh to whole ones.
namespace welter::baking {

/// The widest step of a grid to which the points within `bounds` can be rounded, and then played as floats, moving no
/// more than `error`. Throws Unbakeable if they would be too many steps from the origin.
[[nodiscard]] float grid_step(double error, const Boundsd& bounds);

/// The greatest power of two that is no greater.
[[nodiscard]] double power_of_two_below(double value);

/// The nearest whole number, within what a field can hold.
[[nodiscard]] inline std::int32_t whole(double value) {
    return std::int32_t(std::lround(std::clamp(value, -0x1p30, 0x1p30)));
}

/// The stored points of a layout in steps, with the channel if the mesh has it.
[[nodiscard]] std::vector<wlt::Int4> on_grid(const Mesh& mesh, const Layout& layout, float step,
                                             const Channel& channel);
[[nodiscard]] std::vector<wlt::Float4> as_floats(std::span<const wlt::Int4> grid);

/// What takes the normals that are derived from `positions` to those of the mesh, or nowhere if it has none.
void write_normal_misses(ChunkWriter& out, const Mesh& mesh, const Layout& layout, std::vector<wlt::Float4> positions,
                         float step);

void write_uvs(ChunkWriter& out, const Attribute& uvs, const Layout& layout);

/// Writes what `wlt::Surface::read` reads, as far as its joints, with the flags and the normals' step of `object`.
void write_surface(ChunkWriter& out, const BakedObject& object, const Mesh& mesh, const Layout& layout,
                   std::span<const wlt::Int4> grid, const Rules& rules);

}  // namespace welter::baking
