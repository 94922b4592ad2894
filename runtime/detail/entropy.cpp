#include "entropy.h"

namespace wlt {
namespace {

/// Reads bits, lowest first. It may run a little past the end, into the padding; `finish` finds that out.
class Bits {
public:
    explicit Bits(const Reader& in) : bytes_(in.next()), end_(uint64_t(in.left()) * 8) {}

    /// While this holds, 256 more bits can be read.
    [[nodiscard]] bool is_inside() const { return place_ <= end_; }
    /// At least 57 bits.
    [[nodiscard]] uint64_t peek() const { return load_as<uint64_t>(bytes_ + (place_ >> 3)) >> (place_ & 7); }
    void skip(uint32_t count) { place_ += count; }
    uint64_t take(uint32_t count) {
        const uint64_t value = low_bits(peek(), count);
        skip(count);
        return value;
    }
    uint32_t take_golomb(uint32_t order) {
        const uint64_t ahead = peek() | uint64_t(1) << 32;
        const auto zeros = uint32_t(top_bit(ahead & (0 - ahead)));
        skip(zeros + 1);
        const uint64_t high = (take(zeros) | uint64_t(1) << zeros) - 1;
        return uint32_t(high << order | take(order));
    }
    bool finish(Reader& in) const { return in.skip((place_ + 7) / 8); }

private:
    const uint8_t* bytes_;
    uint64_t end_;
    uint64_t place_ = 0;
};

struct Slot {
    uint32_t value;
    uint16_t next_state;
    uint8_t state_bits;
    /// With the value's extra bits.
    uint8_t all_bits;
};

/// Returns the most bits that one value takes, or 0 on failure.
uint32_t read_table(Bits& bits, int table_bits, Slot* table, uint8_t* slots) {
    const auto tokens = uint32_t(bits.take(7)) + 1;
    uint32_t shares[token_count];
    for (uint32_t token = 0, last = 0; token < tokens; ++token) {
        last = shares[token] = (last + uint32_t(unfolded(bits.take_golomb(last > 6 ? 1 : 0)))) & 0xFFFF;
        if (!bits.is_inside()) return 0;
    }
    if (!share_slots(shares, tokens, table_bits)) return 0;
    deal_slots(shares, tokens, table_bits, slots);
    uint32_t values[token_count];
    uint8_t extras[token_count];
    for (uint32_t token = 0; token < tokens; ++token) {
        values[token] = first_value(token);
        extras[token] = uint8_t(extra_bits(token));
    }
    const uint32_t size = 1U << table_bits;
    for (uint32_t i = 0; i < size; ++i) {
        const uint32_t token = slots[i], rank = shares[token]++;
        const int count = table_bits - top_bit(rank);
        table[i] = {values[token], uint16_t((rank << count) - size), uint8_t(count), uint8_t(count + extras[token])};
    }
    return uint32_t(table_bits) + extras[tokens - 1];
}

/// Decodes whole rounds of the states. With `is_narrow`, a round fits in one fetch.
template <bool is_narrow, bool has_extras>
uint32_t read_rounds(Bits& source, const Slot* table, uint32_t* states, uint32_t count, uint32_t* values) {
    Bits bits = source;
    uint32_t a = states[0], b = states[1], c = states[2], d = states[3], done = 0;
    for (; done + state_count <= count && bits.is_inside(); done += state_count) {
        uint64_t ahead = bits.peek();
        const auto step = [&](uint32_t& state) {
            const Slot& slot = table[state];
            if (!is_narrow) ahead = bits.peek();
            const uint64_t rest = ahead >> slot.all_bits, own = ahead - (rest << slot.all_bits);
            const uint64_t extra = has_extras ? own >> slot.state_bits : 0;
            state = slot.next_state + uint32_t(has_extras ? own - (extra << slot.state_bits) : own);
            ahead = rest;
            bits.skip(slot.all_bits);
            return slot.value + uint32_t(extra);
        };
        const uint32_t first = step(a), second = step(b), third = step(c), fourth = step(d);
        values[done] = first;
        values[done + 1] = second;
        values[done + 2] = third;
        values[done + 3] = fourth;
    }
    states[0] = a;
    states[1] = b;
    states[2] = c;
    states[3] = d;
    source = bits;
    return done;
}

bool read_with_table(Reader& in, int table_bits, uint32_t count, uint32_t* values, Arena scratch) {
    if (!in.require(table_bits >= least_table_bits && table_bits <= most_table_bits && count >= state_count))
        return false;
    Slot* const table = scratch.take<Slot>(1U << table_bits);
    auto* const slots = scratch.take<uint8_t>(1U << table_bits);
    if (!in.require(slots != nullptr)) return false;
    Bits bits(in);
    const uint32_t widest = read_table(bits, table_bits, table, slots);
    if (!in.require(widest > 0)) return false;
    uint32_t states[state_count];
    for (uint32_t& state : states) state = uint32_t(bits.take(uint32_t(table_bits)));

    // The last value of each state needs no state after it.
    const uint32_t stepped = count - state_count;
    const auto rounds = widest == uint32_t(table_bits) ? read_rounds<true, false>
                        : widest * state_count <= 57   ? read_rounds<true, true>
                                                       : read_rounds<false, true>;
    for (uint32_t i = rounds(bits, table, states, stepped, values); i < count; ++i) {
        if (!in.require(bits.is_inside())) return false;
        const Slot& slot = table[states[i % state_count]];
        if (i < stepped) states[i % state_count] = slot.next_state + uint32_t(bits.take(slot.state_bits));
        values[i] = slot.value + uint32_t(bits.take(uint32_t(slot.all_bits - slot.state_bits)));
    }
    return bits.finish(in);
}

}  // namespace

bool share_slots(uint32_t* roots, uint32_t tokens, int table_bits) {
    uint64_t total = 0;
    uint32_t largest = 0;
    for (uint32_t token = 0; token < tokens; ++token) {
        total += uint64_t(roots[token]) * roots[token];
        if (roots[token] > roots[largest]) largest = token;
    }
    if (total == 0) return false;
    const uint64_t scale = (uint64_t(1) << (table_bits + 40)) / total;
    uint32_t dealt = 0;
    for (uint32_t token = 0; token < tokens; ++token) {
        if (roots[token] == 0 || token == largest) continue;
        const uint64_t share = (scale * roots[token] * roots[token] + (uint64_t(3) << 37)) >> 40;
        dealt += roots[token] = greatest(uint32_t(share), 1U);
    }
    roots[largest] = (1U << table_bits) - dealt;
    return dealt < 1U << table_bits;
}

void deal_slots(const uint32_t* shares, uint32_t tokens, int table_bits, uint8_t* slots) {
    // An odd stride visits every slot, and one near the golden section spreads each token evenly.
    const uint32_t size = 1U << table_bits, stride = (size * 633 >> 10) | 1;
    uint32_t place = 0;
    for (uint32_t token = 0; token < tokens; ++token) {
        for (uint32_t left = shares[token]; left > 0; --left, place += stride)
            slots[place & (size - 1)] = uint8_t(token);
    }
}

bool read_list(Reader& in, uint32_t count, uint32_t* values, Arena scratch) {
    if (count == 0) return in.ok();
    const auto kind = in.plain<uint8_t>();
    if (kind >= list_with_table) return read_with_table(in, kind - list_with_table, count, values, scratch);
    if (kind == list_of_one_value) {
        const uint32_t value = in.count(UINT32_MAX);
        for (uint32_t i = 0; i < count; ++i) values[i] = value;
        return in.ok();
    }
    const uint32_t order = kind - list_of_golomb_codes;
    if (!in.require(order < 32)) return false;
    Bits bits(in);
    for (uint32_t i = 0; i < count && bits.is_inside(); ++i) values[i] = bits.take_golomb(order);
    return bits.finish(in);
}

uint32_t* take_list(Reader& in, uint32_t count, Arena& arena) {
    auto* const values = arena.take<uint32_t>(count);
    return in.require(values != nullptr) && read_list(in, count, values, arena) ? values : nullptr;
}

bool Levels::read(Reader& in, uint32_t total, Arena& arena) {
    auto* const values = arena.take<uint32_t>(uint64_t(total) + 4);
    if (!in.require(values != nullptr)) return false;
    for (uint32_t i = 0; i < 4; ++i) values[total + i] = 0;
    values_ = values;
    total_ = total;
    const uint64_t starts = total > 0 ? in.number() : 0;
    lists_ = 1;
    for (uint32_t level = 0; level < count; ++level) {
        if (level > 0 && (starts >> (level - 1) & 1) != 0) ++lists_;
        list_of_[level] = uint8_t(lists_ - 1);
    }
    for (uint32_t list = 0, place = 0; list < lists_; ++list) {
        const uint32_t size = list + 1 < lists_ ? in.count(total - place) : total - place;
        if (!read_list(in, size, values + place, arena)) return false;
        places_[list] = place;
        ends_[list] = place += size;
    }
    return true;
}

bool Levels::is_spent() const {
    for (uint32_t list = 0; list < lists_; ++list) {
        if (places_[list] != ends_[list]) return false;
    }
    return true;
}

}  // namespace wlt
