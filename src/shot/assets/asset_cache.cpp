#include "shot/assets/asset_cache.h"

#include <fmt/format.h>

#include "core/files.h"
#include "core/text.h"
#include "shot/assets/agent_keys.h"
#include "shot/assets/clip_mapping.h"
#include "shot/assets/overrides.h"
#include "shot/assets/parts.h"
#include "shot/inputs/inputs.h"
#include "shot/source.h"
#include "shot/usd_physics/usd_physics.h"
#include "shot/values/parse.h"
#include "shot/values/quantities.h"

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
    static const Keys keys{"a rest pose", {"clip", "time"}};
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

/// Stands for all in an asset file and its parts that its `Asset` follows from.
std::string physical_identity(const Value& file, const LoadedAsset& loaded) {
    static const std::vector<std::string> cue_keys{"break", "enabled"}, other_keys{"constraints", "parts", "clips"};
    std::string key = file.place().file + file.without(other_keys).identity();
    const Value constraints = table_in(file, "constraints");
    for (const Value& constraint : constraints.entries())
        key += constraint.key() + constraint.without(cue_keys).identity();
    for (const LoadedPart& part : loaded.parts) {
        const auto& [x, y, z, w] = part.mount.rotation;
        key += fmt::format("\n{} {} {} {} {} {} {} {} {} {}", part.path, fmt::ptr(part.loaded->asset.get()),
                           part.position.x, part.position.y, part.position.z, x, y, z, w, part.scale);
    }
    return key;
}

void check_size(const Value& file, const Asset& own, const LoadedAsset& loaded) {
    std::size_t bodies = 0, shapes = 0, constraints = 0;
    for (std::size_t i = 0; i <= loaded.parts.size(); ++i) {
        const Asset& asset = i == 0 ? own : *loaded.parts[i - 1].loaded->asset;
        bodies += asset.bodies.size();
        constraints += asset.constraints.size();
        for (const AssetBody& body : asset.bodies) shapes += body.shapes.size();
    }
    if (bodies > most_asset_bodies || shapes > most_shapes || constraints > most_constraints) {
        file.fail(
            fmt::format("the asset and its parts have {} bodies, {} shapes and {} constraints; split it, to keep "
                        "within {}, {} and {}",
                        bodies, shapes, constraints, most_asset_bodies, most_shapes, most_constraints));
    }
}

}  // namespace

std::filesystem::path AssetCache::path_of(const Value& name) {
    std::filesystem::path path = name.path();
    if (name.label().origin->copies.contains(name.text())) return path;
    if (names_release(name.text())) {
        return cached(released_, name.text(), [&] {
            const Release release = name.blamed([&] { return library_.open(name.text()); });
            if (same_word(name.text(), release.name + "@latest"))
                inputs_.reporter().note(fmt::format("{} is {}@{}", name.text(), release.name, release.version));
            add_copies(release.copies);
            return release.file;
        });
    }
    std::error_code ignored;
    if (!path.has_extension() && !std::filesystem::exists(path, ignored)) {
        const std::vector<int> versions = library_.versions(name.text());
        if (!versions.empty())
            name.reject(fmt::format("give a released version, such as \"{}@{}\"", name.text(), versions.back()));
    }
    return path;
}

Value AssetCache::unpacked(const Value& name, const std::filesystem::path& path) {
    UnpackedAsset files = unpack_usd_asset(name, path, copies_[path], inputs_);
    Value main = files.asset_files.extract(path).mapped();
    asset_files_.merge(files.asset_files);
    held_models_.merge(files.models);
    meshes_.hold(std::move(files.meshes));
    return main;
}

const Value& AssetCache::asset_file(const Value& name) {
    const std::filesystem::path path = path_of(name);
    return cached(asset_files_, path, [&] {
        if (is_usd(path)) return unpacked(name, path);
        if (is_rig_format(path)) {
            name.reject("that is a rig, so make an asset of it first, with: welter asset fit RIG -o ASSET.toml");
        }
        Value file =
            parse_toml(name.blamed([&] { return read_text(path, &inputs_.reporter(), largest_settings_file); }), path,
                       copies_[path]);
        static const Keys keys{"an asset file", {"asset", "clips", "bodies", "constraints", "parts"}};
        if (file.find("layers") != nullptr) name.reject("that is a shot, so name an asset's file");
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
        std::error_code ignored;
        chain_.push_back(std::filesystem::weakly_canonical(path_of(name), ignored));
        if (const auto first = std::ranges::find(chain_, chain_.back()); first + 1 != chain_.end()) {
            std::string loop;
            for (auto link = first; link != chain_.end(); ++link)
                loop += (link == first ? "" : " has ") + link->filename().string();
            name.fail(fmt::format(
                "the parts form a cycle, as {}; an asset cannot be a part of itself, so remove one of them", loop));
        }
        if (chain_.size() > deepest_parts + 1)
            name.fail(fmt::format("parts are nested more than {} deep; put some side by side", deepest_parts));
        LoadedAsset loaded{.clips = Value::of_table(file.label())};
        load_parts(file, levels, loaded);
        chain_.pop_back();
        for (const Value& level : levels) file = with_overrides(file, level);
        load_own(file, loaded);
        return loaded;
    });
}

void AssetCache::load_parts(const Value& file, std::span<const Value> levels, LoadedAsset& loaded) {
    for (const std::vector<Value>& tables : levels_of_parts(file, levels)) {
        Value table = Value::of_table(tables.front().label());
        for (const Value& level : tables) table = table.merged(level);
        if (read_flag(table, "remove", false)) {
            loaded.removed.push_back(table.key());
        } else {
            add_part(loaded, table, asset(required(table, "asset", "\"horse.toml\""), tables));
        }
    }
}

void AssetCache::load_own(const Value& file, LoadedAsset& loaded) {
    static const Keys keys{"an asset", {"name", "model", "scale", "position", "rotation", "rest", "joint_map"}};
    const Value table = table_in(file, "asset");
    keys.check(table);
    loaded.model = asset_model(table);
    if (const Value* map = table.find("joint_map")) check_joint_map(loaded.joint_map.emplace(*map));
    loaded.clips = table_in(file, "clips");
    for (const Value& clip : loaded.clips.entries()) check_clip_table(clip);

    Asset asset;
    const Value* name = table.find("name");
    asset.name = name != nullptr ? name->text() : std::filesystem::path(file.key()).stem().string();
    if (loaded.model) asset.model = loaded.model->model;
    const Value bodies = table_in(file, "bodies");
    if (bodies.entries().empty() && loaded.parts.empty() && !loaded.removed.empty()) {
        table_in(file, "parts").fail("every part is removed and there are no bodies; remove the whole of it instead");
    }
    if (bodies.entries().empty() && (loaded.parts.empty() || asset.model))
        bodies.fail("the asset has no bodies; add a table [bodies.NAME] with a shape");
    read_bodies(bodies, meshes_, asset);
    const PartFinder finder(asset, loaded);
    read_ignored(bodies, finder, loaded, asset);
    loaded.cues = read_constraints(table_in(file, "constraints"), finder, asset);
    attach_parts(loaded, finder);
    check_size(file, asset, loaded);
    loaded.asset = cached(distinct_assets_, physical_identity(file, loaded),
                          [&] { return std::make_shared<const Asset>(std::move(asset)); });
}

std::shared_ptr<const Model> AssetCache::model_file(const Value& name, const Value& table) {
    const std::filesystem::path path = name.path();
    if (const auto held = held_models_.find(path); held != held_models_.end()) return held->second;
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
    static const std::vector<std::string> of_clips{"joint_map"};
    return cached(asset_models_, table.without(of_clips).identity(), [&] {
        static const Keys keys{"a model", {"file", "objects", "unit", "up", "scale", "position", "rotation"}};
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
        if (!asset.model && !asset.parts.empty()) {
            clip.fail(
                fmt::format("the asset '{}' has no model of its own to play a clip on; give the clip to a part, as in "
                            "parts.{}.clip, or give the agent clip = false",
                            asset.asset->name, asset.parts.front().path));
        }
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
    std::string key = fmt::format("{} {} {} {}", fmt::ptr(&original), range[0], range[1], settings.loop);
    const Value *shared_map = asset.joint_map ? &*asset.joint_map : nullptr, *own_map = choice.table.find("joint_map");
    for (const Value* map : {shared_map, own_map}) key += map != nullptr ? "\n" + map->identity() : "\n";
    return cached(motions_, {&model, key}, [&] {
        std::optional<Clip> clip;
        if (source == model.original) {
            clip = original;
        } else if (shared_map == nullptr && own_map == nullptr) {
            clip = mapped_clip(original, source->skeleton, model.original->skeleton, *asset.asset);
        }
        if (!clip) {
            return std::make_shared<const Motion>(retargeter_.motion(
                {*source, original, choice, *asset.asset, shared_map}, settings, inputs_.reporter()));
        }
        scale(*clip, model.scale);
        transform(*clip, model.model->skeleton, model.placement);
        return choice.table.blamed([&] { return std::make_shared<const Motion>(*model.model, *clip, settings); });
    });
}

}  // namespace welter
