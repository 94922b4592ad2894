#include <fmt/format.h>

#include "core/files.h"
#include "core/text.h"
#include "formats/rigid_model.h"
#include "formats/rigs/node_tree.h"
#include "formats/usd/stage_scene.h"
#include "formats/usd/usd.h"
#include "scene/views.h"

namespace welter {
namespace usd {
namespace {

/// A file with more skeletons is a crowd, and no character with its props.
constexpr std::size_t most_skeletons_in_a_model = 8;

ScenePtr in_metres(const std::shared_ptr<const StageScene>& stage) {
    return placed(rescaled(stage, stage->outline().unit), from_file_space(1, stage->outline().up));
}

std::shared_ptr<Helper> helper_to_read(const std::filesystem::path& path, Reporter& reporter) {
    if (InputFile(path).size() == 0) throw InputError({path}, "is empty; copy or export it again");
    return std::make_shared<Helper>(path, reporter);
}

/// The objects that make a model, with their ancestors: of a crowd, only the first skeleton and what it wears.
std::vector<ObjectId> objects_of_model(const StageScene& stage) {
    const Outline& outline = stage.outline();
    const bool is_crowd = outline.poses.size() > most_skeletons_in_a_model;
    const auto first = std::ranges::find(outline.rows, Outline::Role::joint, &Outline::Row::role);
    const auto skeleton = ObjectId(first - outline.rows.begin()) - 1;
    const std::vector<double> times = stage.sample_times(skeleton + 1).copy();
    std::vector<bool> is_kept(outline.rows.size());
    std::vector<ObjectId> ids;
    for (auto id = ObjectId(is_kept.size()) - 1; id >= 0; --id) {
        const Outline::Row& row = outline.rows[id];
        if (row.role == Outline::Role::joint && (!is_crowd || id - row.slot == skeleton + 1)) is_kept[id] = true;
        if (stage.objects()[id].kind == ObjectKind::mesh && (!is_crowd || stage.skeleton_of(id) == skeleton) &&
            stage.visible(id, times.empty() ? 0 : times.front())) {
            is_kept[id] = true;
        }
        if (!is_kept[id]) continue;
        ids.push_back(id);
        if (row.parent != 0) is_kept[id - row.parent] = true;
    }
    std::ranges::reverse(ids);
    return ids;
}

/// Node i is the object `ids[i]`.
rigs::Animation animation_of(const StageScene& stage, std::span<const ObjectId> ids, std::string name) {
    rigs::Animation animation{std::move(name)};
    std::vector<double> all_times;
    for (int node = 0; node < std::ssize(ids); ++node) {
        const ObjectId id = ids[node];
        const Outline::Row& row = stage.outline().rows[id];
        const bool is_posed = row.role == Outline::Role::joint && stage.outline().poses[row.source].track >= 0;
        if (!is_posed && (row.role != Outline::Role::moving || stage.objects()[id].change == Change::none)) continue;
        std::vector<double> times = stage.sample_times(id).copy();
        merge_times(all_times, times);
        if (times.empty()) times = {0};
        auto& [position, rotation, scale] = animation.movements[node];
        position = scale = {.width = 3, .times = times};
        rotation = {.width = 4, .times = times};
        for (const double time : times) {
            const auto [t, r, s] = Trs::from(stage.local(id, time));
            position.values.insert(position.values.end(), {float(t.x), float(t.y), float(t.z)});
            rotation.values.insert(rotation.values.end(), {float(r.x), float(r.y), float(r.z), float(r.w)});
            scale.values.insert(scale.values.end(), {float(s.x), float(s.y), float(s.z)});
        }
    }
    if (!all_times.empty()) std::tie(animation.start, animation.end) = std::pair(all_times.front(), all_times.back());
    return animation;
}

/// Only joints and meshes are the model's; all other transforms are folded into them.
std::vector<rigs::Node> nodes_of(const StageScene& stage, std::span<const ObjectId> ids, double time) {
    const auto node_of = [&](ObjectId id) {
        return id == no_object ? -1 : int(std::ranges::lower_bound(ids, id) - ids.begin());
    };
    std::vector<rigs::Node> nodes;
    for (const ObjectId id : ids) {
        const Outline::Row& row = stage.outline().rows[id];
        const Object& object = stage.objects()[id];
        rigs::Node& node = nodes.emplace_back(object.name, node_of(object.parent));
        if (row.role == Outline::Role::joint) {
            node.rest = stage.outline().rigs[stage.outline().poses[row.source].rig].rests[row.slot];
        } else if (object.kind != ObjectKind::mesh) {
            node.rest = stage.local(id, time);
            node.is_pivot = true;
        } else if (const ObjectId skeleton = stage.skeleton_of(id); skeleton != no_object) {
            SkinnedMesh skin = stage.skin_of(id);
            for (SkinnedMesh::Binding& binding : skin.bindings) binding.joint = node_of(skeleton + 1 + binding.joint);
            node.shape = std::make_shared<const rigs::Shape>(std::move(skin));
        } else {
            SkinnedMesh skin{.mesh = stage.mesh(id, time)};
            skin.mesh.velocities = {};
            node.shape = std::make_shared<const rigs::Shape>(std::move(skin));
        }
    }
    return nodes;
}

}  // namespace
}  // namespace usd

bool is_usd(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".usd" || extension == ".usda" || extension == ".usdc" || extension == ".usdz";
}

ScenePtr read_usd_scene(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter) {
    return usd::in_metres(std::make_shared<usd::StageScene>(usd::helper_to_read(path, reporter), options, reporter));
}

Model read_usd_model(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter) {
    using namespace usd;
    const std::shared_ptr<Helper> helper = helper_to_read(path, reporter);
    const auto stage = std::make_shared<const StageScene>(helper, ReadOptions{options.unit, options.up}, reporter);
    const Outline& outline = stage->outline();
    if (std::ranges::count(outline.rows, Outline::Role::joint, &Outline::Row::role) == 0) {
        return rigid_model(*in_metres(stage), path.stem());
    }
    const std::vector<ObjectId> ids = objects_of_model(*stage);
    const bool is_crowd = outline.poses.size() > most_skeletons_in_a_model;
    if (is_crowd)
        reporter.note(
            fmt::format("{}: as a model, it is the first of its {} skeletons", path.string(), outline.poses.size()));
    const bool is_named = outline.played.size() == 1 || (is_crowd && !outline.played.empty());
    rigs::Animation own = animation_of(*stage, ids, is_named ? outline.played[0] : path.stem().string());
    rigs::NodeTree tree{{path}, from_file_space(outline.unit, outline.up), nodes_of(*stage, ids, own.start)};
    if (std::ranges::any_of(ids, [&](ObjectId id) {
            return stage->skeleton_of(id) != no_object && outline.shapes[outline.rows[id].source].is_plain == 0;
        })) {
        reporter.note(path.string() + ": as a model, its skin is blended linearly and has no blend shapes");
    }
    if (!own.movements.empty()) tree.animations.push_back(std::move(own));
    for (const std::string& clip : is_crowd ? std::vector<std::string>{} : outline.spare_clips) {
        Reporter silent;
        const StageScene other(helper, {options.unit, options.up, clip}, silent);
        if (std::ranges::count(other.outline().played, clip) > 0)
            tree.animations.push_back(animation_of(other, ids, clip));
    }
    return rigs::model_of(tree, reporter);
}

std::vector<std::filesystem::path> usd_side_files(const std::filesystem::path& path) {
    Reporter silent;
    const std::vector<std::string> names = usd::helper_to_read(path, silent)->ask("scene.side_files", {}, silent);
    return {names.begin(), names.end()};
}

double usd_fps(const std::filesystem::path& path) {
    Reporter silent;
    const usd::Message stated = usd::helper_to_read(path, silent)->ask("scene.rate", {}, silent);
    return stated.is_number() ? stated.get<double>() : 0;
}

}  // namespace welter
