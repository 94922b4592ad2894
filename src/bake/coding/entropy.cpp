#include "bake/coding/entropy.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <ranges>

namespace welter::baking {
namespace {

using Histogram = std::array<std::uint32_t, wlt::token_count>;

class BitWriter {
public:
    explicit BitWriter(Writer& out) : out_(out) {}

    void put(std::uint64_t value, std::uint32_t count) {
        pending_ |= wlt::low_bits(value, count) << count_;
        for (count_ += count; count_ >= 8; count_ -= 8, pending_ >>= 8) bytes_.push_back(std::byte(pending_));
    }
    void put_golomb(std::uint32_t value, std::uint32_t order) {
        const std::uint64_t high = std::uint64_t(value >> order) + 1;
        const auto zeros = std::uint32_t(wlt::top_bit(high));
        put(std::uint64_t(1) << zeros, zeros + 1);
        put(high, zeros);
        put(value, order);
    }
    void finish() {
        put(0, 7);
        out_.add(bytes_);
    }

private:
    Writer& out_;
    Bytes bytes_;
    std::uint64_t pending_ = 0;
    std::uint32_t count_ = 0;
};

std::uint32_t golomb_bits(std::uint32_t value, std::uint32_t order) {
    return 2 * std::uint32_t(wlt::top_bit(std::uint64_t(value >> order) + 1)) + 1 + order;
}

/// Calls `put` with the value and order of each code in a table's description.
template <class Put>
void describe_table(std::span<const std::uint32_t> roots, const Put& put) {
    std::uint32_t last = 0;
    for (const std::uint32_t root : roots) {
        put(wlt::folded(std::int32_t(root - last)), last > 6 ? 1 : 0);
        last = root;
    }
}

struct Table {
    int bits = 0;
    List roots;
    List shares;
    /// Of the whole list, in bits.
    double cost = 0;
};

std::optional<Table> table_for(std::span<const std::uint32_t> counts, int bits, double fineness) {
    Table table{bits};
    for (const std::uint32_t count : counts) {
        table.roots.push_back(count == 0 ? 0 : std::uint32_t(std::max(1.0, std::round(std::sqrt(count) * fineness))));
    }
    table.shares = table.roots;
    if (!wlt::share_slots(table.shares.data(), std::uint32_t(counts.size()), bits)) return std::nullopt;
    // Filling a slot takes the player as long as decoding a value, so slots must earn their place.
    table.cost = 7 + wlt::state_count * (bits - 2) + double(1 << bits) / 24;
    describe_table(table.roots,
                   [&](std::uint32_t code, std::uint32_t order) { table.cost += golomb_bits(code, order); });
    for (std::uint32_t token = 0; token < counts.size(); ++token) {
        if (counts[token] > 0)
            table.cost += counts[token] * (bits - std::log2(table.shares[token]) + wlt::extra_bits(token));
    }
    return table;
}

std::optional<Table> best_table(std::span<const std::uint32_t> counts, std::size_t total) {
    std::optional<Table> best;
    const int most_bits = std::min(wlt::most_table_bits, int(std::bit_width(total)));
    for (int bits = std::max(wlt::least_table_bits, most_bits - 4); total >= 8 && bits <= most_bits; ++bits) {
        for (const double fineness : {0.3, 0.5, 0.8}) {
            std::optional<Table> table = table_for(counts, bits, fineness);
            if (table && (!best || table->cost < best->cost)) best = std::move(table);
        }
    }
    return best;
}

void write_with_table(Writer& out, const Table& table, std::span<const std::uint32_t> values) {
    const std::uint32_t size = 1U << table.bits;
    std::vector<std::uint8_t> slots(size);
    wlt::deal_slots(table.shares.data(), std::uint32_t(table.shares.size()), table.bits, slots.data());
    std::vector<List> slots_of(table.shares.size());
    for (std::uint32_t slot = 0; slot < size; ++slot) slots_of[slots[slot]].push_back(slot);

    // Coded backwards, so that it is read forwards.
    std::array<std::uint32_t, wlt::state_count> states{};
    std::vector<std::array<std::uint16_t, 2>> steps(values.size());
    for (std::size_t i = values.size(); i-- > 0;) {
        const std::uint32_t token = wlt::token_of(values[i]), share = table.shares[token];
        std::uint32_t& state = states[i % wlt::state_count];
        std::uint32_t rank = share;
        if (i + wlt::state_count < values.size()) {
            int count = table.bits - wlt::top_bit(share);
            if ((state + size) >> count < share) --count;
            steps[i] = {std::uint16_t(state), std::uint16_t(count)};
            rank = (state + size) >> count;
        }
        state = slots_of[token][rank - share];
    }
    out.put(std::uint8_t(wlt::list_with_table + table.bits));
    BitWriter bits(out);
    bits.put(table.roots.size() - 1, 7);
    describe_table(table.roots, [&](std::uint32_t code, std::uint32_t order) { bits.put_golomb(code, order); });
    for (const std::uint32_t state : states) bits.put(state, std::uint32_t(table.bits));
    for (std::size_t i = 0; i < values.size(); ++i) {
        bits.put(steps[i][0], steps[i][1]);
        bits.put(values[i], wlt::extra_bits(wlt::token_of(values[i])));
    }
    bits.finish();
}

/// About what a list costs, in bits, but for the extra bits of its values.
double likely_cost(const Histogram& counts) {
    double total = 0, cost = 0;
    for (const std::uint32_t count : counts) {
        if (count > 0) cost += 4 - count * std::log2(count);
        total += count;
    }
    // The fixed part stands for the time that a list takes to set up, as well as for its bytes.
    return total == 0 ? 0 : cost + total * std::log2(total) + 96;
}

/// A bit for each level that starts a list, so that all of them together cost least.
std::uint64_t best_starts(const std::vector<Histogram>& histograms) {
    List used;
    for (std::uint32_t level = 0; level < histograms.size(); ++level) {
        if (histograms[level] != Histogram{}) used.push_back(level);
    }
    std::vector<double> cheapest(used.size() + 1, std::numeric_limits<double>::infinity());
    std::vector<std::size_t> last_start(used.size() + 1);
    cheapest[0] = 0;
    for (std::size_t end = 1; end <= used.size(); ++end) {
        Histogram merged{};
        for (std::size_t start = end; start-- > 0;) {
            std::ranges::transform(merged, histograms[used[start]], merged.begin(), std::plus());
            const double cost = cheapest[start] + likely_cost(merged);
            if (cost >= cheapest[end]) continue;
            cheapest[end] = cost;
            last_start[end] = start;
        }
    }
    std::uint64_t starts = 0;
    for (std::size_t at = last_start.back(); at > 0; at = last_start[at]) starts |= std::uint64_t(1) << used[at];
    return starts;
}

}  // namespace

void write_list(Writer& out, std::span<const std::uint32_t> values) {
    if (values.empty()) return;
    const auto [lowest, highest] = std::ranges::minmax(values);
    if (lowest == highest) {
        out.put(wlt::list_of_one_value);
        out.number(lowest);
        return;
    }
    Histogram histogram{};
    for (const std::uint32_t value : values) ++histogram[wlt::token_of(value)];
    const auto counts = std::span(histogram).first(wlt::token_of(highest) + 1);
    const auto golomb_cost = [&](std::uint32_t order) {
        double cost = 0;
        for (std::uint32_t token = 0; token < counts.size(); ++token) {
            cost += double(counts[token]) * golomb_bits(wlt::first_value(token), order);
        }
        return cost;
    };
    const std::uint32_t order =
        std::ranges::min(std::views::iota(0U, std::uint32_t(std::bit_width(highest))), {}, golomb_cost);
    if (const std::optional<Table> table = best_table(counts, values.size());
        table && table->cost < golomb_cost(order)) {
        write_with_table(out, *table, values);
        return;
    }
    out.put(std::uint8_t(wlt::list_of_golomb_codes + order));
    BitWriter bits(out);
    for (const std::uint32_t value : values) bits.put_golomb(value, order);
    bits.finish();
}

void LevelWriter::write(Writer& out) const {
    if (values_.empty()) return;
    std::vector<Histogram> histograms(std::size_t(std::ranges::max(levels_)) + 1);
    for (std::size_t i = 0; i < values_.size(); ++i) ++histograms[levels_[i]][wlt::token_of(values_[i])];
    const std::uint64_t starts = best_starts(histograms);
    out.number(starts >> 1);
    std::array<int, wlt::Levels::count> list_of{};
    for (std::size_t level = 1; level < list_of.size(); ++level)
        list_of[level] = list_of[level - 1] + int(starts >> level & 1);
    std::vector<List> lists(std::size_t(list_of.back()) + 1);
    for (std::size_t i = 0; i < values_.size(); ++i) lists[list_of[levels_[i]]].push_back(values_[i]);
    for (const List& list : lists) {
        if (&list != &lists.back()) out.number(list.size());
        write_list(out, list);
    }
}

}  // namespace welter::baking
