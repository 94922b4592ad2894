#pragma once

#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#include <string.h>
#define WLT_COPY memcpy
#else
#define WLT_COPY __builtin_memcpy
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the player needs a little-endian processor"
#endif

namespace wlt {

/// From an address of any alignment.
template <class T>
T load_as(const void* from) {
    T value;
    WLT_COPY(&value, from, sizeof value);
    return value;
}

/// The place of the highest bit that is set. There must be one.
inline int top_bit(uint64_t value) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long place;
    _BitScanReverse64(&place, value);
    return int(place);
#else
    return 63 - __builtin_clzll(value);
#endif
}

constexpr uint64_t low_bits(uint64_t value, unsigned count) { return value & ((uint64_t(1) << count) - 1); }

/// 0, -1, 1, -2, 2... become 0, 1, 2, 3, 4...
constexpr uint32_t folded(int32_t value) { return (uint32_t(value) << 1) ^ uint32_t(value >> 31); }
constexpr int32_t unfolded(uint32_t value) { return int32_t((value >> 1) ^ (0 - (value & 1))); }

/// Sums, differences and products that wrap around, so that damaged data cannot overflow them.
constexpr int32_t plus(int32_t a, int32_t b) { return int32_t(uint32_t(a) + uint32_t(b)); }
constexpr int32_t minus(int32_t a, int32_t b) { return int32_t(uint32_t(a) - uint32_t(b)); }
constexpr int32_t times(int32_t a, int32_t b) { return int32_t(uint32_t(a) * uint32_t(b)); }

}  // namespace wlt
