#pragma once

#include "bake/baked.h"
#include "runtime/detail/deforming.h"

namespace welter::baking {

/// Where the points of a deforming mesh go over some frames. Lengths are in steps of its grid.
struct Journey {
    std::span<const wlt::Int4> rest;
    std::span<const wlt::Neighbours> neighbours;
    /// Two or more, with the points in their stored order.
    std::vector<std::vector<Vec3d>> frames;
};

struct PathBlock {
    ChunkPtr chunk;
    std::uint32_t fields = 0;
    std::uint32_t corrections = 0;
    /// What the player will make of each frame.
    std::vector<std::vector<wlt::Float4>> frames;
};

/// Writes what `wlt::DeformingPlayer` reads. No point strays farther than rounding to the grid could take it.
[[nodiscard]] PathBlock bake_paths(const Journey& journey);

}  // namespace welter::baking
