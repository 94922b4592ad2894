#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace welter {

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr float float_infinity = std::numeric_limits<float>::infinity();

constexpr double to_radians(double degrees) { return degrees * (pi / 180); }
constexpr double to_degrees(double radians) { return radians * (180 / pi); }

template <class T>
constexpr T squared(T value) {
    return value * value;
}

/// A point or a direction.
template <class T>
struct Vec3 {
    T x = 0, y = 0, z = 0;

    constexpr Vec3() = default;
    constexpr Vec3(T new_x, T new_y, T new_z) : x(new_x), y(new_y), z(new_z) {}
    template <class U>
    constexpr explicit Vec3(const Vec3<U>& v) : x(T(v.x)), y(T(v.y)), z(T(v.z)) {}

    constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr Vec3& operator+=(const Vec3& b) { return *this = *this + b; }
    constexpr Vec3& operator-=(const Vec3& b) { return *this = *this - b; }
    constexpr Vec3& operator*=(T s) { return *this = *this * s; }

    friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
    friend constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vec3 operator*(const Vec3& a, T s) { return {a.x * s, a.y * s, a.z * s}; }
    friend constexpr Vec3 operator*(T s, const Vec3& a) { return a * s; }
    friend constexpr Vec3 operator/(const Vec3& a, T s) { return {a.x / s, a.y / s, a.z / s}; }

    friend constexpr T dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    friend constexpr T length_squared(const Vec3& a) { return dot(a, a); }
    friend T length(const Vec3& a) { return std::sqrt(dot(a, a)); }
    /// The unit vector along `a`, or `fallback` if it has no length.
    friend Vec3 normalized(const Vec3& a, const Vec3& fallback) {
        const T size = length(a);
        return size > T(1e-18) ? a * (1 / size) : fallback;
    }
    friend Vec3 normalized(const Vec3& a) { return normalized(a, Vec3{0, 1, 0}); }
    /// Exactly `a` at t = 0, and wherever a == b.
    friend constexpr Vec3 lerp(const Vec3& a, const Vec3& b, T t) { return a + (b - a) * t; }
    friend constexpr Vec3 min(const Vec3& a, const Vec3& b) {
        return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
    }
    friend constexpr Vec3 max(const Vec3& a, const Vec3& b) {
        return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
    }
    friend bool is_finite(const Vec3& a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }
    /// Some unit vector at right angles to the unit vector `a`.
    friend Vec3 perpendicular(const Vec3& a) {
        return normalized(std::abs(a.x) > T(0.6) ? Vec3{a.y, -a.x, 0} : Vec3{0, a.z, -a.y});
    }
};
using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

/// An axis-aligned box; empty until something is added.
template <class T>
struct Bounds {
    static constexpr T far = std::numeric_limits<T>::infinity();
    Vec3<T> low{far, far, far};
    Vec3<T> high{-far, -far, -far};

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] Vec3<T> center() const { return (low + high) * T(0.5); }
    [[nodiscard]] Vec3<T> size() const { return high - low; }
    void add(const Vec3<T>& point) {
        low = min(low, point);
        high = max(high, point);
    }
    void add(const Bounds& other) {
        low = min(low, other.low);
        high = max(high, other.high);
    }
    [[nodiscard]] Bounds grown(T margin) const {
        return {low - Vec3<T>{margin, margin, margin}, high + Vec3<T>{margin, margin, margin}};
    }
    [[nodiscard]] Bounds moved(const Vec3<T>& offset) const { return {low + offset, high + offset}; }
    template <class U>
    [[nodiscard]] Bounds<U> as() const {
        return {Vec3<U>(low), Vec3<U>(high)};
    }
    [[nodiscard]] bool overlaps(const Bounds& b) const {
        // Counted, not short-circuited: the outcome of each comparison is too random to predict.
        return int(low.x <= b.high.x) + int(b.low.x <= high.x) + int(low.y <= b.high.y) + int(b.low.y <= high.y) +
                   int(low.z <= b.high.z) + int(b.low.z <= high.z) ==
               6;
    }
    [[nodiscard]] bool contains(const Vec3<T>& point) const { return overlaps({point, point}); }
    friend bool operator==(const Bounds&, const Bounds&) = default;
};
using Boundsf = Bounds<float>;
using Boundsd = Bounds<double>;

}  // namespace welter
