#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/rotation.h"

namespace welter::writers {

/// A joint's rotations as three curves.
struct AngleCurves {
    /// 0 for X, 1 for Y and 2 for Z, with the outermost turn first, as BVH lists them.
    std::array<int, 3> axes{2, 0, 1};
    /// About those, for each rotation. Radians.
    std::vector<Vec3d> angles;
};

/// Curves that do not wrap, in the usual order ZXY unless that passes so near to gimbal lock that another jumps less.
[[nodiscard]] AngleCurves angle_curves(std::span<const Quatd> rotations);

}  // namespace welter::writers
