#pragma once

#include "core/rotation.h"

namespace welter {

/// A rotation and then a translation. `a * b` applies b first.
template <class T>
struct Rigid {
    Vec3<T> position;
    Quat<T> rotation;

    template <class U>
    [[nodiscard]] constexpr Rigid<U> as() const {
        return {Vec3<U>(position), Quat<U>(rotation)};
    }
    friend constexpr bool operator==(const Rigid&, const Rigid&) = default;
    friend constexpr Vec3<T> operator*(const Rigid& a, const Vec3<T>& point) { return a.rotation * point + a.position; }
    friend constexpr Rigid operator*(const Rigid& a, const Rigid& b) {
        return {a * b.position, a.rotation * b.rotation};
    }
    friend constexpr Rigid inverse(const Rigid& a) { return {inverse(a.rotation) * -a.position, inverse(a.rotation)}; }
    /// A cheap blend, for transforms that lie close together.
    friend Rigid nlerp(const Rigid& a, const Rigid& b, T t) {
        return {lerp(a.position, b.position, t), nlerp(a.rotation, b.rotation, t)};
    }
};
using Rigidf = Rigid<float>;
using Rigidd = Rigid<double>;

/// Any linear map and then a translation. `a * b` applies b first. The default is the identity.
struct Affine {
    Mat3d linear;
    Vec3d position;

    template <class T>
    static Affine from(const Rigid<T>& rigid) {
        return {Mat3d::from(Quatd(rigid.rotation)), Vec3d(rigid.position)};
    }
    static Affine translation(const Vec3d& offset) { return {{}, offset}; }
    static Affine scaling(double factor) { return {Mat3d{} * factor, {}}; }

    friend bool operator==(const Affine&, const Affine&) = default;
    friend Vec3d operator*(const Affine& a, const Vec3d& point) { return a.linear * point + a.position; }
    friend Affine operator*(const Affine& a, const Affine& b) { return {a.linear * b.linear, a * b.position}; }
    friend Affine inverse(const Affine& a) { return {inverse(a.linear), inverse(a.linear) * -a.position}; }
    friend bool is_finite(const Affine& a) {
        return is_finite(a.linear.x) && is_finite(a.linear.y) && is_finite(a.linear.z) && is_finite(a.position);
    }
};

/// The rotation R for which `linear` is R times a stretch. A mirror goes into the stretch; a flat matrix gives none.
[[nodiscard]] Quatd rotation_of(const Mat3d& linear);

/// A blend that turns at constant speed, so that a spinning object keeps its size. Exactly `a` if both are equal.
[[nodiscard]] Affine interpolate(const Affine& a, const Affine& b, double t);

/// The axis-aligned box around a transformed one.
[[nodiscard]] Boundsd transformed(const Affine& transform, const Boundsd& box);

}  // namespace welter
