#include "solvers/surroundings/column_grid.h"

#include <bit>
#include <numeric>

namespace welter {

template <class Visit>
void ColumnGrid::for_cells(const Boundsd& box, const Visit& visit) const {
    const Vec3d low = (max(box.low, bounds_.low) - bounds_.low) * cells_in_metre_,
                high = (min(box.high, bounds_.high) - bounds_.low) * cells_in_metre_;
    const auto first_x = std::int64_t(low.x), first_z = std::int64_t(low.z);
    const std::int64_t last_x = std::min(std::int64_t(high.x), first_x + columns_ - 1),
                       last_z = std::min(std::int64_t(high.z), first_z + rows_ - 1);
    for (std::int64_t z = first_z; z <= last_z; ++z) {
        for (std::int64_t x = first_x; x <= last_x; ++x) visit((z & (rows_ - 1)) * columns_ + (x & (columns_ - 1)));
    }
}

ColumnGrid::ColumnGrid(std::span<const Boundsf> boxes) {
    if (boxes.empty()) return;
    double squares = 0;
    for (const Boundsf& box : boxes) {
        bounds_.add(box.as<double>());
        squares += squared<double>(box.size().x) + squared<double>(box.size().z);
    }
    const Vec3d size = bounds_.size();
    cells_in_metre_ = 1 / std::max({std::sqrt(squares / double(3 * boxes.size())), 1e-9 * length(size), 1e-9});
    columns_ = std::int64_t(std::bit_ceil(std::uint64_t(size.x * cells_in_metre_) + 1));
    rows_ = std::int64_t(std::bit_ceil(std::uint64_t(size.z * cells_in_metre_) + 1));
    while (columns_ * rows_ > 4 * std::ssize(boxes) + 64) (columns_ > rows_ ? columns_ : rows_) /= 2;

    starts_.resize(std::size_t(columns_ * rows_) + 1);
    tops_.resize(starts_.size(), -float_infinity);
    for (const Boundsf& box : boxes) {
        for_cells(box.as<double>(), [&](std::size_t cell) {
            ++starts_[cell];
            tops_[cell] = std::max(tops_[cell], box.high.y);
        });
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(starts_.back());
    for (std::uint32_t i = 0; i < boxes.size(); ++i)
        for_cells(boxes[i].as<double>(), [&](std::size_t cell) { entries_[--starts_[cell]] = i; });
}

std::span<const std::uint32_t> ColumnGrid::at(const Vec3d& point) const {
    std::span<const std::uint32_t> found;
    if (!bounds_.contains({point.x, bounds_.low.y, point.z})) return found;
    for_cells({point, point}, [&](std::size_t cell) {
        found = {entries_.data() + starts_[cell], entries_.data() + starts_[cell + 1]};
    });
    return found;
}

bool ColumnGrid::may_cover(const Boundsd& box) const {
    if (!bounds_.overlaps({box.low, {box.high.x, infinity, box.high.z}})) return false;
    // Looking at many cells would cost more than the queries that it might spare.
    constexpr double most_cells = 1024;
    if (box.size().x * box.size().z * squared(cells_in_metre_) > most_cells) return true;
    bool covers = false;
    for_cells(box, [&](std::size_t cell) { covers = covers || tops_[cell] >= box.low.y; });
    return covers;
}

}  // namespace welter
