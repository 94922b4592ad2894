#pragma once

#include "core/rotation.h"

/// Numbers as a person would type them. Each result is the double nearest to a short decimal.
namespace welter::fit {

/// To the nearest 1 / `per_unit`.
[[nodiscard]] inline double rounded(double value, double per_unit) {
    return std::round(value * per_unit) / per_unit + 0.0;  // Adding 0 turns -0 into 0.
}

[[nodiscard]] inline Vec3d rounded(const Vec3d& v, double per_unit) {
    return {rounded(v.x, per_unit), rounded(v.y, per_unit), rounded(v.z, per_unit)};
}

[[nodiscard]] inline double whole_degrees(double radians) { return to_radians(rounded(to_degrees(radians), 1)); }

/// With whole degrees about X, Y and Z.
[[nodiscard]] inline Quatd whole_degrees(const Quatd& rotation) {
    const Vec3d turn = euler_angles(rotation);
    return Quatd::from_euler({whole_degrees(turn.x), whole_degrees(turn.y), whole_degrees(turn.z)});
}

[[nodiscard]] inline Vec3d rounded_direction(const Vec3d& direction) { return normalized(rounded(direction, 1000)); }

/// A positive number to so many significant digits.
[[nodiscard]] inline double significant(double value, int digits) {
    double least = 1, power = 1;
    for (int i = 1; i < digits; ++i) least *= 10;
    if (value >= least * 10) {
        while (value / power >= least * 10 && power < 1e300) power *= 10;
        return std::round(value / power) * power;
    }
    while (value * power < least && power < 1e300) power *= 10;
    return rounded(value, power);
}

/// Steps in a metre for the lengths of a figure of that size: millimetres, or finer for a small one.
[[nodiscard]] inline double steps_per_metre(double size) {
    double steps = 1000;
    while (size * steps < 500 && steps < 1e15) steps *= 10;
    return steps;
}

}  // namespace welter::fit
