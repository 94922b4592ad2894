#pragma once

#include "formats/usd/usd.h"
#include "shot/assets/loaded_asset.h"

/// Assets as UsdPhysics. The program welter-usd maps between that and asset files, in python/welter_usd/physics.
/// Every function throws InputError for what the user can mend.
namespace welter {

class Inputs;

/// Whether it is a USD file with a rigid body.
[[nodiscard]] bool holds_usd_physics(const std::filesystem::path& path, Reporter& reporter);

/// A UsdPhysics file as the files of an asset. The main one has the path of the USD file, and its parts, meshes and
/// models have paths that lead through that as if it were a folder.
struct UnpackedAsset {
    std::map<std::filesystem::path, Value> asset_files;
    std::map<std::filesystem::path, Mesh> meshes;
    std::map<std::filesystem::path, std::shared_ptr<const Model>> models;
};

/// Of the file that `name` names, at `path`. `copies` are as in `Origin`.
[[nodiscard]] UnpackedAsset unpack_usd_asset(const Value& name, const std::filesystem::path& path,
                                             std::map<std::string, std::filesystem::path> copies, Inputs& inputs);

/// Writes the asset file `output`, and any parts, meshes and models in the folder STEM_files beside it. Returns the
/// number of its bodies.
std::size_t convert_usd_asset(const std::filesystem::path& input, const std::filesystem::path& output,
                              const ReadOptions& options, Reporter& reporter);

/// Writes an asset with its parts, atomically. Of `options` only the unit and the up axis count.
void write_usd_asset(const LoadedAsset& asset, const std::filesystem::path& output, const WriteOptions& options,
                     Reporter& reporter);

}  // namespace welter
