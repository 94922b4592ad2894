#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/vec.h"

namespace welter {

/// Tetrahedra that enclose a solid. They are cut from a lattice of boxes, five from each, and reach a little past its
/// surface. Where parts of the solid share a box without touching in it, each has a copy of its own.
struct Tetrahedra {
    static constexpr std::size_t in_a_cell = 5;

    /// Where a point of the surface lies among them.
    struct Embedding {
        std::uint32_t tetrahedron = 0;
        /// Of its corners. They add up to 1, and give the point exactly. None is below -1e-8 if a triangle uses it.
        std::array<double, 4> weights{};
    };

    std::vector<Vec3d> nodes;
    /// Each has a positive volume. Every five in turn make up one box, with eight different nodes.
    std::vector<std::array<std::uint32_t, 4>> corners;
    /// How much of each is solid, from 0 to 1. It may be 0 for all five of a box that only a thin fin passes through.
    std::vector<double> fills;
    /// One for each point that was given, used by a triangle or not.
    std::vector<Embedding> embeddings;
};

/// The most tetrahedra of one solid.
inline constexpr std::size_t most_tetrahedra = 5'000'000;

/// Fills a surface, which may have holes, seams, flipped or degenerate faces, and parts that overlap or that are
/// thinner than a cell. Boxes are about `cell_size` on a side. The result depends on nothing but the arguments.
/// Throws InputError, with no place, if the surface has no area or would take over `most_tetrahedra`; also if it is
/// over two million cells across, a point is not finite, an index is out of range or `cell_size` is not positive.
[[nodiscard]] Tetrahedra tetrahedralize(std::span<const Vec3d> points,
                                        std::span<const std::array<std::uint32_t, 3>> triangles, double cell_size);

}  // namespace welter
