#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/box_list.h"

namespace welter {

/// A tree over boxes, for finding those near another. The order of its answers depends on all the boxes, so a caller
/// that needs the same bits everywhere sorts them.
class BoxTree {
public:
    void build(std::span<const Boundsf> boxes);
    /// Takes new places for the same boxes, and builds anew if they have moved so far that queries would slow.
    void refit(std::span<const Boundsf> boxes);

    [[nodiscard]] const Boundsf& bounds() const { return bounds_; }

    /// Calls `visit` with the index of every box that overlaps `box`.
    template <class Visit>
    void query(const Boundsf& box, const Visit& visit) const {
        if (nodes_.empty()) return;
        std::array<std::int32_t, 64> stack;
        std::size_t top = 0;
        stack[top++] = 0;
        while (top > 0) {
            const std::int32_t entry = stack[--top];
            if (entry < 0) {
                visit(std::uint32_t(~entry));
                continue;
            }
            const Node& node = nodes_[entry];
            const FourTruths hits = node.boxes.overlap(box) & (node.children != 0);
            for (int i = 0; i < 4; ++i) {
                stack[top] = node.children[i];
                top -= std::size_t(hits[i]);
            }
        }
    }

private:
    struct Node {
        FourBoxes boxes;
        /// A later node; or the complement of a box's index; or 0 for none.
        FourTruths children{};

        [[nodiscard]] Boundsf box() const;
    };
    /// Returns the summed sizes of the nodes, which the cost of a query follows.
    double fit(std::span<const Boundsf> boxes);

    std::vector<Node> nodes_;
    Boundsf bounds_;
    std::size_t box_count_ = 0;
    double size_when_built_ = 0;
};

/// A box of floats that is sure to hold `box`, and whatever rounding put just outside it.
[[nodiscard]] inline Boundsf enclosing(const Boundsd& box) {
    if (box.empty()) return {};
    const Vec3d far = max(max(box.low, -box.low), max(box.high, -box.high));
    const Vec3d margin = far * 1e-6 + Vec3d{1e-6, 1e-6, 1e-6};
    return {Vec3f(box.low - margin), Vec3f(box.high + margin)};
}

}  // namespace welter
