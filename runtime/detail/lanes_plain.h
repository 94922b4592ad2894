#pragma once

#include <stdint.h>

#include "bits.h"

namespace wlt {

/// Its sums wrap around, so damaged data cannot overflow them.
struct alignas(16) Int4 {
    int32_t lanes[4];

    static Int4 of(int32_t x, int32_t y, int32_t z, int32_t w) { return {{x, y, z, w}}; }
    static Int4 all(int32_t value) { return of(value, value, value, value); }
    template <class Make>
    static Int4 each(const Make& make) {
        return of(int32_t(make(0)), int32_t(make(1)), int32_t(make(2)), int32_t(make(3)));
    }
    static Int4 load(const uint32_t* four) {
        return each([&](int i) { return four[i]; });
    }
    int32_t operator[](int lane) const { return lanes[lane]; }
};

// clang-format off
inline Int4 operator+(Int4 a, Int4 b) { return Int4::each([&](int i) { return uint32_t(a[i]) + uint32_t(b[i]); }); }
inline Int4 operator-(Int4 a, Int4 b) { return Int4::each([&](int i) { return uint32_t(a[i]) - uint32_t(b[i]); }); }
inline Int4 operator&(Int4 a, Int4 b) { return Int4::each([&](int i) { return a[i] & b[i]; }); }
inline Int4 operator^(Int4 a, Int4 b) { return Int4::each([&](int i) { return a[i] ^ b[i]; }); }
inline Int4 operator>>(Int4 a, int bits) { return Int4::each([&](int i) { return a[i] >> bits; }); }
inline Int4 halved_unsigned(Int4 a) { return Int4::each([&](int i) { return uint32_t(a[i]) >> 1; }); }
// clang-format on
/// x, y, z, w becomes y, z, x, w.
inline Int4 turned(Int4 a) { return Int4::of(a[1], a[2], a[0], a[3]); }
/// The others are zero.
inline Int4 in_last_lane(int32_t value) { return Int4::of(0, 0, 0, value); }

/// Two numbers of 16 bits in each lane.
struct alignas(16) Pairs {
    int16_t first[4];
    int16_t second[4];

    /// Clamps what does not fit.
    static Pairs of(Int4 first, Int4 second) {
        const auto narrow = [](int32_t x) { return int16_t(x < -32768 ? -32768 : x > 32767 ? 32767 : x); };
        Pairs pairs{};
        for (int i = 0; i < 4; ++i) {
            pairs.first[i] = narrow(first[i]);
            pairs.second[i] = narrow(second[i]);
        }
        return pairs;
    }
};

/// In each lane, the product of the firsts and that of the seconds, added.
inline Int4 dot(Pairs a, Pairs b) {
    return Int4::each([&](int i) { return uint32_t(a.first[i] * b.first[i]) + uint32_t(a.second[i] * b.second[i]); });
}
/// In each lane, the sum of both without their signs.
inline Int4 sizes(Pairs a) {
    const auto size = [](int32_t x) { return x < 0 ? -x : x; };
    return Int4::each([&](int i) { return size(a.first[i]) + size(a.second[i]); });
}

struct alignas(16) Float4 {
    float lanes[4];

    static Float4 of(float x, float y, float z, float w) { return {{x, y, z, w}}; }
    static Float4 all(float value) { return of(value, value, value, value); }
    template <class Make>
    static Float4 each(const Make& make) {
        return of(make(0), make(1), make(2), make(3));
    }
    static Float4 from(Int4 a) {
        return each([&](int i) { return float(a[i]); });
    }
    float operator[](int lane) const { return lanes[lane]; }
};

// clang-format off
inline Float4 operator+(Float4 a, Float4 b) { return Float4::each([&](int i) { return a[i] + b[i]; }); }
inline Float4 operator-(Float4 a, Float4 b) { return Float4::each([&](int i) { return a[i] - b[i]; }); }
inline Float4 operator*(Float4 a, Float4 b) { return Float4::each([&](int i) { return a[i] * b[i]; }); }
inline Float4 operator/(Float4 a, Float4 b) { return Float4::each([&](int i) { return a[i] / b[i]; }); }
inline Float4 root(Float4 a) { return Float4::each([&](int i) { return __builtin_sqrtf(a[i]); }); }
inline Int4 bits_of(Float4 a) { return Int4::each([&](int i) { return load_as<int32_t>(&a.lanes[i]); }); }
// clang-format on
inline Float4 turned(Float4 a) { return Float4::of(a[1], a[2], a[0], a[3]); }
/// One lane in all four.
template <int lane>
Float4 spread(Float4 a) {
    return Float4::all(a[lane]);
}
/// That of the first three lanes, in all four.
inline Float4 sum_of_three(Float4 a) { return Float4::all(a[0] + a[1] + a[2]); }
/// Towards zero. What does not fit gives the lowest integer.
inline Int4 truncated(Float4 a) {
    return Int4::each([&](int i) { return a[i] > -2147483648.0F && a[i] < 2147483648.0F ? int32_t(a[i]) : INT32_MIN; });
}
inline void store_three(void* to, Float4 a) {
    for (int i = 0; i < 3; ++i) static_cast<float*>(to)[i] = a[i];
}
/// The low 16 bits of all eight.
inline void store_short(uint16_t* to, Int4 a, Int4 b) {
    for (int i = 0; i < 8; ++i) to[i] = uint16_t(i < 4 ? a[i] : b[i - 4]);
}
/// Clamps what does not fit.
inline void store_bytes(int8_t* to, Int4 a) {
    for (int i = 0; i < 4; ++i) to[i] = int8_t(a[i] < -128 ? -128 : a[i] > 127 ? 127 : a[i]);
}

}  // namespace wlt
