#include "formats/rigs/curve.h"

#include <array>
#include <bit>

#include "core/time.h"

namespace welter::rigs {
namespace {

using Interpolation = Curve::Interpolation;
using Value = std::array<double, 4>;

Value stored(const Curve& curve, std::size_t index) {
    Value value{};
    std::copy_n(&curve.values[index * curve.width], curve.width, value.begin());
    return value;
}

Value key_value(const Curve& curve, std::size_t key) {
    return stored(curve, curve.interpolation == Interpolation::cubic ? 3 * key + 1 : key);
}

Quatd as_rotation(const Value& value) {
    const Quatd rotation{value[0], value[1], value[2], value[3]};
    return dot(rotation, rotation) > 0 ? normalized(rotation) : Quatd{};
}

Value value_at(const Curve& curve, const Bracket& at) {
    Value value = key_value(curve, at.before);
    if (at.weight == 0 || curve.interpolation == Interpolation::step) return value;
    const Value next = key_value(curve, at.after);
    const double t = at.weight;
    if (curve.interpolation == Interpolation::linear) {
        for (std::size_t i = 0; i < curve.width; ++i) value[i] += (next[i] - value[i]) * t;
        return value;
    }
    const Value out = stored(curve, 3 * at.before + 2), in = stored(curve, 3 * at.after);
    const double span = curve.times[at.after] - curve.times[at.before];
    for (std::size_t i = 0; i < curve.width; ++i) {
        value[i] += (next[i] - value[i]) * t * t * (3 - 2 * t) + span * t * (1 - t) * (out[i] * (1 - t) - in[i] * t);
    }
    return value;
}

/// How many straight pieces stand for the span after a key. A power of two, so that curves with the same keys share
/// their times.
unsigned pieces_after(const Curve& curve, std::size_t key) {
    constexpr double most_pieces = 128, cubic_pieces_per_second = 90, longest_frame = 0.05;
    constexpr double largest_turn = to_radians(3);
    const double span = curve.times[key + 1] - curve.times[key];
    double wanted = 1;
    if (curve.interpolation == Interpolation::cubic) {
        wanted = span * cubic_pieces_per_second;
    } else if (curve.interpolation == Interpolation::linear && curve.width == 4 && span > longest_frame) {
        const Quatd turn = inverse(as_rotation(key_value(curve, key))) * as_rotation(key_value(curve, key + 1));
        wanted = length(turn.turn()) / largest_turn;
    }
    return std::bit_ceil(unsigned(std::clamp(std::ceil(wanted), 1.0, most_pieces)));
}

}  // namespace

double Curve::number(double time) const { return value_at(*this, bracket(times, time))[0]; }

Vec3d Curve::vector(double time) const {
    const Value value = value_at(*this, bracket(times, time));
    return {value[0], value[1], value[2]};
}

Quatd Curve::rotation(double time) const {
    const Bracket at = bracket(times, time);
    if (interpolation != Interpolation::linear || at.weight == 0) return as_rotation(value_at(*this, at));
    return slerp(as_rotation(stored(*this, at.before)), as_rotation(stored(*this, at.after)), at.weight);
}

bool Curve::is_sound() const {
    const auto finite = [](double value) { return std::isfinite(value); };
    if (times.empty() || values.size() != times.size() * width * (interpolation == Interpolation::cubic ? 3 : 1)) {
        return false;
    }
    for (std::size_t key = 0; width == 4 && key < times.size(); ++key) {
        if (key_value(*this, key) == Value{}) return false;
    }
    return std::ranges::all_of(times, finite) && std::ranges::all_of(values, finite) && std::ranges::is_sorted(times);
}

bool Curve::changes() const {
    for (std::size_t key = 1; key < times.size(); ++key) {
        if (key_value(*this, key) != key_value(*this, 0)) return true;
        if (interpolation != Interpolation::cubic) continue;
        if (stored(*this, 3 * key - 1) != Value{} || stored(*this, 3 * key) != Value{}) return true;
    }
    return false;
}

void Curve::add_sample_times(std::vector<double>& into) const {
    constexpr double step_duration = 1e-3;
    if (!changes()) return;
    for (std::size_t key = 0; key + 1 < times.size(); ++key) {
        const double span = times[key + 1] - times[key];
        const unsigned pieces = pieces_after(*this, key);
        for (unsigned piece = 0; piece < pieces; ++piece) into.push_back(times[key] + span * piece / pieces);
        if (interpolation == Interpolation::step && key_value(*this, key) != key_value(*this, key + 1)) {
            into.push_back(times[key + 1] - std::min(step_duration, span / 2));
        }
    }
    into.push_back(times.back());
}

void sort_times(std::vector<double>& times) {
    std::ranges::sort(times);
    std::size_t kept = 0;
    for (const double time : times) {
        if (kept == 0 || time - times[kept - 1] > time_tolerance) times[kept++] = time;
    }
    times.resize(kept);
}

}  // namespace welter::rigs
