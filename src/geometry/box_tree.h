#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/vec.h"

namespace welter {

/// A tree over boxes, for finding those near another. What it visits, and in what order, depends on all the boxes: a
/// caller that needs the same bits everywhere tests and sorts what it gets.
class BoxTree {
public:
    void build(std::span<const Boundsf> boxes);
    /// Takes new places for the same boxes, and builds anew if they have moved so far that queries would slow.
    void refit(std::span<const Boundsf> boxes);

    [[nodiscard]] Boundsf bounds() const { return nodes_.empty() ? Boundsf{} : nodes_[0].box; }

    /// Calls `visit` with the index of every box that overlaps `box`, and of a few beside them.
    template <class Visit>
    void query(const Boundsf& box, const Visit& visit) const {
        if (!bounds().overlaps(box)) return;
        std::array<std::uint32_t, 64> stack;
        std::size_t top = 0;
        stack[top++] = 0;
        while (top > 0) {
            const Node& node = nodes_[stack[--top]];
            for (std::uint32_t i = 0; i < node.count; ++i) visit(items_[node.first + i]);
            if (node.count > 0) continue;
            for (const std::uint32_t child : {node.first, node.first + 1}) {
                stack[top] = child;
                top += nodes_[child].box.overlaps(box) ? 1 : 0;
            }
        }
    }

private:
    struct Node {
        Boundsf box;
        /// The first of `count` items; or, with no items, of two children.
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };
    /// Returns the summed sizes of the nodes, which the cost of a query follows.
    double fit(std::span<const Boundsf> boxes);

    std::vector<Node> nodes_;
    std::vector<std::uint32_t> items_;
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
