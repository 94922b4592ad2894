#include "geometry/box_tree.h"

namespace welter {
namespace {

constexpr std::uint32_t leaf_size = 2;

struct Item {
    std::array<float, 3> center;
    std::uint32_t index;
};

int longest_axis(std::span<const Item> items) {
    Boundsf centers;
    for (const Item& item : items) centers.add(Vec3f{item.center[0], item.center[1], item.center[2]});
    const Vec3f size = centers.size();
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

}  // namespace

void BoxTree::build(std::span<const Boundsf> boxes) {
    std::vector<Item> items;
    items.reserve(boxes.size());
    for (const Boundsf& box : boxes) {
        const Vec3f center = is_finite(box.center()) ? box.center() : Vec3f{};
        items.push_back({{center.x, center.y, center.z}, std::uint32_t(items.size())});
    }
    nodes_.clear();
    if (!items.empty()) nodes_.push_back({{}, 0, std::uint32_t(items.size())});
    // Halving at the median bounds the depth, and so the stack of a query.
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Node node = nodes_[i];
        if (node.count <= leaf_size) continue;
        const std::span<Item> range = std::span(items).subspan(node.first, node.count);
        const std::uint32_t half = node.count / 2;
        std::ranges::nth_element(range, range.begin() + half, {},
                                 [axis = longest_axis(range)](const Item& item) { return item.center[axis]; });
        nodes_[i] = {{}, std::uint32_t(nodes_.size()), 0};
        nodes_.push_back({{}, node.first, half});
        nodes_.push_back({{}, node.first + half, node.count - half});
    }
    items_.resize(items.size());
    std::ranges::transform(items, items_.begin(), &Item::index);
    size_when_built_ = fit(boxes);
}

void BoxTree::refit(std::span<const Boundsf> boxes) {
    if (boxes.size() != items_.size() || fit(boxes) > 1.5 * size_when_built_) build(boxes);
}

double BoxTree::fit(std::span<const Boundsf> boxes) {
    double total = 0;
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
        Boundsf box;
        for (std::uint32_t i = 0; i < node->count; ++i) box.add(boxes[items_[node->first + i]]);
        if (node->count == 0) {
            box = nodes_[node->first].box;
            box.add(nodes_[node->first + 1].box);
        }
        node->box = box;
        if (!box.empty()) total += box.size().x + box.size().y + box.size().z;
    }
    return total;
}

}  // namespace welter
