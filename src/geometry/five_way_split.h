#pragma once

#include "geometry/lattice.h"

namespace welter {

/// The five tetrahedra of a cell, by corners that have a bit for each axis. Each of the first four is the corner that
/// it names first, cut off; the last is what remains. Neighbours are mirrored, so that their faces match.
[[nodiscard]] inline const std::array<std::array<int, 4>, 5>& five_way_split(const LatticeCell& cell) {
    static constexpr std::array<std::array<int, 4>, 5> even{
        {{0, 1, 2, 4}, {3, 2, 1, 7}, {5, 4, 7, 1}, {6, 7, 4, 2}, {1, 2, 4, 7}}};
    static constexpr std::array<std::array<int, 4>, 5> odd{
        {{1, 0, 5, 3}, {2, 3, 6, 0}, {4, 5, 0, 6}, {7, 6, 3, 5}, {0, 3, 6, 5}}};
    return (cell.x + cell.y + cell.z) % 2 == 0 ? even : odd;
}

/// Where a corner is in its cell.
[[nodiscard]] inline LatticeCell corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

}  // namespace welter
