#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/vec.h"

namespace welter {

/// Finds the boxes that lie above or below a point. It is made in time and memory in proportion to their number,
/// however they are spread: where they are far apart the grid wraps round.
class ColumnGrid {
public:
    ColumnGrid() = default;
    explicit ColumnGrid(std::span<const Boundsf> boxes);

    /// Those that may, each once.
    [[nodiscard]] std::span<const std::uint32_t> at(const Vec3d& point) const;
    /// False only if none lies over `box` or in it.
    [[nodiscard]] bool may_cover(const Boundsd& box) const;

private:
    /// Calls `visit` with each cell that a box lies over.
    template <class Visit>
    void for_cells(const Boundsd& box, const Visit& visit) const;

    Boundsd bounds_;
    double cells_in_metre_ = 1;
    /// Along X and Z. Powers of two.
    std::int64_t columns_ = 1;
    std::int64_t rows_ = 1;
    /// For each cell, where its boxes begin in `entries_`, and the top of the highest.
    std::vector<std::uint32_t> starts_;
    std::vector<float> tops_;
    std::vector<std::uint32_t> entries_;
};

}  // namespace welter
