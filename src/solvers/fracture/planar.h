#pragma once

#include "solvers/fracture/maths.h"

namespace welter::fracture {

/// A convex polygon in triangles that cross none of some lines drawn on it.
struct Tiling {
    std::vector<Triple> triangles;
    /// For each. Those that no line parts have one, unless a line has a loose end or crosses another; each then has its
    /// own.
    Indices regions;
};

/// Only X and Y count. The first `corners` points run counter-clockwise round the polygon, and the rest are in it or on
/// its sides. Triangles run the same way, and are as far from slivers as the lines allow.
[[nodiscard]] Tiling tile(const Vectors& points, std::size_t corners, const std::vector<soft::Edge>& lines);

}  // namespace welter::fracture
