#include "field.h"

namespace wlt {
namespace {

template <bool has_byte>
void reconstruct(Levels& vectors, Levels& bytes, uint32_t width, const Neighbours* neighbours, uint32_t points,
                 const Rule* rules, Int4* values) {
    const Int4 used = Int4::of(width > 0 ? -1 : 0, width > 1 ? -1 : 0, width > 2 ? -1 : 0, 0);
    for (uint32_t point = 0; point < points; ++point) {
        const Prediction prediction = predict(values, neighbours[point], rules);
        const Int4 codes = Int4::load(vectors.next(uint32_t(prediction.levels[0]), width));
        const Int4 miss = halved_unsigned(codes) ^ (Int4::all(0) - (codes & Int4::all(1)));
        Int4 value = (prediction.value + miss) & used;
        if (has_byte) {
            const BytePrediction byte(prediction);
            value = value + in_last_lane(byte.byte(bytes.next_signed(byte.level)));
        }
        values[point] = value;
    }
}

}  // namespace

bool read_rules(Reader& in, Rule* rules, Arena scratch) {
    // For each rule, 1 if it changes that for the vector and 2 if that for the byte.
    const uint32_t* const changed = take_list(in, rule_count, scratch);
    if (changed == nullptr) return false;
    uint32_t changes = 0;
    for (uint32_t rule = 0; rule < rule_count; ++rule) changes += (changed[rule] & 1) + (changed[rule] >> 1 & 1);
    const uint32_t* change = take_list(in, changes * rule_size, scratch);
    auto* const numbers = scratch.take<int32_t[2][rule_size]>(rule_count);
    if (!in.require(change != nullptr && numbers != nullptr)) return false;

    for (uint32_t rule = 0; rule < rule_count; ++rule) {
        for (uint32_t part = 0; part < 2; ++part) {
            const int32_t* const coarser = rule == 0 ? parallelogram_rule : numbers[coarser_rule(rule)][part];
            for (uint32_t i = 0; i < rule_size; ++i) {
                numbers[rule][part][i] = plus(coarser[i], (changed[rule] >> part & 1) != 0 ? unfolded(*change++) : 0);
            }
        }
    }
    for (uint32_t context = 0; context < context_count; ++context) {
        const auto& own = numbers[1 + context_groups + context];
        const auto lanes = [&](uint32_t i) { return Int4::of(own[0][i], own[0][i], own[0][i], own[1][i]); };
        // Takes away a float's own bias, and starts the levels at a roughness of 4, and of 8 for a byte.
        const Int4 bias = lanes(6) - Int4::of(129 * 8, 0, 0, 130 * 8);
        rules[context] = {{Pairs::of(lanes(0), lanes(1)), Pairs::of(lanes(2), lanes(3)), Pairs::of(lanes(4), lanes(5))},
                          bias};
    }
    return true;
}

bool read_field(Reader& in, FieldShape shape, const Neighbours* neighbours, uint32_t points, const Rule* rules,
                Int4* values, Arena scratch) {
    if (points == 0) return in.ok();
    Levels vectors, bytes;
    if (!vectors.read(in, shape.width * points, scratch) || !bytes.read(in, shape.has_byte ? points : 0, scratch)) {
        return false;
    }
    // The first point is its own neighbour.
    values[0] = Int4::all(0);
    (shape.has_byte ? reconstruct<true> : reconstruct<false>)(vectors, bytes, shape.width, neighbours, points, rules,
                                                              values);
    return in.require(vectors.is_spent() && bytes.is_spent());
}

}  // namespace wlt
