#pragma once

#include "geometry/cell_contents.h"

namespace welter {

/// The parts of a solid that do not touch within one cell, numbered from 0.
struct CellParts {
    using Fills = std::array<double, 5>;
    /// The part that each scan line leaves a cell in, or `CellContents::nothing`: by axis, then low face and high.
    using Exits = std::array<std::array<std::array<std::uint32_t, ScanLines::lines_in_a_cell>, 2>, 3>;

    /// For each part, how much it fills of each tetrahedron of `five_way_split`. They may stray a little past 0 and 1.
    std::vector<Fills> fills;
    std::vector<std::uint32_t> part_of_scrap;
    Exits exits{};
};

[[nodiscard]] CellParts parts_of(const LatticeSurface& surface, const ScanLines& lines, const CellContents& contents);

}  // namespace welter
