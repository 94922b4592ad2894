#pragma once

#include <array>

#include "core/rotation.h"

namespace welter {

/// A point `u` of the unit ball lies at `centre + axes * (radii * u)`. Radii are > 0, and best within a few powers of
/// ten of 1.
struct Ellipsoid {
    Vec3f centre;
    Vec3f radii;
    Mat3f axes;

    /// The nearest point of the surface to some other.
    struct Foot {
        /// Negative inside.
        float distance = 0;
        /// Where it is on the unit ball, and the normal there along the ellipsoid's own axes.
        Vec3f on_ball;
        Vec3f normal;
    };

    [[nodiscard]] float longest() const { return std::max({radii.x, radii.y, radii.z}); }
    [[nodiscard]] float shortest() const { return std::min({radii.x, radii.y, radii.z}); }
    [[nodiscard]] Vec3f along_axes(const Vec3f& v) const { return {dot(axes.x, v), dot(axes.y, v), dot(axes.z, v)}; }
    [[nodiscard]] Vec3f over_radii(const Vec3f& v) const { return {v.x / radii.x, v.y / radii.y, v.z / radii.z}; }
    [[nodiscard]] Vec3f at(const Vec3f& u) const {
        return centre + axes * Vec3f{radii.x * u.x, radii.y * u.y, radii.z * u.z};
    }
    /// The area about `at(u)` for each unit of the ball's about `u`.
    [[nodiscard]] float spread_at(const Vec3f& u) const { return radii.x * radii.y * radii.z * length(over_radii(u)); }
    [[nodiscard]] Ellipsoid grown(float margin) const { return {centre, radii + Vec3f{margin, margin, margin}, axes}; }
    [[nodiscard]] bool contains(const Vec3f& point) const {
        return length_squared(over_radii(along_axes(point - centre))) < 1;
    }

    [[nodiscard]] Boundsf bounds() const {
        Vec3f half;
        for (int i = 0; i < 3; ++i)
            half[i] = length(Vec3f{radii.x * axes.x[i], radii.y * axes.y[i], radii.z * axes.z[i]});
        return {centre - half, centre + half};
    }

    [[nodiscard]] Foot foot(const Vec3f& point) const { return feet<1>({point})[0]; }

    /// Several at once take little longer than one: each loop over them becomes vector code.
    template <std::size_t count>
    [[nodiscard]] std::array<Foot, count> feet(const std::array<Vec3f, count>& points) const {
        // A foot is at u = lever / (s + gap) for the s that makes u a unit vector. Newton's method on 1 / |u| nears
        // that from below.
        const float least = shortest(), r[3] = {radii.x, radii.y, radii.z};
        float p[3][count], lever[3][count], u[3][count], gap[3], s[count] = {}, sum[count];
        for (std::size_t i = 0; i < count; ++i) {
            const Vec3f own = along_axes(points[i] - centre);
            p[0][i] = own.x;
            p[1][i] = own.y;
            p[2][i] = own.z;
        }
        for (int axis = 0; axis < 3; ++axis) {
            gap[axis] = squared(r[axis]) - squared(least);
            for (std::size_t i = 0; i < count; ++i) {
                const float size = r[axis] * (std::abs(p[axis][i]) + 1e-3F * least), low = size - gap[axis];
                lever[axis][i] = std::copysign(size, p[axis][i]);
                s[i] = low > s[i] ? low : s[i];
            }
        }
        for (int round = 0, unmet = 1; round < 16 && unmet > 0; ++round) {
            unmet = 0;
            for (std::size_t i = 0; i < count; ++i) {
                const float a = 1 / (s[i] + gap[0]), b = 1 / (s[i] + gap[1]), c = 1 / (s[i] + gap[2]);
                const float x = u[0][i] = lever[0][i] * a, y = u[1][i] = lever[1][i] * b, z = u[2][i] = lever[2][i] * c;
                sum[i] = x * x + y * y + z * z;
                s[i] += (std::sqrt(sum[i]) - 1) * sum[i] / (x * x * a + y * y * b + z * z * c);
                unmet += int(sum[i] > 1.002F);
            }
        }
        const float per[3] = {1 / r[0], 1 / r[1], 1 / r[2]};
        float to_ball[count], to_normal[count], distance[count];
        for (std::size_t i = 0; i < count; ++i) {
            const float x = u[0][i] * per[0], y = u[1][i] * per[1], z = u[2][i] * per[2], size = std::sqrt(sum[i]);
            to_ball[i] = 1 / size;
            to_normal[i] = 1 / std::sqrt(x * x + y * y + z * z);
            distance[i] = (p[0][i] * x + p[1][i] * y + p[2][i] * z - size) * to_normal[i];
        }
        std::array<Foot, count> all;
        for (std::size_t i = 0; i < count; ++i) {
            all[i] = {distance[i], Vec3f{u[0][i], u[1][i], u[2][i]} * to_ball[i],
                      Vec3f{u[0][i] * per[0], u[1][i] * per[1], u[2][i] * per[2]} * to_normal[i]};
        }
        return all;
    }
};

}  // namespace welter
