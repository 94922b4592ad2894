#include "bake/motion/mark_finder.h"

#include <array>

namespace welter::baking {

struct MarkFinder::Search {
    std::array<float, 6> mark;
    /// Squared, along each axis, to the part of space being searched.
    std::array<float, 3> gaps{};
    float least = float_infinity;
    std::uint32_t index = 0;
};

MarkFinder::MarkFinder(std::vector<Mark> marks) : leaves_((marks.size() + 3) / 4), cuts_(leaves_.size()) {
    build(marks, 0);
}

void MarkFinder::build(std::span<Mark> marks, std::size_t first) {
    const std::size_t count = (marks.size() + 3) / 4, half = count / 2;
    if (count <= 4) {
        for (std::size_t i = 0; i < 4 * count; ++i) {
            const Mark& mark = marks[std::min(i, marks.size() - 1)];
            Leaf& leaf = leaves_[first + i / 4];
            leaf.indices[i % 4] = mark.index;
            for (int axis = 0; axis < 3; ++axis) {
                leaf.lanes[axis][i % 4] = mark.place[axis];
                leaf.lanes[axis + 3][i % 4] = mark.trait[axis];
            }
        }
        return;
    }
    Boundsf bounds;
    for (const Mark& mark : marks) bounds.add(mark.place);
    const Vec3f size = bounds.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const auto along = [member = std::array{&Vec3f::x, &Vec3f::y, &Vec3f::z}[axis]](const Mark& mark) {
        return mark.place.*member;
    };
    std::ranges::nth_element(marks, marks.begin() + std::ptrdiff_t(4 * half), {}, along);
    const std::span<Mark> low = marks.first(4 * half), high = marks.subspan(4 * half);
    cuts_[first + half] = {axis, along(*std::ranges::max_element(low, {}, along)), along(high[0])};
    build(low, first);
    build(high, first + half);
}

void MarkFinder::search(Search& state, std::size_t first, std::size_t count, float gap) const {
    if (count <= 4) {
        for (const Leaf& leaf : std::span(leaves_).subspan(first, count)) {
            const auto apart = [&](int i) { return squared(leaf.lanes[i] - state.mark[i]); };
            const Four distances = (apart(0) + apart(1) + apart(2)) + (apart(3) + apart(4) + apart(5));
            const float least = std::min(std::min(distances[0], distances[1]), std::min(distances[2], distances[3]));
            if (!(least < state.least)) continue;
            state.least = least;
            for (int i = 0; i < 4; ++i) state.index = distances[i] == least ? leaf.indices[i] : state.index;
        }
        return;
    }
    const std::size_t half = count / 2;
    const Cut& cut = cuts_[first + half];
    const float past_low = state.mark[cut.axis] - cut.below, before_high = cut.above - state.mark[cut.axis];
    const bool is_low = past_low < before_high;
    search(state, is_low ? first : first + half, is_low ? half : count - half, gap);
    const float old = state.gaps[cut.axis], own = squared(std::max(past_low, before_high));
    if (gap - old + own >= state.least) return;
    state.gaps[cut.axis] = own;
    search(state, is_low ? first + half : first, is_low ? count - half : half, gap - old + own);
    state.gaps[cut.axis] = old;
}

std::uint32_t MarkFinder::nearest(const Mark& mark) const {
    Search state{{mark.place.x, mark.place.y, mark.place.z, mark.trait.x, mark.trait.y, mark.trait.z}};
    state.index = leaves_[0].indices[0];
    search(state, 0, leaves_.size(), 0);
    return state.index;
}

}  // namespace welter::baking
