#pragma once

#include "formats/formats.h"

namespace welter {

struct ObjContent {
    /// In the file's unit and axes, less `origin`.
    ScenePtr scene;
    Vec3d origin;
};

/// A Wavefront OBJ file: a mesh for each object, or for each group where there are no objects; or points, if there are
/// no faces. Has no objects if the file holds only comments. Unless `origin` is given it is zero, or for geometry so
/// far out that floats would round it, a round point near its middle.
[[nodiscard]] ObjContent read_obj(const std::filesystem::path& path, std::optional<Vec3d> origin, Reporter& reporter);

/// The meshes and points that show at one time, in world space: the first of `options`, else the scene's first.
void write_obj(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter);

}  // namespace welter
