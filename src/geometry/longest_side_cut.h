#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "core/vec.h"

namespace welter {

/// Orders items, which have a `center`, across their longest side, and gives the lowest `count` and the rest.
template <class Item>
[[nodiscard]] std::array<std::span<Item>, 2> cut_across_longest_side(std::span<Item> items, std::size_t count) {
    Boundsf centers;
    for (const Item& item : items) centers.add(Vec3f{item.center[0], item.center[1], item.center[2]});
    const Vec3f size = centers.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::nth_element(items, items.begin() + std::ptrdiff_t(count), {},
                             [&](const Item& item) { return item.center[axis]; });
    return {items.first(count), items.subspan(count)};
}

}  // namespace welter
