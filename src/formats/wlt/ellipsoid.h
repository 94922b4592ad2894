#pragma once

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

    [[nodiscard]] Foot foot(const Vec3f& point) const {
        const Vec3f p = along_axes(point - centre);
        const float least = shortest();
        // The foot is at u = lever / (s + gap) for the s that makes u a unit vector. Newton's method on 1 / |u| nears
        // that from below.
        const auto lever_of = [&](float radius, float x) {
            return std::copysign(radius * std::max(std::abs(x), 1e-3F * least), x);
        };
        const Vec3f lever{lever_of(radii.x, p.x), lever_of(radii.y, p.y), lever_of(radii.z, p.z)};
        const Vec3f gap{squared(radii.x) - squared(least), squared(radii.y) - squared(least),
                        squared(radii.z) - squared(least)};
        float s = std::max({std::abs(lever.x) - gap.x, std::abs(lever.y) - gap.y, std::abs(lever.z) - gap.z});
        Vec3f u;
        for (int round = 0; round < 16; ++round) {
            const Vec3f per{1 / (s + gap.x), 1 / (s + gap.y), 1 / (s + gap.z)};
            u = {lever.x * per.x, lever.y * per.y, lever.z * per.z};
            const Vec3f squares{u.x * u.x, u.y * u.y, u.z * u.z};
            const float sum = squares.x + squares.y + squares.z;
            if (sum < 1.001F) break;
            s += (std::sqrt(sum) - 1) * sum / dot(squares, per);
        }
        u = normalized(u);
        const Vec3f normal = normalized(over_radii(u));
        return {dot(p - Vec3f{radii.x * u.x, radii.y * u.y, radii.z * u.z}, normal), u, normal};
    }
};

}  // namespace welter
