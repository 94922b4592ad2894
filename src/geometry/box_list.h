#pragma once

#include <bit>
#include <vector>

#include "core/vec.h"
#include "geometry/four.h"

namespace welter {

/// Four boxes, axis by axis, to be tested against another at once. They start out empty.
struct FourBoxes {
    static constexpr Four far = {float_infinity, float_infinity, float_infinity, float_infinity};
    Four low[3] = {far, far, far};
    Four high[3] = {-far, -far, -far};

    [[nodiscard]] Boundsf get(int i) const {
        return {{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}};
    }
    void set(int i, const Boundsf& box) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis][i] = box.low[axis];
            high[axis][i] = box.high[axis];
        }
    }
    [[nodiscard]] FourTruths overlap(const Boundsf& box) const {
        return (low[0] <= box.high.x) & (low[1] <= box.high.y) & (low[2] <= box.high.z) & (high[0] >= box.low.x) &
               (high[1] >= box.low.y) & (high[2] >= box.low.z);
    }
};

/// Boxes that are too few for a tree to pay.
class BoxList {
public:
    void clear() {
        fours_.clear();
        size_ = 0;
    }
    void add(const Boundsf& box) {
        if (size_ % 4 == 0) fours_.emplace_back();
        fours_.back().set(int(size_++ % 4), box);
    }
    Boundsf operator[](std::size_t index) const { return fours_[index / 4].get(int(index % 4)); }

    /// One bit for each of the 32 boxes from `32 * word` on: whether it overlaps `box`.
    [[nodiscard]] std::uint32_t overlaps(const Boundsf& box, std::size_t word) const {
        FourTruths bits{};
        FourTruths places{1, 2, 4, 8};
        for (std::size_t i = 8 * word; i < std::min(8 * word + 8, fours_.size()); ++i, places <<= 4) {
            bits |= fours_[i].overlap(box) & places;
        }
        return std::uint32_t(bits[0] | bits[1] | bits[2] | bits[3]);
    }

    /// Calls `visit` with the index of every box that overlaps `box`, in order.
    template <class Visit>
    void query(const Boundsf& box, const Visit& visit) const {
        for (std::uint32_t word = 0; 32 * word < size_; ++word) {
            for (std::uint32_t bits = overlaps(box, word); bits != 0; bits &= bits - 1) {
                visit(32 * word + std::uint32_t(std::countr_zero(bits)));
            }
        }
    }

private:
    std::vector<FourBoxes> fours_;
    std::size_t size_ = 0;
};

}  // namespace welter
