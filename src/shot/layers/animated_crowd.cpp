#include "shot/layers/animated_crowd.h"

#include <fmt/format.h>

#include "core/text.h"
#include "shot/assets/agent_keys.h"
#include "shot/layers/animated_motion.h"
#include "shot/layers/placements.h"
#include "shot/values/variety.h"
#include "solvers/fit/retarget/joint_map.h"

namespace welter {
namespace {

/// How well an object's name stands for a joint's, from 0 for not at all to 2. Exporters tell copies apart by a
/// namespace, a prefix or a number.
int likeness_of_names(const std::string& object, const std::string& joint) {
    if (object == joint) return 2;
    std::string name = retarget::plain_name(object);
    const std::string wanted = retarget::plain_name(joint);
    if (name == wanted) return 2;
    const auto has_it = [&] { return name == wanted || name.ends_with("_" + wanted); };
    if (has_it()) return 1;
    const std::size_t stem = name.find_last_not_of("0123456789");
    if (stem == std::string::npos || stem + 1 == name.size() || (name[stem] != '.' && name[stem] != '_')) return 0;
    name.resize(stem);
    return has_it() ? 1 : 0;
}

/// Whether it stretches some direction by over 1% more than the mean.
bool is_unevenly_scaled(const Mat3d& linear) {
    const double mean = (length_squared(linear.x) + length_squared(linear.y) + length_squared(linear.z)) / 3;
    for (int i = 0; i < 3; ++i) {
        for (int k = 0; k <= i; ++k) {
            if (std::abs(dot(linear[i], linear[k]) - (i == k ? mean : 0)) > 0.02 * mean) return true;
        }
    }
    return false;
}

/// An agent's table that gives it an entry of `assets`, which is a name or a choice of them.
Value table_with_asset(const Label& label, const Value& asset) {
    const Label key = asset.label().renamed("asset");
    return Value::of_table(label, {asset.is_table() && has_variety(asset)
                                       ? Value::of_table(key, {asset.entries().begin(), asset.entries().end()})
                                       : Value::of_text(key, asset.text())});
}

/// A file is read here and not kept in the take, where its skins would take far more room than its joints.
ScenePtr read_animation(const Value& value, const FrameRange& frames, LayerGraph& graph) {
    if (value.is_table()) source_keys().check(value);
    const Source source(value, graph.settings().rate, graph.span_of(frames));
    std::error_code ignored;
    if (!is_rig_format(source.name().path()) && !std::filesystem::is_regular_file(source.name().path(), ignored)) {
        ScenePtr scene = graph.widened(graph.input(value, frames)).unsimulated();
        if (!scene) value.reject("name a file or an import layer, for a simulated layer has no skeletons");
        return scene;
    }
    ScenePtr scene = source.view_of(source.read_file(graph.reporter()));
    source.check_coverage(animation_of(*scene), frames, graph.reporter());
    return scene;
}

}  // namespace

struct AnimatedCrowd::Pattern {
    std::string glob;
    Value asset;
    /// The joints that the asset's bodies drive.
    std::vector<std::string> joints;
    bool is_used = false;
};

AnimatedCrowd::AnimatedCrowd(const Value& layer, const FrameRange& frames, LayerGraph& graph)
    : source_(*layer.find("animation")),
      scene_(read_animation(source_, frames, graph)),
      rate_(graph.settings().rate),
      first_frame_(frames.first),
      density_(graph.settings().samples == std::vector{0.0} ? 1 : CrowdSettings{.rate = rate_}.steps_in_frame()),
      children_(scene_->objects().size() + 1) {
    const Value* assets = layer.find("assets");
    if (assets != nullptr && !assets->is_table())
        assets->reject("use a table such as { \"soldier_*\" = \"soldier.toml\" }");
    if (assets == nullptr && layer.find("asset") == nullptr)
        source_.fail("say which asset each skeleton is, with assets = { \"soldier_*\" = \"soldier.toml\" }");
    std::vector<Pattern> patterns;
    if (const Value* asset = layer.find("asset"); asset != nullptr && (assets == nullptr || asset->is_text()))
        patterns.push_back({"*", *asset, {}, assets != nullptr});
    for (const Value& entry : assets != nullptr ? assets->entries() : std::span<const Value>{})
        patterns.push_back({entry.key(), entry});
    for (Pattern& pattern : patterns) {
        // The choices are all for one rig, so any of them tells its joints.
        const Value any = Variety("", 0).drawn(table_with_asset(source_.label(), pattern.asset), agent_keys());
        const Asset& asset = *graph.assets().asset(*any.find("asset"), {}).asset;
        for (const AssetBody& body : asset.bodies) {
            if (body.joint >= 0) pattern.joints.push_back(asset.model->skeleton.joints[body.joint].name);
        }
        if (pattern.joints.empty() && !pattern.is_used)
            pattern.asset.reject("name an asset whose bodies drive the joints of a model");
    }
    std::erase_if(patterns, [](const Pattern& pattern) { return pattern.joints.empty(); });
    for (const ObjectId id : objects_of_kind(*scene_, ObjectKind::transform))
        children_[scene_->objects()[id].parent + 1].push_back(id);
    std::vector<std::pair<ObjectId, const Value*>> found;
    for (const ObjectId root : children_[0]) find_skeletons(root, patterns, found);

    std::map<std::string, int> counts;
    std::vector<bool> is_top(scene_->objects().size());
    for (const auto& [id, asset] : found) ++counts[scene_->objects()[id].name];
    for (const auto& [id, asset] : found) {
        std::string name =
            counts[scene_->objects()[id].name] == 1 ? scene_->objects()[id].name : scene_->path(id).substr(1);
        std::ranges::replace(name, '/', '_');
        is_top[id] = true;
        if (!tops_.emplace(name, id).second)
            source_.fail(fmt::format("two skeletons would be called {}; rename one", name));
        placements_.push_back(table_with_asset(source_.label().renamed(name), *asset)
                                  .with(attributes_table(scene_->attributes(id), source_.label())));
    }
    std::vector<std::string> names, left_out, uneven;
    for (const ObjectId root : children_[0]) {
        for (const ObjectId id : transforms_under(root)) {
            const std::string& name = scene_->objects()[id].name;
            if (names.size() < 40) names.push_back(name);
            ObjectId top = id;
            const auto is_root_of = [&](const Pattern& pattern) {
                return likeness_of_names(name, pattern.joints[0]) > 0;
            };
            if (std::ranges::none_of(patterns, is_root_of)) continue;
            while (top != no_object && !is_top[top]) top = scene_->objects()[top].parent;
            if (top == no_object) left_out.push_back(scene_->path(id));
            if (top != no_object && is_unevenly_scaled(scene_->world(id, rate_.time_of(first_frame_)).linear))
                uneven.push_back(scene_->path(top));
        }
    }
    for (const Pattern& pattern : patterns) {
        if (pattern.is_used) continue;
        const std::string fault =
            fmt::format("no object that fits '{}' holds a skeleton with joints such as {}; the objects begin with {}",
                        pattern.glob, listed(pattern.joints, 4), listed(names, 8));
        if (found.empty()) pattern.asset.fail(fault);
        graph.reporter().warn(pattern.asset.place().text() + ": " + fault);
    }
    if (!uneven.empty()) {
        graph.reporter().warn(
            fmt::format("{}: the skeletons at {} are scaled unevenly and their assets cannot be, so their skins will "
                        "differ from the file's; scale them alike on all axes",
                        source_.place().text(), listed(uneven, 5)));
    }
    if (!left_out.empty()) {
        graph.reporter().warn(fmt::format(
            "{}: no entry of assets fits the skeletons at {}, so they are left out; add one, or pick with objects",
            source_.place().text(), listed(left_out, 5)));
    }
}

std::vector<ObjectId> AnimatedCrowd::transforms_under(ObjectId top) const {
    std::vector<ObjectId> all{top};
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::vector<ObjectId>& children = children_[all[i] + 1];
        all.insert(all.end(), children.begin(), children.end());
    }
    return all;
}

/// A skeleton is the highest object that fits a pattern and holds each of that pattern's joints at most once.
void AnimatedCrowd::find_skeletons(ObjectId id, std::span<Pattern> patterns,
                                   std::vector<std::pair<ObjectId, const Value*>>& found) const {
    const std::string& name = scene_->objects()[id].name;
    const std::string path = scene_->path(id);
    const auto fits = [](const Pattern& pattern, const std::string& own, const std::string& whole) {
        return matches_glob(pattern.glob, own) || matches_glob(pattern.glob, whole) ||
               matches_glob(pattern.glob, whole.substr(1));
    };
    const auto pattern =
        std::find_if(patterns.rbegin(), patterns.rend(), [&](const Pattern& each) { return fits(each, name, path); });
    if (pattern != patterns.rend()) {
        const std::vector<ObjectId> under = transforms_under(id);
        std::ptrdiff_t copies = 0, held = 0;
        for (const std::string& joint : pattern->joints) {
            std::array<std::ptrdiff_t, 3> counts{};
            for (const ObjectId other : under) ++counts[likeness_of_names(scene_->objects()[other].name, joint)];
            held += counts[1] + counts[2] > 0 ? 1 : 0;
            copies += counts[2] > 1 || (counts[2] == 0 && counts[1] > 1) || counts[1] > 2 ? 1 : 0;
            if (2 * copies > std::ssize(pattern->joints)) break;
        }
        const bool has_several = 2 * copies > held;
        // A lone skeleton in a group is still called by its own name.
        const bool has_inner =
            pattern->glob == "*" && std::ranges::any_of(std::span(under).subspan(1), [&](ObjectId other) {
                return std::ranges::any_of(patterns, [&](const Pattern& each) {
                    return each.glob != "*" && fits(each, scene_->objects()[other].name, scene_->path(other));
                });
            });
        if (held > 0 && !has_several && !has_inner) {
            pattern->is_used = true;
            found.emplace_back(id, &pattern->asset);
            return;
        }
    }
    for (const ObjectId child : children_[id + 1]) find_skeletons(child, patterns, found);
}

std::vector<ObjectId> AnimatedCrowd::paired_joints(ObjectId top, const Asset& asset) const {
    const std::vector<Joint>& joints = asset.model->skeleton.joints;
    const std::vector<ObjectId> under = transforms_under(top);
    std::vector<ObjectId> objects(joints.size(), no_object);
    for (const int likeness : {2, 1}) {
        for (std::size_t joint = 0; joint < joints.size(); ++joint) {
            if (objects[joint] != no_object) continue;
            const auto found = std::ranges::find_if(under, [&](ObjectId id) {
                return likeness_of_names(scene_->objects()[id].name, joints[joint].name) == likeness &&
                       std::ranges::count(objects, id) == 0;
            });
            if (found != under.end()) objects[joint] = *found;
        }
    }
    // The top of a skeleton is often called after its agent.
    for (std::size_t joint = joints.size(); joint-- > 0;) {
        const int parent = joints[joint].parent;
        if (parent < 0 || objects[parent] != no_object || objects[joint] == no_object || objects[joint] == top)
            continue;
        const ObjectId above = scene_->objects()[objects[joint]].parent;
        if (std::ranges::count(objects, above) == 0) objects[parent] = above;
    }
    std::vector<std::string> missing;
    for (const AssetBody& body : asset.bodies) {
        if (body.joint >= 0 && objects[body.joint] == no_object) missing.push_back(joints[body.joint].name);
    }
    if (missing.empty()) return objects;
    source_.fail(fmt::format("the skeleton {} lacks the joints {} of '{}'; fit an asset to the rig that was animated",
                             scene_->path(top), listed(missing), asset.name));
}

void AnimatedCrowd::animate(AgentSettings& agent) const {
    const ObjectId top = tops_.at(agent.name);
    const Asset& asset = *agent.asset;
    if (std::ranges::none_of(asset.bodies, [](const AssetBody& body) { return body.joint >= 0; }))
        source_.fail(
            fmt::format("{} has an asset whose bodies drive no joints; give it another, or clip = false", agent.name));
    const AnimatedSkeleton skeleton{*scene_, transforms_under(top), paired_joints(top, asset)};
    source_.blamed([&] { take_motion(skeleton, {rate_, first_frame_, density_}, agent); });
}

}  // namespace welter
