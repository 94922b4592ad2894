#pragma once

#include <unordered_map>

#include "geometry/collider_piece.h"
#include "geometry/collider_print.h"

/// How meshes are summed into the cells of a `ColliderPrint`.
namespace welter {

/// Cells, by a hash of their size and place.
using PrintGrid = std::unordered_map<std::uint64_t, ColliderPrint::Cell>;

/// A hash with one more word in it. It is cheap enough for every point of every sample.
[[nodiscard]] inline std::uint64_t stirred(std::uint64_t hash, std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15 + 1;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
    return hash ^ hash >> 29;
}

/// Stands for a source's friction and restitution.
[[nodiscard]] std::uint64_t surface_hash(const ColliderSource& source);

/// One mesh over the steps of a print.
[[nodiscard]] PrintGrid grid_of(const ColliderMesh& mesh, std::span<const double> step_times, int substeps);

/// The outcome does not depend on the order in which grids are added.
void add_grid(PrintGrid& grid, const PrintGrid& more);

}  // namespace welter
