// Vectors and quaternions with one in each SIMD lane. Highway includes this once for each target.
// Only exactly rounded operations appear here, and none across lanes, so every target gives the same bits.
#if defined(WELTER_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELTER_LANES_INL_H
#undef WELTER_LANES_INL_H
#else
#define WELTER_LANES_INL_H
#endif

#include <hwy/highway.h>

#include "solvers/rigid/packs.h"

HWY_BEFORE_NAMESPACE();
namespace welter::packs::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, width>;
using Real = hn::Vec<Tag>;
inline constexpr std::size_t lane_count = hn::MaxLanes(Tag());

HWY_INLINE Real all(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Real zero() { return hn::Zero(Tag()); }
/// 0 where the divisor is not positive, as it is not for bodies that nothing moves.
HWY_INLINE Real reciprocal(Real x) { return hn::IfThenElseZero(x > zero(), all(1) / x); }

struct Vec {
    Real x, y, z;
};
HWY_INLINE Vec operator+(const Vec& a, const Vec& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vec operator-(const Vec& a, const Vec& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vec operator-(const Vec& a) { return {hn::Neg(a.x), hn::Neg(a.y), hn::Neg(a.z)}; }
HWY_INLINE Vec operator*(const Vec& a, Real s) { return {a.x * s, a.y * s, a.z * s}; }
HWY_INLINE Real dot(const Vec& a, const Vec& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Vec cross(const Vec& a, const Vec& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// `v`, shortened if it is longer than `limit`.
HWY_INLINE Vec limited(const Vec& v, Real limit) {
    return v * hn::Min(all(1), limit / hn::Sqrt(dot(v, v) + all(1e-30F)));
}

/// A quaternion, or any other four floats.
struct Turn {
    Vec v;
    Real w;
};
HWY_INLINE Turn operator*(const Turn& a, const Turn& b) {
    return {b.v * a.w + a.v * b.w + cross(a.v, b.v), a.w * b.w - dot(a.v, b.v)};
}
HWY_INLINE Vec operator*(const Turn& q, const Vec& v) {
    const Vec half = cross(q.v, v), t = half + half;
    return v + t * q.w + cross(q.v, t);
}
HWY_INLINE Turn inverse(const Turn& q) { return {-q.v, q.w}; }
HWY_INLINE Vec x_axis(const Turn& q) {
    const Real y = q.v.y + q.v.y, z = q.v.z + q.v.z;
    return {all(1) - (y * q.v.y + z * q.v.z), y * q.v.x + z * q.w, z * q.v.x - y * q.w};
}
HWY_INLINE Vec y_axis(const Turn& q) {
    const Real x = q.v.x + q.v.x, z = q.v.z + q.v.z;
    return {x * q.v.y - z * q.w, all(1) - (x * q.v.x + z * q.v.z), z * q.v.y + x * q.w};
}
/// 4 atan(t) for t from -1 to 1, to 5e-5 (Abramowitz and Stegun 4.4.47): the angle whose quarter has that tangent.
HWY_INLINE Real angle_from_quarter_tangent(Real t) {
    const Real s = t * t;
    return t * (all(3.9994640F) +
                s * (all(-1.3211980F) + s * (all(0.7205640F) + s * (all(-0.3405320F) + s * all(0.0833404F)))));
}

HWY_INLINE Real length(const Vec& v) { return hn::Sqrt(dot(v, v)); }

/// A symmetric matrix.
struct Sym {
    Real xx, yy, zz, xy, xz, yz;
};
HWY_INLINE Sym operator+(const Sym& a, const Sym& b) {
    return {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}
HWY_INLINE Sym operator*(const Sym& m, Real s) { return {m.xx * s, m.yy * s, m.zz * s, m.xy * s, m.xz * s, m.yz * s}; }
HWY_INLINE Vec operator*(const Sym& m, const Vec& v) {
    return {m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
            m.xz * v.x + m.yz * v.y + m.zz * v.z};
}
HWY_INLINE Sym plus_diagonal(const Sym& m, Real d) { return {m.xx + d, m.yy + d, m.zz + d, m.xy, m.xz, m.yz}; }
/// Half of a b' + b a'.
HWY_INLINE Sym outer(const Vec& a, const Vec& b) {
    const Real half = all(0.5F);
    return {a.x * b.x,
            a.y * b.y,
            a.z * b.z,
            (a.x * b.y + a.y * b.x) * half,
            (a.x * b.z + a.z * b.x) * half,
            (a.y * b.z + a.z * b.y) * half};
}
HWY_INLINE Real trace(const Sym& m) { return m.xx + m.yy + m.zz; }
/// Of a positive definite matrix; 0 for any other.
HWY_INLINE Sym inverse(const Sym& m) {
    const Sym cofactors{m.yy * m.zz - m.yz * m.yz, m.xx * m.zz - m.xz * m.xz, m.xx * m.yy - m.xy * m.xy,
                        m.xz * m.yz - m.xy * m.zz, m.xy * m.yz - m.xz * m.yy, m.xy * m.xz - m.xx * m.yz};
    return cofactors * reciprocal(m.xx * cofactors.xx + m.xy * cofactors.xy + m.xz * cofactors.xz);
}
/// How an impulse at the end of `arm` moves that point by turning a body of inverse inertia `m`.
HWY_INLINE Sym at_arm(const Sym& m, const Vec& r) {
    const Vec x{m.xz * r.y - m.xy * r.z, m.yz * r.y - m.yy * r.z, m.zz * r.y - m.yz * r.z};
    const Vec y{m.xx * r.z - m.xz * r.x, m.xy * r.z - m.yz * r.x, m.xz * r.z - m.zz * r.x};
    const Vec z{m.xy * r.x - m.xx * r.y, m.yy * r.x - m.xy * r.y, m.yz * r.x - m.xz * r.y};
    return {x.z * r.y - x.y * r.z, y.x * r.z - y.z * r.x, z.y * r.x - z.x * r.y,
            y.z * r.y - y.y * r.z, z.z * r.y - z.y * r.z, z.x * r.z - z.z * r.x};
}

/// The lanes of a pack from `at` on: as many as this target has.
struct Slice {
    std::size_t at;

    HWY_INLINE Real operator()(const Column& c) const { return hn::Load(Tag(), c.lanes + at); }
    HWY_INLINE Vec operator()(const Column3& c) const { return {(*this)(c.x), (*this)(c.y), (*this)(c.z)}; }
    HWY_INLINE Sym operator()(const Column6& c) const {
        return {(*this)(c.xx), (*this)(c.yy), (*this)(c.zz), (*this)(c.xy), (*this)(c.xz), (*this)(c.yz)};
    }
    HWY_INLINE void set(Column& c, Real value) const { hn::Store(value, Tag(), c.lanes + at); }
    HWY_INLINE void set(Column3& c, const Vec& v) const {
        set(c.x, v.x);
        set(c.y, v.y);
        set(c.z, v.z);
    }
    HWY_INLINE void set(Column6& c, const Sym& m) const {
        set(c.xx, m.xx);
        set(c.yy, m.yy);
        set(c.zz, m.zz);
        set(c.xy, m.xy);
        set(c.xz, m.xz);
        set(c.yz, m.yz);
    }
};

/// Swaps rows and columns in each block of four lanes.
HWY_INLINE Turn transposed(const Turn& m) {
    const Real a = hn::InterleaveLower(Tag(), m.v.x, m.v.z), b = hn::InterleaveLower(Tag(), m.v.y, m.w);
    const Real c = hn::InterleaveUpper(Tag(), m.v.x, m.v.z), d = hn::InterleaveUpper(Tag(), m.v.y, m.w);
    return {{hn::InterleaveLower(Tag(), a, b), hn::InterleaveUpper(Tag(), a, b), hn::InterleaveLower(Tag(), c, d)},
            hn::InterleaveUpper(Tag(), c, d)};
}

/// Four floats from `offset` bytes into every fourth record, as the blocks of one vector.
template <int Block = 0, class Record>
HWY_INLINE Real load_blocks(Record* const* records, std::size_t offset) {
    const auto* address = reinterpret_cast<const float*>(reinterpret_cast<const char*>(records[4 * Block]) + offset);
    if constexpr (4 * Block + 4 == lane_count) {
        return hn::LoadDup128(Tag(), address);
    } else {
        return hn::InsertBlock<Block>(load_blocks<Block + 1>(records, offset),
                                      hn::LoadU(hn::Full128<float>(), address));
    }
}

template <int Block = 0, class Record>
HWY_INLINE void store_blocks(Real blocks, Record* const* records, std::size_t offset) {
    auto* address = reinterpret_cast<float*>(reinterpret_cast<char*>(records[4 * Block]) + offset);
    hn::StoreU(hn::ExtractBlock<Block>(blocks), hn::Full128<float>(), address);
    if constexpr (4 * Block + 4 < lane_count) store_blocks<Block + 1>(blocks, records, offset);
}

/// The four floats that lie `offset` bytes into one record for each lane. Quicker than the processor's own gathers.
template <class Record>
HWY_INLINE Turn gather(Record* const* records, std::size_t offset) {
    return transposed(
        {{load_blocks(records, offset), load_blocks(records + 1, offset), load_blocks(records + 2, offset)},
         load_blocks(records + 3, offset)});
}

template <class Record>
HWY_INLINE void scatter(const Turn& values, Record* const* records, std::size_t offset) {
    const Turn rows = transposed(values);
    store_blocks(rows.v.x, records, offset);
    store_blocks(rows.v.y, records + 1, offset);
    store_blocks(rows.v.z, records + 2, offset);
    store_blocks(rows.w, records + 3, offset);
}

/// Scatters what outlives the step. An idle constraint can flip the sign of a zero, so all zeros are made positive.
template <class Record>
HWY_INLINE void keep(const Turn& values, Record* const* records, std::size_t offset) {
    scatter({values.v + Vec{zero(), zero(), zero()}, values.w + zero()}, records, offset);
}

struct Velocity {
    Vec linear, spin;

    [[nodiscard]] HWY_INLINE Vec at(const Vec& arm) const { return linear + cross(spin, arm); }
};
HWY_INLINE Velocity load_velocity(Motion* const* bodies) {
    return {gather(bodies, offsetof(Motion, velocity)).v, gather(bodies, offsetof(Motion, spin)).v};
}
HWY_INLINE void store_velocity(const Velocity& velocity, Motion* const* bodies) {
    scatter({velocity.linear, zero()}, bodies, offsetof(Motion, velocity));
    scatter({velocity.spin, zero()}, bodies, offsetof(Motion, spin));
}

/// Copies the masses of some bodies into a pack, and returns where they began the step.
HWY_INLINE Vec load_inertia(const Bodies& bodies, Motion* const* motions, Slice lane, Inertia& inertia) {
    std::array<const Mass*, lane_count> masses;
    for (std::size_t i = 0; i < lane_count; ++i) masses[i] = &bodies.masses[motions[i] - bodies.motions.data()];
    const Turn diagonal = gather(masses.data(), offsetof(Mass, diagonal));
    const Vec products = gather(masses.data(), offsetof(Mass, products)).v;
    lane.set(inertia.inverse_mass, diagonal.w);
    lane.set(inertia.angular, {diagonal.v.x, diagonal.v.y, diagonal.v.z, products.x, products.y, products.z});
    return gather(masses.data(), offsetof(Mass, position)).v;
}

/// How a constraint answers an error, in terms of one substep, so that it is as stiff as is stable at any rate.
/// Stiffness is `closing / leak`. Past about 3, a heavy load on light bodies, as in a chain or a stack, starts to ring.
struct Softness {
    /// The share of the error that it sets out to close in one substep.
    float closing;
    /// The share of its impulse that it lets go of in one pass, which makes it a damped spring.
    float leak;
};

/// What all constraints of a stage share.
struct Context {
    Bodies& bodies;
    /// Of a substep: seconds, and its reciprocal.
    float duration, rate;
    int substep;
    /// Seconds.
    float step_duration;
};

}  // namespace welter::packs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
