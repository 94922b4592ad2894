#pragma once

#include <map>

#include "shot/assets/bodies.h"
#include "shot/assets/retargeting.h"
#include "shot/library/library.h"

namespace welter {

class Inputs;

/// What an agent's `clip` comes to.
struct Playback {
    /// Null for `clip = false`.
    std::shared_ptr<const Motion> motion;
    Keyed speed = Keyed::constant(1);
};

/// Reads each asset, model and clip of a shot once, so that agents share them by pointer. What it gives by reference
/// lasts as long as it does. Every function throws InputError with the place of a fault.
class AssetCache {
public:
    AssetCache(Inputs& inputs, Library library) : inputs_(inputs), library_(std::move(library)), meshes_(inputs) {}

    /// The asset that `name` names, under the overrides in `levels`: tables of agent keys, of which the later wins.
    [[nodiscard]] const LoadedAsset& asset(const Value& name, std::span<const Value> levels);
    /// What plays on an asset for a file, the name of a clip, or a clip's table.
    [[nodiscard]] const Playback& playback(const LoadedAsset& asset, const Value& clip);

    /// Of the clips that have been retargeted so far.
    [[nodiscard]] const std::vector<JointPairs>& joint_pairs() const { return retargeter_.pairs(); }

    /// Tells it of the asset files of a release.
    void add_copies(const std::map<std::filesystem::path, Copies>& copies) {
        copies_.insert(copies.begin(), copies.end());
    }
    /// The file that `name` names, be that in the library, with only its top keys checked.
    [[nodiscard]] const Value& asset_file(const Value& name);
    /// Its path, which for a part within a UsdPhysics file is that of no file.
    [[nodiscard]] std::filesystem::path path_of(const Value& name);

private:
    [[nodiscard]] Value unpacked(const Value& name, const std::filesystem::path& path);
    void load_parts(const Value& file, std::span<const Value> levels, LoadedAsset& loaded);
    void load_own(const Value& file, LoadedAsset& loaded);
    [[nodiscard]] std::shared_ptr<const Model> model_file(const Value& name, const Value& table);
    [[nodiscard]] std::shared_ptr<const AssetModel> asset_model(const Value& table);
    [[nodiscard]] std::shared_ptr<const Motion> motion(const LoadedAsset& asset, const ClipChoice& choice);

    Inputs& inputs_;
    Library library_;
    BodyMeshes meshes_;
    Retargeter retargeter_;
    std::map<std::string, std::filesystem::path> released_;
    /// For each asset file of a release, as in `Origin`.
    std::map<std::filesystem::path, Copies> copies_;
    /// The files of the assets that are being read, each a part of the one before.
    std::vector<std::filesystem::path> chain_;
    std::map<std::filesystem::path, Value> asset_files_;
    /// Those within UsdPhysics files.
    std::map<std::filesystem::path, std::shared_ptr<const Model>> held_models_;
    std::map<std::string, LoadedAsset> assets_;
    std::map<std::string, std::shared_ptr<const AssetModel>> asset_models_;
    /// Those that differ only in their cues, or in what their parts do, are one.
    std::map<std::string, std::shared_ptr<const Asset>> distinct_assets_;
    std::map<std::pair<const LoadedAsset*, std::string>, Playback> playbacks_;
    std::map<std::pair<const AssetModel*, std::string>, std::shared_ptr<const Motion>> motions_;
};

}  // namespace welter
