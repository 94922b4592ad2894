#include "solvers/liquid/blocks.h"

namespace welter::liquid {

void add_keys(BlockKey key, const Boundsf& box, std::vector<BlockKey>& keys) {
    if (box.empty()) return;
    const auto step = [](const Vec3f& place) {
        return min(max(whole_below(place / float(block_side)), {-1, -1, -1}), {1, 1, 1});
    };
    for_box(step(box.low), step(box.high), [&](const Int3& each) { keys.push_back(key_beside(key, way_of(each))); });
}

Blocks::Blocks(std::vector<BlockKey> keys) : keys_(std::move(keys)) {
    keys_.push_back(0);
    std::ranges::sort(keys_);
    keys_.erase(std::ranges::unique(keys_).begin(), keys_.end());
    around_.resize(size());
    each([&](int block) {
        for (int way = 0; way < 27; way += 3) {
            // Three in a row have keys in a row.
            const BlockKey first = key_beside(keys_[block], way);
            for (auto at = std::ranges::lower_bound(keys_, first); at != keys_.end() && *at < first + 3; ++at)
                around_[block][way + (*at - first)] = int(at - keys_.begin());
        }
    });
    for (int block = 1; block < int(size()); ++block) {
        const Int3 at = block_at(keys_[block]);
        rounds_[(at.x & 1) + 2 * (at.y & 1) + 4 * (at.z & 1)].push_back(block);
    }
}

int Blocks::find(BlockKey key) const {
    const auto at = std::ranges::lower_bound(keys_, key);
    return at != keys_.end() && *at == key ? int(at - keys_.begin()) : 0;
}

}  // namespace welter::liquid
