#pragma once

#include <vector>

#include "core/rotation.h"

namespace welter::rigs {

/// Keyed numbers, vectors or rotations, held outside their keys.
struct Curve {
    enum class Interpolation { step, linear, cubic };

    Interpolation interpolation = Interpolation::linear;
    /// Numbers in one value: 1, 3 for a vector, or 4 for a quaternion.
    std::size_t width = 1;
    /// Seconds. At least one.
    std::vector<double> times;
    /// One value for each key; if cubic, its slope on the way in, its value and its slope on the way out.
    std::vector<float> values;

    static Curve constant(std::vector<float> value) {
        return {Interpolation::step, value.size(), {0}, std::move(value)};
    }

    [[nodiscard]] double number(double time) const;
    [[nodiscard]] Vec3d vector(double time) const;
    [[nodiscard]] Quatd rotation(double time) const;

    /// Whether there are keys, in order and finite, each with its value, and every rotation has a length.
    [[nodiscard]] bool is_sound() const;
    [[nodiscard]] bool changes() const;
    /// Appends times between which the curve is as good as straight; none if it does not change.
    void add_sample_times(std::vector<double>& into) const;
};

/// Sorts times, and keeps one of any that are within `time_tolerance`.
void sort_times(std::vector<double>& times);

}  // namespace welter::rigs
