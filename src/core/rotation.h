#pragma once

#include "core/trig.h"
#include "core/vec.h"

namespace welter {

/// A rotation as a unit quaternion. `a * b` turns by b, then by a.
template <class T>
struct Quat {
    T x = 0, y = 0, z = 0, w = 1;

    constexpr Quat() = default;
    constexpr Quat(T new_x, T new_y, T new_z, T new_w) : x(new_x), y(new_y), z(new_z), w(new_w) {}
    constexpr Quat(const Vec3<T>& v, T new_w) : x(v.x), y(v.y), z(v.z), w(new_w) {}
    template <class U>
    constexpr explicit Quat(const Quat<U>& q) : x(T(q.x)), y(T(q.y)), z(T(q.z)), w(T(q.w)) {}

    /// A right-handed turn about a unit axis.
    static Quat about(const Vec3<T>& axis, double radians) {
        return {axis * T(trig::sin(radians / 2)), T(trig::cos(radians / 2))};
    }
    /// A turn about `turn` by its length in radians.
    static Quat from_turn(const Vec3<T>& turn) { return about(normalized(turn), length(turn)); }
    /// Turns about X, then Y, then Z.
    static Quat from_euler(const Vec3<T>& radians) {
        return about({0, 0, 1}, radians.z) * about({0, 1, 0}, radians.y) * about({1, 0, 0}, radians.x);
    }
    /// The shortest turn from one unit vector to another.
    static Quat between(const Vec3<T>& from, const Vec3<T>& to) {
        const T w = 1 + dot(from, to);
        return w < T(1e-6) ? Quat{perpendicular(from), 0} : normalized(Quat{cross(from, to), w});
    }

    [[nodiscard]] constexpr Vec3<T> vector() const { return {x, y, z}; }
    /// The axis times the angle, the short way round.
    [[nodiscard]] Vec3<T> turn() const {
        const T angle = T(2 * trig::atan2(length(vector()), std::abs(w)));
        return normalized(vector()) * (w < 0 ? -angle : angle);
    }

    friend constexpr bool operator==(const Quat&, const Quat&) = default;
    friend constexpr Quat operator*(const Quat& a, const Quat& b) {
        return {b.vector() * a.w + a.vector() * b.w + cross(a.vector(), b.vector()),
                a.w * b.w - dot(a.vector(), b.vector())};
    }
    friend constexpr Vec3<T> operator*(const Quat& q, const Vec3<T>& v) {
        const Vec3<T> t = cross(q.vector(), v) * T(2);
        return v + t * q.w + cross(q.vector(), t);
    }
    friend constexpr Quat inverse(const Quat& q) { return {-q.vector(), q.w}; }
    friend constexpr T dot(const Quat& a, const Quat& b) { return dot(a.vector(), b.vector()) + a.w * b.w; }
    friend Quat normalized(const Quat& q) {
        const T scale = 1 / std::sqrt(dot(q, q));
        return {q.vector() * scale, q.w * scale};
    }
    /// A cheap blend the short way round, for rotations that lie close together.
    friend Quat nlerp(const Quat& a, const Quat& b, T t) {
        const T weight = dot(a, b) < 0 ? -t : t;
        return normalized(Quat{a.vector() * (1 - t) + b.vector() * weight, a.w * (1 - t) + b.w * weight});
    }
    /// A blend at constant angular speed, the short way round.
    friend Quat slerp(const Quat& a, const Quat& b, T t) {
        return a == b ? a : a * from_turn((inverse(a) * b).turn() * t);
    }
};
using Quatf = Quat<float>;
using Quatd = Quat<double>;

/// A 3 by 3 matrix, as the images of the three axes. The default is the identity.
template <class T>
struct Mat3 {
    Vec3<T> x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

    static constexpr Mat3 diagonal(const Vec3<T>& d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
    static constexpr Mat3 from(const Quat<T>& q) {
        const T xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z, xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
        const T wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
        return {{1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)},
                {2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)},
                {2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)}};
    }
    template <class U>
    [[nodiscard]] constexpr Mat3<U> as() const {
        return {Vec3<U>(x), Vec3<U>(y), Vec3<U>(z)};
    }
    /// The quaternion of a matrix that is a rotation.
    [[nodiscard]] Quat<T> rotation() const {
        if (x.x + y.y + z.z > 0) return normalized(Quat<T>{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
        if (x.x >= y.y && x.x >= z.z) return normalized(Quat<T>{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
        if (y.y >= z.z) return normalized(Quat<T>{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
        return normalized(Quat<T>{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
    }
    constexpr const Vec3<T>& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    friend constexpr bool operator==(const Mat3&, const Mat3&) = default;
    friend constexpr Vec3<T> operator*(const Mat3& m, const Vec3<T>& v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
    friend constexpr Mat3 operator*(const Mat3& a, const Mat3& b) { return {a * b.x, a * b.y, a * b.z}; }
    friend constexpr Mat3 operator*(const Mat3& a, T s) { return {a.x * s, a.y * s, a.z * s}; }
    friend constexpr Mat3 operator+(const Mat3& a, const Mat3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Mat3 operator-(const Mat3& a, const Mat3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Mat3 transposed(const Mat3& m) {
        return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
    }
    friend constexpr T determinant(const Mat3& m) { return dot(m.x, cross(m.y, m.z)); }
    /// Not finite if the determinant is zero.
    friend constexpr Mat3 inverse(const Mat3& m) {
        return transposed(Mat3{cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)}) * (1 / determinant(m));
    }
};
using Mat3f = Mat3<float>;
using Mat3d = Mat3<double>;

/// The angles that `Quatd::from_euler` turns into this rotation.
[[nodiscard]] inline Vec3d euler_angles(const Quatd& rotation) {
    const Mat3d m = Mat3d::from(rotation);
    const double level = std::sqrt(squared(m.x.x) + squared(m.x.y));
    const double about_y = trig::atan2(-m.x.z, level);
    if (level < 1e-8) return {trig::atan2(-m.z.y, m.y.y), about_y, 0};
    return {trig::atan2(m.y.z, m.z.z), about_y, trig::atan2(m.x.y, m.x.x)};
}

}  // namespace welter
