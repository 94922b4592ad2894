#pragma once

#include <array>
#include <vector>

#include "core/vec.h"

namespace welter::fit {

/// All that lies within `radius` of the line from one end to the other, in the asset's space.
struct Capsule {
    std::array<Vec3d, 2> ends;
    double radius = 0;

    /// Where, from 0 to 1, the line comes nearest to a point.
    [[nodiscard]] double nearest(const Vec3d& point) const {
        const Vec3d along = ends[1] - ends[0];
        return std::clamp(dot(point - ends[0], along) / (length_squared(along) + 1e-300), 0.0, 1.0);
    }
    [[nodiscard]] Vec3d at(double t) const { return lerp(ends[0], ends[1], t); }
    /// From its surface; negative inside.
    [[nodiscard]] double distance(const Vec3d& point) const { return length(point - at(nearest(point))) - radius; }
    [[nodiscard]] Boundsd bounds() const { return Boundsd{min(ends[0], ends[1]), max(ends[0], ends[1])}.grown(radius); }
};

/// The shapes of one body.
using Capsules = std::vector<Capsule>;

}  // namespace welter::fit
