#include "geometry/box_tree.h"

#include "geometry/longest_side_cut.h"

namespace welter {
namespace {

struct Item {
    std::array<float, 3> center;
    std::int32_t index;
};

/// The first half gets a whole number of nodes, so that few are left part empty.
std::array<std::span<Item>, 2> halve(std::span<Item> items) {
    return cut_across_longest_side(items, items.size() > 4 ? (items.size() + 4) / 8 * 4 : items.size() / 2);
}

}  // namespace

void BoxTree::build(std::span<const Boundsf> boxes) {
    std::vector<Item> items;
    items.reserve(boxes.size());
    for (const Boundsf& box : boxes) {
        const Vec3f center = is_finite(box.center()) ? box.center() : Vec3f{};
        items.push_back({{center.x, center.y, center.z}, std::int32_t(items.size())});
    }
    // Cutting near the median bounds the depth, and so the stack of a query.
    std::vector<std::span<Item>> ranges(items.empty() ? 0 : 1, items);
    nodes_.clear();
    while (nodes_.size() < ranges.size()) {
        const std::span<Item> range = ranges[nodes_.size()];
        Node& node = nodes_.emplace_back();
        int child = 0;
        const auto add = [&](std::span<Item> part) {
            if (part.size() > 1) ranges.push_back(part);
            if (!part.empty())
                node.children[child++] = part.size() > 1 ? std::int32_t(ranges.size() - 1) : ~part[0].index;
        };
        for (const std::span<Item> half : halve(range)) {
            if (range.size() > 4 && half.size() <= 4) {
                add(half);
            } else {
                std::ranges::for_each(halve(half), add);
            }
        }
    }
    box_count_ = boxes.size();
    size_when_built_ = fit(boxes);
}

void BoxTree::refit(std::span<const Boundsf> boxes) {
    if (boxes.size() != box_count_ || fit(boxes) > 1.5 * size_when_built_) build(boxes);
}

Boundsf BoxTree::Node::box() const {
    Boundsf all;
    for (int i = 0; i < 4; ++i) all.add(boxes.get(i));
    return all;
}

double BoxTree::fit(std::span<const Boundsf> boxes) {
    double total = 0;
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
        for (int i = 0; i < 4; ++i) {
            const std::int32_t child = node->children[i];
            const Boundsf box = child < 0 ? boxes[~child] : child > 0 ? nodes_[child].box() : Boundsf{};
            if (child > 0 && !box.empty()) total += box.size().x + box.size().y + box.size().z;
            node->boxes.set(i, box);
        }
    }
    bounds_ = nodes_.empty() ? Boundsf{} : nodes_[0].box();
    return total;
}

}  // namespace welter
