#include "bake/coding/field.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "bake/coding/connectivity.h"
#include "bake/coding/entropy.h"
#include "bake/linear_algebra.h"

namespace welter::baking {
namespace {

constexpr int weight_count = 6;
constexpr double weight_unit = 1 << wlt::weight_bits;
using Numbers = std::array<std::int32_t, wlt::rule_size>;

/// One lane of one point.
struct Lesson {
    std::array<float, weight_count> offsets;
    float target;
    float roughness;

    [[nodiscard]] float miss(const Numbers& rule) const {
        float sum = 0;
        for (int i = 0; i < weight_count; ++i) sum += offsets[i] * float(rule[i]);
        return std::abs(target - sum / float(weight_unit));
    }
    /// The miss against what the roughness leads one to expect. Rounding sets a floor under it.
    [[nodiscard]] double relative_miss(const Numbers& rule) const { return (miss(rule) + 0.1) / roughness; }
};

/// For each rule, a fair share of the lessons that it covers, and how many each of them stands for.
struct Lessons {
    std::vector<Lesson> kept;
    std::size_t seen = 0;
    std::size_t stride = 1;

    void add(const Lesson& lesson) {
        constexpr std::size_t enough = 6000;
        if (seen++ % stride != 0) return;
        kept.push_back(lesson);
        if (kept.size() < enough) return;
        for (std::size_t i = 0; i < enough / 2; ++i) kept[i] = kept[2 * i];
        kept.resize(enough / 2);
        stride *= 2;
    }
    [[nodiscard]] double mean_miss(const Numbers& rule) const {
        double sum = 0;
        for (const Lesson& lesson : kept) sum += lesson.relative_miss(rule);
        return sum / double(kept.size());
    }
};

std::vector<Lessons> gather_lessons(std::span<const Field> samples, bool for_byte) {
    std::vector<Lessons> by_rule(wlt::rule_count);
    for (const Field& field : samples) {
        const int first = for_byte ? 3 : 0, end = for_byte ? 3 + int(field.shape.has_byte) : int(field.shape.width);
        for (std::size_t point = 1; first < end && point < field.values.size(); ++point) {
            const wlt::Neighbours& near = field.neighbours[point];
            const wlt::Int4 base = field.values[near.points[0]];
            const auto roughness = float(wlt::Offsets(field.values.data(), near).roughness()[first]);
            for (int lane = first; lane < end; ++lane) {
                const auto offset = [&](std::size_t to) { return float((field.values[to] - base)[lane]); };
                Lesson lesson{{}, offset(point), roughness};
                for (int i = 0; i < weight_count; ++i)
                    lesson.offsets[i] = std::clamp(offset(near.points[i + 1]), -32768.0F, 32767.0F);
                // A byte that rests at an end of its range is coded as such, and says nothing of slopes.
                if (for_byte && field.values[point][3] % 255 == 0) continue;
                const std::uint32_t rule = 1 + wlt::context_groups + near.context;
                by_rule[rule].add(lesson);
                by_rule[wlt::coarser_rule(rule)].add(lesson);
                if (near.context != wlt::first_odd_context) by_rule[0].add(lesson);
            }
        }
    }
    return by_rule;
}

/// Least misses, not least squares, by reweighting. It is drawn a little towards `coarser`.
Numbers fitted_rule(const Lessons& lessons, const Numbers& coarser) {
    Numbers rule = coarser;
    for (int round = 0; round < 3; ++round) {
        std::array<double, std::size_t(weight_count) * weight_count> normal{};
        std::array<double, weight_count> right{};
        for (const Lesson& lesson : lessons.kept) {
            const double weight = 1 / (lesson.roughness * (lesson.miss(rule) + 0.5));
            for (int i = 0; i < weight_count; ++i) {
                const double scaled = weight * lesson.offsets[i];
                right[i] += scaled * lesson.target;
                for (int j = 0; j < weight_count; ++j) normal[i * weight_count + j] += scaled * lesson.offsets[j];
            }
        }
        for (int i = 0; i < weight_count; ++i) {
            const double pull = 1 + 1e-6 * normal[i * weight_count + i];
            normal[i * weight_count + i] += pull;
            right[i] += pull * coarser[i] / weight_unit;
        }
        solve_positive_definite(normal, right);
        for (int i = 0; i < weight_count; ++i)
            rule[i] = std::int32_t(std::lround(std::clamp(right[i], -4.0, 4.0) * weight_unit));
    }
    return rule;
}

std::vector<Numbers> fitted_rules(std::span<const Field> samples, bool for_byte, double weight) {
    const std::vector<Lessons> by_rule = gather_lessons(samples, for_byte);
    std::vector<Numbers> rules(wlt::rule_count);
    std::ranges::copy(wlt::parallelogram_rule, rules[0].begin());
    double usual_miss = 0.1;
    for (std::uint32_t index = 0; index < wlt::rule_count; ++index) {
        const Lessons& lessons = by_rule[index];
        const Numbers coarser = rules[index] = rules[wlt::coarser_rule(index)];
        if (lessons.kept.size() < 16) continue;
        Numbers rule = fitted_rule(lessons, coarser);
        const double miss = lessons.mean_miss(rule), old_miss = lessons.mean_miss(coarser);
        if (index == 0) usual_miss = miss;
        rule.back() = std::clamp(int(std::lround(8 * std::log2(miss / usual_miss))), -12, for_byte ? 12 : 96);
        // Bits for each value, if misses fall off exponentially, less what a fit to these very lessons flatters.
        const double expected = usual_miss * std::exp2(coarser.back() / 8.0);
        const double gain = index == 0 ? std::log2(old_miss / miss)
                                       : std::log2(expected / miss) + (old_miss / expected - 1) / std::numbers::ln2;
        constexpr double rule_bits = 48;
        if ((gain - weight_count / double(lessons.kept.size())) * double(lessons.seen) * weight > rule_bits)
            rules[index] = rule;
    }
    return rules;
}

}  // namespace

Rules learn_rules(std::span<const Field> samples, double weight) {
    const std::array parts{fitted_rules(samples, false, weight), fitted_rules(samples, true, weight)};
    List changed(wlt::rule_count), changes;
    for (std::uint32_t rule = 0; rule < wlt::rule_count; ++rule) {
        for (std::uint32_t part = 0; part < parts.size(); ++part) {
            const std::int32_t* const coarser =
                rule == 0 ? wlt::parallelogram_rule : parts[part][wlt::coarser_rule(rule)].data();
            const Numbers& own = parts[part][rule];
            if (std::equal(own.begin(), own.end(), coarser)) continue;
            changed[rule] |= 1U << part;
            for (std::size_t i = 0; i < own.size(); ++i) changes.push_back(wlt::folded(own[i] - coarser[i]));
        }
    }
    Writer out;
    write_list(out, changed);
    write_list(out, changes);
    Rules rules{out.take(), std::vector<wlt::Rule>(wlt::context_count)};
    const std::vector<std::uint8_t> bytes = padded(rules.bytes);
    wlt::Reader in(bytes.data(), rules.bytes.size());
    Bytes scratch(wlt::rules_scratch + wlt::list_scratch);
    if (!wlt::read_rules(in, rules.by_context.data(), {scratch.data(), scratch.size()})) {
        throw std::logic_error("the player cannot read the rules that were baked");
    }
    return rules;
}

std::size_t write_field(Writer& out, const Field& field, const Rules& rules) {
    LevelWriter vectors, bytes;
    const wlt::Int4 nothing = wlt::Int4::all(0);
    for (std::size_t point = 0; point < field.values.size(); ++point) {
        const wlt::Prediction prediction =
            wlt::predict(point == 0 ? &nothing : field.values.data(), field.neighbours[point], rules.by_context.data());
        const wlt::Int4 miss = field.values[point] - prediction.value;
        for (int lane = 0; lane < int(field.shape.width); ++lane)
            vectors.add_signed(std::uint32_t(prediction.levels[0]), miss[lane]);
        if (!field.shape.has_byte) continue;
        const wlt::BytePrediction byte(prediction);
        bytes.add_signed(byte.level, byte.miss(field.values[point][3]));
    }
    vectors.write(out);
    const std::size_t before = out.size();
    bytes.write(out);
    return out.size() - before;
}

}  // namespace welter::baking
