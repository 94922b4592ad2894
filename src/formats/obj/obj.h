#pragma once

#include "formats/far_content.h"
#include "formats/formats.h"

namespace welter {

/// A Wavefront OBJ file: a mesh for each object, or for each group where there are no objects; or points, if there are
/// no faces. Has no objects if the file holds only comments. Unless `origin` is given, `origin_for` chooses it.
[[nodiscard]] FarContent read_obj(const std::filesystem::path& path, std::optional<Vec3d> origin, Reporter& reporter);

/// The meshes and points that show at one time, in world space: the first of `options`, else the scene's first.
void write_obj(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter);

}  // namespace welter
