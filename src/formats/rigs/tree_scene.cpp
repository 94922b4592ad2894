#include <fmt/format.h>

#include <set>

#include "core/text.h"
#include "formats/rigs/tree_armatures.h"
#include "scene/memory_scene.h"

namespace welter::rigs {
namespace {

/// All the animations as one, if no two act on the same node: that is how exporters write one action for each object.
std::optional<Animation> merged_if_apart(std::vector<Animation>& animations) {
    std::set<int> moved, morphed;
    for (const Animation& animation : animations) {
        for (const auto& [node, movement] : animation.movements) {
            if (!moved.insert(node).second) return std::nullopt;
        }
        for (const auto& [node, curves] : animation.weights) {
            if (!morphed.insert(node).second) return std::nullopt;
        }
    }
    Animation all;
    for (Animation& animation : animations) {
        all.movements.merge(animation.movements);
        all.weights.merge(animation.weights);
    }
    return all;
}

Animation take_animation(NodeTree& tree, const std::string& clip, Reporter& reporter) {
    std::vector<Animation> animations = std::move(tree.animations);
    tree.animations.clear();
    if (clip.empty()) {
        if (std::optional<Animation> all = merged_if_apart(animations)) return std::move(*all);
        reporter.note(fmt::format("{}: playing \"{}\", the first of {} clips; choose another with `clip`",
                                  tree.place.file, animations.front().name, animations.size()));
        return std::move(animations.front());
    }
    std::vector<Clip> clips;
    std::vector<std::string> names;
    for (const Animation& animation : animations) {
        clips.push_back({.name = animation.name});
        names.push_back(animation.name);
    }
    if (const Clip* found = find_clip(clips, clip)) return std::move(animations[found - clips.data()]);
    const std::string remedy = names.empty() ? "it has none, so leave `clip` out" : "use one of " + listed(names);
    throw InputError(tree.place, fmt::format("has no clip \"{}\"; {}", clip, remedy));
}

class TreeScene : public Scene {
public:
    TreeScene(NodeTree tree, Animation animation)
        : tree_(std::move(tree)), animation_(std::move(animation)), armatures_(tree_) {
        SiblingNames names;
        std::vector<ObjectId> object_of(tree_.nodes.size(), no_object);
        for (int node = 0; node < int(tree_.nodes.size()); ++node) {
            if (tree_.nodes[node].is_pivot) continue;
            const int owner = tree_.owner(node);
            const ObjectId parent = owner < 0 ? no_object : object_of[owner];
            const std::string name = names.claim(parent, tree_.nodes[node].name);
            const ObjectId id = object_of[node] = add({name, parent}, {node}, transform_times(node));
            if (const auto& shape = tree_.nodes[node].shape) {
                add({names.claim(id, name + "Shape"), id, ObjectKind::mesh}, {node}, shape_times(node, *shape));
            }
            if (tree_.nodes[node].camera) {
                const bool is_turned = tree_.nodes[node].camera_turn != Affine{};
                const ObjectId holder = is_turned ? add({names.claim(id, "lens"), id}, {node, true}, {}) : id;
                add({names.claim(holder, name + "Shape"), holder, ObjectKind::camera}, {node}, {});
            }
        }
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override { return times_[id]; }

    [[nodiscard]] Affine local(ObjectId id, double time) const override {
        if (objects_[id].kind != ObjectKind::transform) return {};
        const auto [node, is_lens] = sources_[id];
        return is_lens ? tree_.nodes[node].camera_turn : tree_.local(node, animation_, time);
    }

    [[nodiscard]] Camera camera(ObjectId id, double /*time*/) const override {
        return objects_[id].kind == ObjectKind::camera ? *tree_.nodes[sources_[id].node].camera : Camera{};
    }

    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override {
        if (objects_[id].kind != ObjectKind::mesh) return {};
        const int node = sources_[id].node;
        const Shape& shape = *tree_.nodes[node].shape;
        std::vector<double> weights = shape.target_weights;
        if (const auto found = animation_.weights.find(node); found != animation_.weights.end()) {
            for (const auto& [target, curve] : found->second) weights[target] = curve.number(time);
        }
        Mesh mesh = shape.skin.mesh;
        mesh.positions = shape.morphed(weights);
        if (!shape.skin.bindings.empty()) mesh.positions = skinned(node, mesh.positions, time);
        check_finite(mesh.positions, tree_.nodes[node].name, tree_.place);
        return mesh;
    }

    [[nodiscard]] Skinning skinning(ObjectId id, double time) const override {
        if (objects_[id].kind != ObjectKind::mesh) return {};
        const Shape& shape = *tree_.nodes[sources_[id].node].shape;
        if (shape.skin.bindings.empty() || !shape.targets.empty()) return {};
        const auto& [skin, character] = armatures_.skin_of(shape);
        Skinning skinning{&skin, {}, &character->armature, in_space_of(sources_[id].node, character->nodes, time)};
        for (const auto& [joint, to_joint] : skin.bindings)
            skinning.matrices.push_back(skinning.joints[joint] * to_joint);
        return skinning;
    }

private:
    struct Source {
        int node = 0;
        /// The transform that turns a node's camera to look along -Z.
        bool is_lens = false;
    };

    ObjectId add(Object object, const Source& source, std::vector<double> times) {
        sort_times(times);
        object.change = times.empty() ? Change::none : Change::values;
        objects_.push_back(std::move(object));
        sources_.push_back(source);
        if (!times.empty() && !std::ranges::equal(times, latest_times_)) latest_times_ = times;
        times_.push_back(times.empty() ? Array<double>{} : latest_times_);
        return ObjectId(objects_.size()) - 1;
    }

    void add_movement_times(int node, std::vector<double>& times) const {
        const auto found = animation_.movements.find(node);
        if (found == animation_.movements.end()) return;
        const auto& [position, rotation, scale] = found->second;
        for (const Curve* curve : {&position, &rotation, &scale}) curve->add_sample_times(times);
    }

    [[nodiscard]] std::vector<double> transform_times(int node) const {
        std::vector<double> times;
        for (const int owner = tree_.owner(node); node != owner; node = tree_.nodes[node].parent) {
            add_movement_times(node, times);
        }
        return times;
    }

    [[nodiscard]] std::vector<double> shape_times(int node, const Shape& shape) const {
        std::vector<double> times;
        if (const auto found = animation_.weights.find(node); found != animation_.weights.end()) {
            for (const auto& [target, curve] : found->second) curve.add_sample_times(times);
        }
        std::set<int> seen;
        const auto add_lineage = [&](int from) {
            for (; from >= 0 && seen.insert(from).second; from = tree_.nodes[from].parent) {
                add_movement_times(from, times);
            }
        };
        for (const SkinnedMesh::Binding& binding : shape.skin.bindings) add_lineage(binding.joint);
        if (!shape.skin.bindings.empty()) add_lineage(node);
        return times;
    }

    /// Visits only the node's ancestors, so that a file of many characters costs no more for each.
    Affine node_world(int node, double time, std::map<int, Affine>& known) const {
        if (node < 0) return {};
        if (const auto found = known.find(node); found != known.end()) return found->second;
        const Affine transform = node_world(tree_.owner(node), time, known) * tree_.local(node, animation_, time);
        return known[node] = transform;
    }

    /// From each of some joints to the node's space; all zero if that is flat. Joints here may scale, which those of
    /// `SkinnedMesh::posed` cannot.
    [[nodiscard]] std::vector<Affine> in_space_of(int node, std::span<const int> joints, double time) const {
        std::map<int, Affine> known;
        const Affine to_node = inverse(node_world(node, time, known));
        std::vector<Affine> matrices(joints.size(), Affine::scaling(0));
        for (std::size_t i = 0; is_finite(to_node) && i < matrices.size(); ++i) {
            matrices[i] = to_node * node_world(joints[i], time, known);
        }
        return matrices;
    }

    [[nodiscard]] std::vector<Vec3f> skinned(int node, const Array<Vec3f>& positions, double time) const {
        const SkinnedMesh& skin = tree_.nodes[node].shape->skin;
        std::vector<int> joints(skin.bindings.size());
        std::ranges::transform(skin.bindings, joints.begin(), &SkinnedMesh::Binding::joint);
        std::vector<Affine> matrices = in_space_of(node, joints, time);
        for (std::size_t i = 0; i < matrices.size(); ++i) matrices[i] = matrices[i] * skin.bindings[i].to_joint;
        std::vector<Vec3f> points(positions.size());
        for (std::size_t i = 0; i < skin.influences.size(); ++i) {
            const auto [binding, weight] = skin.influences[i];
            const std::size_t point = i / skin.influence_count;
            if (weight > 0) points[point] += Vec3f(matrices[binding] * Vec3d(positions[point])) * weight;
        }
        return points;
    }

    NodeTree tree_;
    Animation animation_;
    TreeArmatures armatures_;
    std::vector<Object> objects_;
    std::vector<Source> sources_;
    std::vector<Array<double>> times_;
    /// Shared by consecutive objects with the same keys.
    Array<double> latest_times_;
};

}  // namespace

ScenePtr scene_of(NodeTree tree, const std::string& clip, Reporter& reporter) {
    Animation animation = take_animation(tree, clip, reporter);
    return std::make_shared<TreeScene>(std::move(tree), std::move(animation));
}

}  // namespace welter::rigs
