#pragma once

#include <array>
#include <bit>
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

/// Two floats from each of two places.
[[nodiscard]] inline Four load_pairs(const float* low, const float* high) {
    using Two = double __attribute__((vector_size(16)));
    double first = 0, second = 0;
    std::memcpy(&first, low, sizeof first);
    std::memcpy(&second, high, sizeof second);
    return std::bit_cast<Four>(Two{first, second});
}
inline void add_to_pairs(float* low, float* high, Four four) {
    const auto sums = std::bit_cast<std::array<double, 2>>(load_pairs(low, high) + four);
    std::memcpy(low, &sums[0], sizeof(double));
    std::memcpy(high, &sums[1], sizeof(double));
}

/// One lane in all four.
template <int Lane>
[[nodiscard]] Four spread(Four four) {
    return __builtin_shufflevector(four, four, Lane, Lane, Lane, Lane);
}
/// Lane j of row i becomes lane i of row j.
[[nodiscard]] inline std::array<Four, 4> transposed(Four a, Four b, Four c, Four d) {
    const Four ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5), ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const Four cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5), cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    return {__builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5), __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7),
            __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5),
            __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7)};
}
[[nodiscard]] inline bool is_any(FourTruths truths) {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(truths);
    return (halves[0] | halves[1]) != 0;
}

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
