#pragma once

#include <span>

#include "core/rotation.h"

namespace welter::fit {

/// The unit axes along which some vectors spread most, less and least, measured from the origin.
[[nodiscard]] inline Mat3d principal_axes(std::span<const Vec3d> vectors) {
    Mat3d spread = Mat3d{} * 0.0;
    for (const Vec3d& v : vectors) spread = spread + Mat3d{v * v.x, v * v.y, v * v.z};
    const double trace = spread.x.x + spread.y.y + spread.z.z;
    if (trace <= 0) return {};
    spread = spread * (1 / trace);
    Vec3d most{0.53, 0.71, 0.46};
    for (int i = 0; i < 64; ++i) most = normalized(spread * most, most);
    Vec3d less = normalized(perpendicular(most) + cross(most, perpendicular(most)) * 0.6);
    for (int i = 0; i < 64; ++i) less = normalized(cross(most, cross(spread * less, most)), less);
    return {most, less, cross(most, less)};
}

}  // namespace welter::fit
