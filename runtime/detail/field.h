#pragma once

#include "connectivity.h"

/// Whole numbers on the points of a mesh, each predicted from its neighbours: a vector of up to three in the first
/// lanes, and a byte in the last. See "Fields" in docs/wlt.md.
namespace wlt {

/// Weights are in parts of this.
inline constexpr int weight_bits = 7;
/// Six weights, and then a bias of the level in eighths of an octave.
inline constexpr uint32_t rule_size = 7;
/// One rule for all, one for each group of contexts, and one for each context. Each is stored against the coarser.
inline constexpr uint32_t rule_count = 1 + context_groups + context_count;
inline constexpr int32_t parallelogram_rule[rule_size] = {1 << weight_bits, 0, -(1 << weight_bits), 0, 0, 0, 0};

constexpr uint32_t coarser_rule(uint32_t rule) {
    return rule <= context_groups ? 0 : 1 + (rule - 1 - context_groups) / 9;
}

/// How to predict in one context.
struct Rule {
    Pairs weights[3];
    Int4 bias;
};

/// What `read_rules` borrows from its scratch memory, beside `list_scratch`.
inline constexpr uint64_t rules_scratch = 3 * Arena::room<uint32_t>(2 * rule_count * rule_size);

/// Gives `context_count` rules.
[[nodiscard]] bool read_rules(Reader& in, Rule* rules, Arena scratch);

struct Prediction {
    Int4 value;
    /// How far off it is likely to be, two to each octave: the vector's in the first lane, and the byte's in the last.
    Int4 levels;
};

/// How far the neighbours lie from the first of them.
struct Offsets {
    Pairs pairs[3];

    Offsets(const Int4* values, const Neighbours& neighbours) {
        const uint32_t* const points = neighbours.points;
        const Int4 base = values[points[0]];
        pairs[0] = Pairs::of(values[points[1]] - base, values[points[2]] - base);
        pairs[1] = Pairs::of(values[points[3]] - base, values[points[4]] - base);
        pairs[2] = Pairs::of(values[points[5]] - base, values[points[6]] - base);
    }
    /// How rough the field is there: the vector's in the first lane, and the byte's in the last.
    [[nodiscard]] Int4 roughness() const {
        const Int4 each = sizes(pairs[1]) + sizes(pairs[2]);
        return each + turned(each) + turned(turned(each)) + Int4::of(16, 16, 16, 24);
    }
};

inline Prediction predict(const Int4* values, const Neighbours& neighbours, const Rule* rules) {
    const Offsets offsets(values, neighbours);
    const Rule& rule = rules[neighbours.context];
    const Int4 older = dot(offsets.pairs[1], rule.weights[1]) + dot(offsets.pairs[2], rule.weights[2]) +
                       Int4::all(1 << (weight_bits - 1));
    // The top bits of a float are its logarithm, near enough.
    const Int4 eighths = (bits_of(Float4::from(offsets.roughness())) >> 20) + rule.bias;
    return {values[neighbours.points[0]] + ((older + dot(offsets.pairs[0], rule.weights[0])) >> weight_bits),
            (eighths >> 2) & Int4::all(Levels::count - 1)};
}

/// A byte is coded from the nearer end of its range, since masks often rest there.
struct BytePrediction {
    /// All ones if that end is 255.
    int32_t mirror;
    /// From that end.
    int32_t value;
    uint32_t level;

    explicit BytePrediction(const Prediction& prediction) {
        const int32_t whole = prediction.value[3];
        mirror = minus(127, whole) >> 31;
        const int32_t from_end = plus(whole ^ mirror, mirror & 256);
        value = greatest(from_end, 0);
        level = (uint32_t(prediction.levels[3]) + (from_end <= 8 ? 21 : 0) + (from_end <= 0 ? 21 : 0)) % Levels::count;
    }
    [[nodiscard]] int32_t miss(int32_t byte) const { return minus((byte ^ mirror) & 255, value); }
    [[nodiscard]] int32_t byte(int32_t miss) const { return (plus(value, miss) ^ mirror) & 255; }
};

struct FieldShape {
    /// Of the vector, from 0 to 3. Lanes that are not used are zero.
    uint32_t width = 3;
    bool has_byte = false;
};

/// What `read_field` borrows from its scratch memory, beside `list_scratch`.
constexpr uint64_t field_scratch(uint32_t points) { return Levels::room(3 * uint64_t(points)) + Levels::room(points); }

[[nodiscard]] bool read_field(Reader& in, FieldShape shape, const Neighbours* neighbours, uint32_t points,
                              const Rule* rules, Int4* values, Arena scratch);

}  // namespace wlt
