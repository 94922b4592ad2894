#pragma once

#include <map>

#include "shot/assets/clips.h"
#include "solvers/crowd/asset.h"

namespace welter {

class Inputs;

/// The keys by which an agent overrides its asset.
[[nodiscard]] const Keys& asset_override_keys();

/// An asset's model, before and after the asset has posed, scaled and placed it.
struct AssetModel {
    /// As the file has it. Clips of other files are fitted to this, and then take the steps below.
    std::shared_ptr<const Model> original;
    double scale = 1;
    Rigidf placement;
    std::shared_ptr<const Model> model;
};

struct LoadedAsset {
    std::shared_ptr<const Asset> asset;
    /// Null if it has none.
    std::shared_ptr<const AssetModel> model;
    /// The table [clips].
    Value clips;
};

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
    explicit AssetCache(Inputs& inputs) : inputs_(inputs) {}

    /// The asset that `name` names, under the overrides in `levels`: tables of agent keys, of which the later wins.
    [[nodiscard]] const LoadedAsset& asset(const Value& name, std::span<const Value> levels);
    /// What plays on an asset for a file, the name of a clip, or a clip's table.
    [[nodiscard]] const Playback& playback(const LoadedAsset& asset, const Value& clip);

private:
    [[nodiscard]] const Value& asset_file(const Value& name);
    [[nodiscard]] LoadedAsset load(const Value& file);
    [[nodiscard]] std::shared_ptr<const Model> model_file(const Value& name, const Value& table);
    [[nodiscard]] std::shared_ptr<const AssetModel> asset_model(const Value& table);
    [[nodiscard]] std::shared_ptr<const Motion> motion(const LoadedAsset& asset, const ClipChoice& choice);

    Inputs& inputs_;
    std::map<std::filesystem::path, Value> asset_files_;
    std::map<std::string, LoadedAsset> assets_;
    std::map<std::string, std::shared_ptr<const AssetModel>> asset_models_;
    std::map<std::string, Mesh> body_meshes_;
    std::map<std::pair<const LoadedAsset*, std::string>, Playback> playbacks_;
    std::map<std::pair<const AssetModel*, std::string>, std::shared_ptr<const Motion>> motions_;
};

}  // namespace welter
