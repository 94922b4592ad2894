#include "shot/assets/asset_cache.h"

#include <fmt/format.h>

#include "core/files.h"
#include "core/text.h"
#include "shot/assets/bodies.h"
#include "shot/assets/clip_mapping.h"
#include "shot/assets/overrides.h"
#include "shot/inputs/inputs.h"
#include "shot/source.h"
#include "shot/values/parse.h"
#include "shot/values/quantities.h"
#include "shot/values/unreleased.h"

namespace welter {
namespace {

/// What `cache` holds for `key`, which `make` gives the first time.
template <class Cache, class Make>
const auto& cached(Cache& cache, const typename Cache::key_type& key, const Make& make) {
    const auto found = cache.find(key);
    return (found != cache.end() ? found : cache.emplace(key, make()).first)->second;
}

/// The entry of a table, or an empty table in its place.
Value table_in(const Value& table, const std::string& key) {
    const Value* entry = table.find(key);
    return entry != nullptr ? *entry : Value::of_table(table.label().renamed(key));
}

void set_rest_pose(Model& model, const Value& rest) {
    static const Keys keys{{"a rest pose"}, {"clip", "time"}};
    keys.check(rest);
    const Clip& clip = choose_clip(model, rest.find("clip"), rest);
    const std::vector<Rigidf> pose = clip.sample(read_number(rest, "time", {0, clip.duration() + 1e-3}, 0));
    for (std::size_t i = 0; i < pose.size(); ++i) model.skeleton.joints[i].rest = pose[i];
}

void keep_meshes(Model& model, const Value& globs) {
    std::vector<std::string> names;
    names.reserve(model.meshes.size());
    for (const SkinnedMesh& mesh : model.meshes) names.push_back(mesh.name);
    std::vector<bool> kept(names.size());
    for (const Value& glob : globs.items()) {
        const auto fits = [&](const std::string& name) { return matches_glob(glob.text(), name); };
        if (std::ranges::none_of(names, fits)) glob.reject("name one of the model's meshes: " + listed(names, 20));
        for (std::size_t i = 0; i < names.size(); ++i) kept[i] = kept[i] || fits(names[i]);
    }
    for (std::size_t i = names.size(); i-- > 0;) {
        if (!kept[i]) model.meshes.erase(model.meshes.begin() + std::ptrdiff_t(i));
    }
}

}  // namespace

const Keys& asset_override_keys() {
    static const Keys keys{{}, {"friction", "restitution", "model", "clips", "bodies", "constraints"}};
    return keys;
}

const Value& AssetCache::asset_file(const Value& name) {
    const std::filesystem::path path = name.path();
    return cached(asset_files_, path, [&] {
        const std::string extension = lower_case(path.extension().native());
        if (extension.empty() && path.filename().native().find('@') != std::string::npos) {
            refuse_if_unreleased("an asset", "libraries", name.place());
        }
        if (extension.starts_with(".usd")) refuse_if_unreleased("an asset", "UsdPhysics", name.place());
        if (is_rig_format(path)) {
            name.reject("that is a rig, so make an asset of it first, with: welter asset fit RIG -o ASSET.toml");
        }
        Value file = parse_toml(name.blamed([&] { return read_text(path, largest_settings_file); }), path);
        static const Keys keys{{"an asset file"}, {"asset", "clips", "bodies", "constraints"}};
        keys.check(file);
        return file;
    });
}

const LoadedAsset& AssetCache::asset(const Value& name, std::span<const Value> levels) {
    std::string key = name.identity();
    for (const Value& level : levels) {
        for (const Value& entry : level.entries()) {
            if (asset_override_keys().has(entry.key())) key += "\n" + entry.key() + entry.identity();
        }
    }
    return cached(assets_, key, [&] {
        Value file = asset_file(name);
        for (const Value& level : levels) file = with_overrides(file, level);
        return load(file);
    });
}

LoadedAsset AssetCache::load(const Value& file) {
    static const Keys keys{{"an asset"}, {"name", "model", "scale", "position", "rotation", "rest"}};
    const Value table = table_in(file, "asset");
    keys.check(table);
    LoadedAsset loaded{nullptr, asset_model(table), table_in(file, "clips")};
    for (const Value& clip : loaded.clips.entries()) check_clip_table(clip);

    Asset asset;
    const Value* name = table.find("name");
    asset.name = name != nullptr ? name->text() : std::filesystem::path(file.key()).stem().string();
    if (loaded.model) asset.model = loaded.model->model;
    const Value bodies = table_in(file, "bodies");
    read_bodies(bodies, asset);
    for (std::size_t i = 0; i < asset.bodies.size(); ++i) {
        const Value* mesh = bodies.entries()[i].find("mesh");
        if (mesh == nullptr) continue;
        asset.bodies[i].mesh = cached(body_meshes_, mesh->identity(), [&] { return read_body_mesh(*mesh, inputs_); });
    }
    read_constraints(table_in(file, "constraints"), asset);
    loaded.asset = std::make_shared<const Asset>(std::move(asset));
    return loaded;
}

std::shared_ptr<const Model> AssetCache::model_file(const Value& name, const Value& table) {
    const std::filesystem::path path = name.path();
    const ReadOptions options = read_file_space(table);
    return inputs_.model(name, key_of_options(options), [&](Reporter& reporter) {
        return name.blamed([&] { return read_model(path, options, reporter); });
    });
}

std::shared_ptr<const AssetModel> AssetCache::asset_model(const Value& table) {
    const Value* source = table.find("model");
    if (source == nullptr) {
        for (const Value& entry : table.entries()) {
            if (same_word(entry.key(), "name") || (entry.is_number() && entry.number() == 1)) continue;
            entry.fail(entry.key() + " applies to the model, and the asset has none; remove it, or add a model");
        }
        return nullptr;
    }
    return cached(asset_models_, table.identity(), [&] {
        static const Keys keys{{"a model"}, {"file", "objects", "unit", "up", "scale", "position", "rotation"}};
        if (source->is_table()) keys.check(*source);
        const double own_scale = read_number(table, "scale", any_scale, 1);
        Rigidd placement = read_pose(*source);
        placement.position *= own_scale;
        AssetModel result{.original = model_file(Source(*source, {}, {}).name(), *source),
                          .scale = read_number(*source, "scale", any_scale, 1) * own_scale,
                          .placement = placement.as<float>()};
        Model model = *result.original;
        if (const Value* objects = source->find("objects")) keep_meshes(model, *objects);
        if (const Value* rest = table.find("rest")) set_rest_pose(model, *rest);
        scale(model, result.scale);
        transform(model, result.placement);
        const Rigidf standing = read_pose(table).as<float>();
        for (Joint& joint : model.skeleton.joints) {
            if (joint.parent < 0) joint.rest = standing * joint.rest;
        }
        result.model = std::make_shared<const Model>(std::move(model));
        return std::make_shared<const AssetModel>(std::move(result));
    });
}

const Playback& AssetCache::playback(const LoadedAsset& asset, const Value& clip) {
    return cached(playbacks_, {&asset, clip.identity()}, [&] {
        if (clip.as_flag() == false || (clip.is_text() && clip.text().empty())) return Playback{};
        if (!asset.model) {
            clip.fail(
                fmt::format("the asset '{}' has no model to play a clip on; give it one, with model = \"rig.glb\" "
                            "under [asset], or give the agent clip = false",
                            asset.asset->name));
        }
        const ClipChoice choice = resolve_clip(clip, asset.clips, *asset.model->original);
        Playback playback{motion(asset, choice)};
        if (const Value* speed = choice.table.find("speed")) playback.speed = read_keyed(*speed, {0, 1000});
        return playback;
    });
}

std::shared_ptr<const Motion> AssetCache::motion(const LoadedAsset& asset, const ClipChoice& choice) {
    const AssetModel& model = *asset.model;
    const std::shared_ptr<const Model> source = choice.file ? model_file(*choice.file, choice.table) : model.original;
    const Clip& original = choose_clip(*source, choice);
    const MotionSettings settings = read_motion_settings(choice.table, original, inputs_.reporter());
    const auto range = settings.range.value_or(std::array{-1.0, -1.0});
    const std::string key = fmt::format("{} {} {} {}", fmt::ptr(&original), range[0], range[1], settings.loop);
    return cached(motions_, {&model, key}, [&] {
        Clip clip = source == model.original ? original : choice.file->blamed([&] {
            return mapped_clip(original, source->skeleton, model.original->skeleton, *asset.asset);
        });
        scale(clip, model.scale);
        transform(clip, model.model->skeleton, model.placement);
        return choice.table.blamed([&] { return std::make_shared<const Motion>(*model.model, clip, settings); });
    });
}

}  // namespace welter
