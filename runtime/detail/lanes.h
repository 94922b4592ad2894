#pragma once

#include <stdint.h>

// Four numbers at a time: SSE2 where there is that, and plain loops elsewhere or with WLT_PLAIN. Both give the same
// bits.
#if !defined(WLT_PLAIN) && (defined(__SSE2__) || defined(_M_X64))
#include "lanes_sse2.h"
#else
#include "lanes_plain.h"
#endif

namespace wlt {

inline Float4 operator*(Float4 a, float factor) { return a * Float4::all(factor); }
inline Float4& operator+=(Float4& a, Float4 b) { return a = a + b; }
inline Float4 lerp(Float4 a, Float4 b, float t) { return a + (b - a) * t; }

/// Of the first three lanes. The fourth is zero.
inline Float4 cross(Float4 a, Float4 b) { return turned(a * turned(b) - turned(a) * b); }

/// The unit vector along the first three lanes, or +Y if they have no length.
inline Float4 unit(Float4 a) {
    const Float4 squares = a * a, size = sum_of_three(squares);
    return size[0] > 0 ? a / root(size) : Float4::of(0, 1, 0, 0);
}

template <class T>
constexpr T least(T a, T b) {
    return b < a ? b : a;
}
template <class T>
constexpr T greatest(T a, T b) {
    return a < b ? b : a;
}
template <class T>
constexpr T clamped(T value, T low, T high) {
    return least(greatest(value, low), high);
}

}  // namespace wlt
