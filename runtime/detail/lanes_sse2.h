#pragma once

#include <emmintrin.h>

#include "bits.h"

// What each of these does is said in lanes_plain.h.
namespace wlt {

struct Int4 {
    __m128i lanes;

    static Int4 of(int32_t x, int32_t y, int32_t z, int32_t w) { return {_mm_setr_epi32(x, y, z, w)}; }
    static Int4 all(int32_t value) { return {_mm_set1_epi32(value)}; }
    static Int4 load(const uint32_t* four) { return {_mm_loadu_si128(reinterpret_cast<const __m128i*>(four))}; }
    int32_t operator[](int lane) const {
        return _mm_cvtsi128_si32(lane == 0   ? lanes
                                 : lane == 1 ? _mm_shuffle_epi32(lanes, 1)
                                 : lane == 2 ? _mm_shuffle_epi32(lanes, 2)
                                             : _mm_shuffle_epi32(lanes, 3));
    }
};

inline Int4 operator+(Int4 a, Int4 b) { return {_mm_add_epi32(a.lanes, b.lanes)}; }
inline Int4 operator-(Int4 a, Int4 b) { return {_mm_sub_epi32(a.lanes, b.lanes)}; }
inline Int4 operator&(Int4 a, Int4 b) { return {_mm_and_si128(a.lanes, b.lanes)}; }
inline Int4 operator^(Int4 a, Int4 b) { return {_mm_xor_si128(a.lanes, b.lanes)}; }
inline Int4 operator>>(Int4 a, int bits) { return {_mm_srai_epi32(a.lanes, bits)}; }
inline Int4 halved_unsigned(Int4 a) { return {_mm_srli_epi32(a.lanes, 1)}; }
inline Int4 turned(Int4 a) { return {_mm_shuffle_epi32(a.lanes, _MM_SHUFFLE(3, 0, 2, 1))}; }
inline Int4 in_last_lane(int32_t value) { return {_mm_slli_si128(_mm_cvtsi32_si128(value), 12)}; }

struct Pairs {
    __m128i lanes;

    static Pairs of(Int4 first, Int4 second) {
        const __m128i packed = _mm_packs_epi32(first.lanes, second.lanes);
        return {_mm_unpacklo_epi16(packed, _mm_unpackhi_epi64(packed, packed))};
    }
};

inline Int4 dot(Pairs a, Pairs b) { return {_mm_madd_epi16(a.lanes, b.lanes)}; }
inline Int4 sizes(Pairs a) {
    return {_mm_madd_epi16(a.lanes, _mm_or_si128(_mm_srai_epi16(a.lanes, 15), _mm_set1_epi16(1)))};
}

struct Float4 {
    __m128 lanes;

    static Float4 of(float x, float y, float z, float w) { return {_mm_setr_ps(x, y, z, w)}; }
    static Float4 all(float value) { return {_mm_set1_ps(value)}; }
    static Float4 from(Int4 a) { return {_mm_cvtepi32_ps(a.lanes)}; }
    float operator[](int lane) const {
        return _mm_cvtss_f32(lane == 0   ? lanes
                             : lane == 1 ? _mm_shuffle_ps(lanes, lanes, 1)
                             : lane == 2 ? _mm_movehl_ps(lanes, lanes)
                                         : _mm_shuffle_ps(lanes, lanes, 3));
    }
};

inline Float4 operator+(Float4 a, Float4 b) { return {_mm_add_ps(a.lanes, b.lanes)}; }
inline Float4 operator-(Float4 a, Float4 b) { return {_mm_sub_ps(a.lanes, b.lanes)}; }
inline Float4 operator*(Float4 a, Float4 b) { return {_mm_mul_ps(a.lanes, b.lanes)}; }
inline Float4 operator/(Float4 a, Float4 b) { return {_mm_div_ps(a.lanes, b.lanes)}; }
inline Float4 root(Float4 a) { return {_mm_sqrt_ps(a.lanes)}; }
inline Float4 turned(Float4 a) { return {_mm_shuffle_ps(a.lanes, a.lanes, _MM_SHUFFLE(3, 0, 2, 1))}; }
template <int lane>
Float4 spread(Float4 a) {
    return {_mm_shuffle_ps(a.lanes, a.lanes, lane * 0x55)};
}
inline Float4 sum_of_three(Float4 a) { return spread<0>(a) + spread<1>(a) + spread<2>(a); }
inline Int4 bits_of(Float4 a) { return {_mm_castps_si128(a.lanes)}; }
inline Int4 truncated(Float4 a) { return {_mm_cvttps_epi32(a.lanes)}; }
inline void store_three(void* to, Float4 a) {
    _mm_storel_epi64(static_cast<__m128i*>(to), _mm_castps_si128(a.lanes));
    _mm_store_ss(static_cast<float*>(to) + 2, _mm_movehl_ps(a.lanes, a.lanes));
}
inline void store_short(uint16_t* to, Int4 a, Int4 b) {
    const auto signed_half = [](Int4 x) { return _mm_srai_epi32(_mm_slli_epi32(x.lanes, 16), 16); };
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm_packs_epi32(signed_half(a), signed_half(b)));
}
inline void store_bytes(int8_t* to, Int4 a) {
    const __m128i halves = _mm_packs_epi32(a.lanes, a.lanes);
    const int32_t bytes = _mm_cvtsi128_si32(_mm_packs_epi16(halves, halves));
    WLT_COPY(to, &bytes, sizeof bytes);
}

}  // namespace wlt
