#pragma once

#include "formats/formats.h"

namespace welter {

/// The node tree of a glTF, GLB or FBX file, playing `ReadOptions::clip`. Each node is a transform, with its meshes and
/// camera as children. Throws InputError if the file is missing, cut or damaged, or has no such clip.
[[nodiscard]] ScenePtr read_gltf_or_fbx_scene(const std::filesystem::path& path, const ReadOptions& options,
                                              Reporter& reporter);

/// The joints, skin and every clip of a glTF, GLB or FBX file. Throws InputError if it is missing, cut or damaged.
[[nodiscard]] Model read_gltf_or_fbx_model(const std::filesystem::path& path, const ReadOptions& options,
                                           Reporter& reporter);

/// As `side_files`.
[[nodiscard]] std::vector<std::filesystem::path> gltf_side_files(const std::filesystem::path& path);

/// The frames a second in `asset.extras`, where our own glTF has them, or 0.
[[nodiscard]] double gltf_fps(const std::filesystem::path& path);

/// A BVH capture as animated transforms, with a thin mesh for each bone. Throws as `read_bvh_model` does.
[[nodiscard]] ScenePtr read_bvh_scene(const std::filesystem::path& path, const ReadOptions& options,
                                      Reporter& reporter);

/// The skeleton of a BVH capture, at rest with zero rotations, and one clip named after the file. The unit and the up
/// axis are inferred and noted unless `options` gives them. Throws InputError with the line of any fault.
[[nodiscard]] Model read_bvh_model(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter);

/// The space in which `read_bvh_model` reads a capture.
[[nodiscard]] FileSpace read_bvh_space(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace welter
