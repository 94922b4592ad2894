#pragma once

#include "scene/scene.h"

namespace welter {

/// What a file of plain coordinates holds, kept exact however far out it lies.
struct FarContent {
    /// In the file's unit and axes, less `origin`.
    ScenePtr scene;
    Vec3d origin;
};

/// Zero, or for points so far out that floats would round them, a point near their middle. It is on a coarse grid, so
/// that small changes to the geometry leave it where it is.
[[nodiscard]] Vec3d origin_for(const std::vector<Vec3d>& positions);

[[nodiscard]] std::vector<Vec3f> offsets_from(const Vec3d& origin, const std::vector<Vec3d>& positions);

}  // namespace welter
