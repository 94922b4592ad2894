#pragma once

#include "solvers/liquid/kernels.h"

namespace welter::liquid {

/// A closed surface, wound outward, with its points block after block.
struct Contour {
    /// Each in its block's space.
    std::vector<Vec3f> points;
    /// Where each block's points start, and the last end.
    std::vector<std::size_t> starts;
    /// Three for each triangle.
    std::vector<std::int32_t> corners;
};

/// By marching cubes. Where a face of a cube could be cut either way, the liquid stays joined.
[[nodiscard]] Contour contour_of(const Samples& samples, const Blocks& blocks);

}  // namespace welter::liquid
