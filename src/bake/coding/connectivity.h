#pragma once

#include <vector>

#include "bake/coding/writer.h"
#include "bake/surface_distance.h"
#include "runtime/detail/connectivity.h"

namespace welter::baking {

/// Triangles as they are stored, with their points and themselves in the order in which the player meets them.
struct Connectivity {
    wlt::Counts counts;
    /// What `wlt::read_connectivity` reads.
    Bytes bytes;
    /// For each stored point, the one that it was given as.
    std::vector<std::uint32_t> points;
    /// For each stored corner, the one that it was given as: three times its triangle, and its place in that.
    std::vector<std::uint32_t> corners;
    std::vector<wlt::Neighbours> neighbours;
};

/// Any triangles at all: open, degenerate, doubled, wound either way or many to an edge.
[[nodiscard]] Connectivity connect(std::span<const Triple> triangles, std::size_t point_count,
                                   bool keeps_unused = true);

/// A copy that a `wlt::Reader` may be given all of but the padding.
[[nodiscard]] std::vector<std::uint8_t> padded(const Bytes& bytes);

}  // namespace welter::baking
