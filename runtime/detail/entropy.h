#pragma once

#include "arena.h"
#include "lanes.h"
#include "reader.h"

/// Lists of numbers, in about as few bits as their histogram allows. See "Lists" in docs/wlt.md.
namespace wlt {

/// The first byte of a list.
inline constexpr uint8_t list_of_one_value = 0;
inline constexpr uint8_t list_of_golomb_codes = 1;
inline constexpr uint8_t list_with_table = 64;

inline constexpr int least_table_bits = 4;
inline constexpr int most_table_bits = 12;
/// Values take turns among this many states, so that a processor can work on several at once.
inline constexpr uint32_t state_count = 4;

/// A token stands for one value below 16, or for a quarter of an octave above.
inline constexpr uint32_t token_count = 128;
inline uint32_t token_of(uint32_t value) {
    if (value < 16) return value;
    const int extra = top_bit(value) - 2;
    return uint32_t(4 * extra + 4) + (value >> extra);
}
constexpr uint32_t extra_bits(uint32_t token) { return token < 16 ? 0 : token / 4 - 2; }
constexpr uint32_t first_value(uint32_t token) { return token < 16 ? token : (4 + token % 4) << extra_bits(token); }

/// Turns the stored roots of the tokens' counts into their shares of the slots. False if there are too few slots.
[[nodiscard]] bool share_slots(uint32_t* roots, uint32_t tokens, int table_bits);
/// The token in each slot.
void deal_slots(const uint32_t* shares, uint32_t tokens, int table_bits, uint8_t* slots);

/// What reading one list borrows from its scratch memory.
inline constexpr uint64_t list_scratch =
    Arena::room<uint64_t>(1 << most_table_bits) + Arena::room<uint8_t>(1 << most_table_bits);

[[nodiscard]] bool read_list(Reader& in, uint32_t count, uint32_t* values, Arena scratch);
/// The same, into memory that it takes. Null on failure.
[[nodiscard]] uint32_t* take_list(Reader& in, uint32_t count, Arena& arena);

/// Values that were sorted into several lists by a level that the reader works out for itself, such as how rough
/// their neighbourhood is. Neighbouring levels may share a list.
class Levels {
public:
    static constexpr uint32_t count = 64;
    static constexpr uint64_t room(uint64_t total) { return Arena::room<uint32_t>(total + 4); }

    /// Reads `total` values in all, into memory that it takes.
    [[nodiscard]] bool read(Reader& in, uint32_t total, Arena& arena);

    /// The next `width` values of a level, and at least four that can be read. Safe however often it is called.
    const uint32_t* next(uint32_t level, uint32_t width) {
        uint32_t& place = places_[list_of_[level]];
        const uint32_t at = least(place, total_);
        place = at + width;
        return values_ + at;
    }
    int32_t next_signed(uint32_t level) { return unfolded(*next(level, 1)); }
    /// Whether each value was asked for once.
    [[nodiscard]] bool is_spent() const;

private:
    const uint32_t* values_ = nullptr;
    uint32_t total_ = 0;
    uint32_t lists_ = 0;
    uint8_t list_of_[count] = {};
    uint32_t places_[count] = {};
    uint32_t ends_[count] = {};
};

/// A level for a size: two to each octave.
inline uint32_t level_of(uint32_t size) {
    if (size < 2) return size;
    const int top = top_bit(size);
    return uint32_t(2 * top) + ((size >> (top - 1)) & 1);
}

}  // namespace wlt
