#pragma once

#include <cstring>

#include "core/vec.h"
#include "geometry/four.h"

/// Arithmetic on four floats at once. The width is fixed, so sums across lanes have the same bits everywhere.
namespace welter::liquid {

/// From and to memory of any alignment.
[[nodiscard]] inline Four load(const float* from) {
    Four four;
    std::memcpy(&four, from, sizeof four);
    return four;
}
inline void store(float* to, Four four) { std::memcpy(to, &four, sizeof four); }
inline void add_to(float* to, Four four) { store(to, load(to) + four); }

[[nodiscard]] inline Four all_four(float value) { return Four{value, value, value, value}; }
[[nodiscard]] inline Four four_of(const Vec3f& v, float last = 0) { return Four{v.x, v.y, v.z, last}; }
[[nodiscard]] inline Vec3f vector_of(Four four) { return {four[0], four[1], four[2]}; }

[[nodiscard]] inline Four greater(Four a, Four b) { return a > b ? a : b; }
[[nodiscard]] inline Four lesser(Four a, Four b) { return a < b ? a : b; }
[[nodiscard]] inline Four magnitude(Four a) { return greater(a, -a); }
[[nodiscard]] inline float sum_of(Four a) { return (a[0] + a[2]) + (a[1] + a[3]); }
[[nodiscard]] inline float most_of(Four a) { return std::max(std::max(a[0], a[2]), std::max(a[1], a[3])); }

/// The whole number at or under a value that is above -64.
[[nodiscard]] inline int whole_below(float value) { return int(value + 64) - 64; }

}  // namespace welter::liquid
