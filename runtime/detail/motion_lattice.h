#pragma once

#include "arena.h"
#include "bits.h"
#include "lanes.h"

/// Nested cubic lattices, each cube cut into six tetrahedra about its diagonal. Every node lies midway between two
/// nodes of the next coarser tier, its parents. Only the nodes that some point needs exist.
namespace wlt {

inline constexpr uint32_t most_tiers = 12;
/// A place is measured in cells of the finest tier, with this many bits after the point.
inline constexpr int place_bits = 16;

/// A node's key is a sum of these, one for each cell along each axis. Nodes 2^21 cells apart may be taken for one.
inline constexpr uint64_t key_x = 1, key_y = key_x << 21, key_z = key_y << 21, key_diagonal = key_x + key_y + key_z;

constexpr uint64_t low_parent(uint64_t key) { return (key & ~key_diagonal) >> 1; }
constexpr uint64_t high_parent(uint64_t key) { return low_parent(key) + (key & key_diagonal); }

/// The one that holds a place.
struct Tetrahedron {
    uint64_t keys[4];
    /// They add up to `1 << place_bits`.
    Int4 weights;

    static Tetrahedron around(int64_t x, int64_t y, int64_t z) {
        const auto cell = [](int64_t place) { return uint64_t(place >> place_bits); };
        const auto rest = [](int64_t place) { return int32_t(low_bits(uint64_t(place), place_bits)); };
        const uint64_t low = cell(x) * key_x + cell(y) * key_y + cell(z) * key_z + (key_diagonal << 20);
        // With the axis in the low bits, no two are equal.
        const int32_t a = rest(x) * 4, b = rest(y) * 4 + 1, c = rest(z) * 4 + 2;
        const int32_t first = greatest(greatest(a, b), c), last = least(least(a, b), c);
        const int32_t most = first >> 2, middle = (a + b + c - first - last) >> 2, fewest = last >> 2;
        const uint64_t high = low + key_diagonal;
        return {{low, low + (key_x << (first & 3) * 21), high - (key_x << (last & 3) * 21), high},
                Int4::of((1 << place_bits) - most, most - middle, middle - fewest, fewest)};
    }
};

/// Where a point of a frame's grid is, if a cell is `2^32 / scale` steps wide. `scale` is below 2^31.
inline Tetrahedron tetrahedron_of(Int4 point, uint32_t scale) {
    const auto place = [&](int32_t steps) { return int64_t(steps) * scale >> (32 - place_bits); };
    return Tetrahedron::around(place(point[0]), place(point[1]), place(point[2]));
}

struct Parents {
    uint32_t low, high;
};

/// Numbers nodes as they are first asked for, tier after tier from the finest.
class NodeNumbers {
public:
    static constexpr uint64_t room(uint64_t most) {
        return Arena::room<uint64_t>(most + 1) + Arena::room<uint32_t>(8 * most + 8);
    }

    /// Makes room for `most` nodes, below 2^28.
    NodeNumbers(uint32_t most, Arena& arena) : most_(most), shift_(61 - top_bit(most | 1)) {
        const uint32_t slots = 1U << (64 - shift_);
        keys_ = arena.take<uint64_t>(most + 1);
        slots_ = arena.take<uint32_t>(slots);
        last_slot_ = slots - 1;
        ok_ = slots_ != nullptr;
        for (uint32_t i = 0; ok_ && i < slots; ++i) slots_[i] = 0;
    }

    /// False if there was no room, and then nothing may be asked; or once a node did not fit, and was given as 0.
    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] uint32_t count() const { return count_; }
    [[nodiscard]] uint64_t key(uint32_t node) const { return keys_[node]; }

    uint32_t number(uint64_t key) {
        auto slot = uint32_t(key * 0x9E3779B97F4A7C15 >> shift_);
        for (int tries = 0; tries < most_tries; ++tries, slot = (slot + 1) & last_slot_) {
            const uint32_t after = slots_[slot];
            if (after <= tier_start_) {
                if (count_ == most_) break;
                keys_[count_] = key;
                slots_[slot] = ++count_;
                return count_ - 1;
            }
            if (keys_[after - 1] == key) return after - 1;
        }
        ok_ = false;
        return 0;
    }

    /// Starts the next tier with the parents of this one's nodes.
    void add_tier(Parents* parents) {
        const uint32_t start = tier_start_;
        tier_start_ = count_;
        for (uint32_t i = start; i < tier_start_; ++i)
            parents[i] = {number(low_parent(keys_[i])), number(high_parent(keys_[i]))};
    }
    /// Ends with a tier of one node, which is both parents of all in this one.
    void add_root(Parents* parents) {
        for (uint32_t i = tier_start_; i < count_; ++i) parents[i] = {count_, count_};
        tier_start_ = count_;
        number(0);
    }

private:
    /// Bounds the time that keys made to collide can take.
    static constexpr int most_tries = 256;

    uint32_t most_;
    int shift_;
    uint64_t* keys_ = nullptr;
    /// One more than a node's number. Those of earlier tiers count as empty.
    uint32_t* slots_ = nullptr;
    uint32_t last_slot_ = 0;
    uint32_t tier_start_ = 0;
    uint32_t count_ = 0;
    bool ok_ = false;
};

/// The most nodes that a frame's motion may have.
constexpr uint32_t most_nodes(uint32_t points) { return least(points - points / 4, 1U << 27) + 256; }

/// How lively a node is, for choosing the lists of its children: from the sum of its own three folded numbers.
constexpr uint32_t liveliness(uint32_t sum) { return sum == 0 ? 0 : sum < 3 ? 1 : sum < 6 ? 2 : sum < 14 ? 3 : 4; }
/// The level of a node's numbers, from the liveliness of its parents.
constexpr uint32_t motion_level(uint32_t tier, uint32_t low, uint32_t high) { return least(tier, 3U) * 9 + low + high; }

}  // namespace wlt
