#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/rotation.h"

namespace welter {

/// A box of a lattice, by its lowest corner.
using LatticeCell = Vec3<std::int32_t>;

/// The most cells along an axis, for which `cell_key` has bits.
inline constexpr std::int32_t most_cells_across = (1 << 21) - 1;

/// Surfaces nearer than this touch. Cells.
inline constexpr double touching_distance = 1e-3;

/// A cell's place on Morton's curve, along which cells that are close mostly come close.
[[nodiscard]] std::uint64_t cell_key(const LatticeCell& cell);

/// The cell that holds a place whose coordinates are not negative.
[[nodiscard]] inline LatticeCell cell_at(const Vec3d& place) { return LatticeCell(place); }

/// Equal boxes around a surface. A *place* is a position counted in cells from their lowest corner.
struct Lattice {
    /// A point of the surface, so that offsets from it are small.
    Vec3d origin;
    /// A rotation.
    Mat3d axes;
    /// The lowest corner, from `origin` along `axes`. Metres.
    Vec3d low;
    /// The sides of a cell. Metres.
    Vec3d spacing;
    /// Cells along each axis: whole numbers, which may be too great for an integer.
    Vec3d counts;

    [[nodiscard]] Vec3d place_of(const Vec3d& position) const {
        const Vec3d offset = transposed(axes) * (position - origin) - low;
        return {offset.x / spacing.x, offset.y / spacing.y, offset.z / spacing.z};
    }
    [[nodiscard]] Vec3d position_of(const Vec3d& place) const {
        return origin + axes * (low + Mat3d::diagonal(spacing) * place);
    }
};

/// The lattice that just bounds triangles with some area, but is at least half a cell thick. It has the world's axes,
/// or those of faces that are all square to each other, unless principal axes make it over a tenth smaller.
[[nodiscard]] Lattice lattice_around(std::span<const Vec3d> points,
                                     std::span<const std::array<std::uint32_t, 3>> triangles, double cell_size);

}  // namespace welter
