#pragma once

#include "geometry/cell_parts.h"

namespace welter {

/// A copy of each cell for each part of a solid in it. Copies share the nodes of a face where the solid passes from
/// one to the other, and no others but by way of such faces.
struct CellCopies {
    struct Copy {
        LatticeCell cell;
        /// Numbered from 0 as copies first use them.
        std::array<std::uint32_t, 8> nodes{};
        CellParts::Fills fills{};
    };
    /// In the order of their cells' keys.
    std::vector<Copy> copies;
    /// The copy that holds each place of the surface.
    std::vector<std::uint32_t> copy_of_place;
};

/// Nothing if it would take over `most` copies.
[[nodiscard]] std::optional<CellCopies> cell_copies_of(const LatticeSurface& surface, std::size_t most);

}  // namespace welter
