#pragma once

#include "formats/formats.h"

namespace welter {

/// A Wavefront OBJ file in its own unit and axes: a mesh for each object, or for each group where there are no
/// objects; or points, if there are no faces. Has no objects if the file holds only comments.
[[nodiscard]] ScenePtr read_obj(const std::filesystem::path& path, Reporter& reporter);

/// The meshes and points that show at one time, in world space: the first of `options`, else the scene's first.
void write_obj(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter);

}  // namespace welter
