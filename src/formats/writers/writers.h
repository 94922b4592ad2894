#pragma once

#include "formats/formats.h"

/// Each takes a scene that is in the file's space already, as docs/files.md describes.
namespace welter {

/// A .glb, or a .gltf with its data embedded. Warns of what glTF cannot hold, and throws InputError if that is all of
/// the scene, or past a limit of size.
void write_gltf(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter);

/// The skeleton of one agent, or else the scene's transforms. Throws InputError if there are several agents.
void write_bvh(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter);

/// Every sample of every object as NumPy's arrays.
void write_npz(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter);

}  // namespace welter
