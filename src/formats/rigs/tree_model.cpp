#include <fmt/format.h>

#include "formats/rigs/node_tree.h"
#include "scene/memory_scene.h"

namespace welter::rigs {
namespace {

/// The nodes that become joints: those that skins bind, what hangs from them, holders of rigid meshes, and the
/// ancestors of all these. With no skin to go by, every node.
std::vector<int> joint_nodes(const NodeTree& tree) {
    const int count = int(tree.nodes.size());
    std::vector<bool> kept(count);
    for (const Node& node : tree.nodes) {
        if (!node.shape) continue;
        for (const SkinnedMesh::Binding& binding : node.shape->skin.bindings) kept[binding.joint] = true;
    }
    const bool has_skin = std::ranges::count(kept, true) > 0;
    for (int i = 0; i < count; ++i) {
        if (!has_skin || (tree.nodes[i].parent >= 0 && kept[tree.nodes[i].parent])) kept[i] = true;
    }
    for (int i = count - 1; i >= 0; --i) {
        const Node& node = tree.nodes[i];
        if (node.shape && node.shape->skin.bindings.empty()) kept[i] = true;
        if (kept[i] && node.parent >= 0) kept[node.parent] = true;
    }
    std::vector<int> nodes;
    for (int i = 0; i < count; ++i) {
        if (kept[i] && !tree.nodes[i].is_pivot) nodes.push_back(i);
    }
    return nodes;
}

Rigidd without_stretch(const Affine& transform) { return {transform.position, rotation_of(transform.linear)}; }

/// Appends each joint in its parent's space.
void append_pose(const Skeleton& skeleton, const std::vector<int>& nodes, const std::vector<Affine>& world,
                 std::vector<Rigidf>& poses) {
    std::vector<Rigidd> rigid(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        rigid[i] = without_stretch(world[nodes[i]]);
        const int parent = skeleton.joints[i].parent;
        poses.push_back((parent < 0 ? rigid[i] : inverse(rigid[parent]) * rigid[i]).as<float>());
    }
}

/// Frames per second that land on the closest keys, and follow the curves between sparse ones.
double sampling_rate(const Animation& animation) {
    constexpr double highest_rate = 480;
    double lowest_rate = 23.9;
    std::vector<double> gaps;
    for (const auto& [node, movement] : animation.movements) {
        for (const Curve* curve : {&movement.position, &movement.rotation, &movement.scale}) {
            if (!curve->changes()) continue;
            if (curve->interpolation != Curve::Interpolation::linear) lowest_rate = 59.9;
            for (std::size_t i = 1; i < curve->times.size(); ++i) {
                const double gap = curve->times[i] - curve->times[i - 1];
                if (gap > time_tolerance) gaps.push_back(gap);
            }
        }
    }
    if (gaps.empty()) return 30;
    // Files round their times, so the closest gaps are averaged.
    const double closest = std::ranges::min(gaps);
    double sum = 0, count = 0;
    for (const double gap : gaps) {
        if (gap > closest * 1.05) continue;
        sum += gap;
        ++count;
    }
    const double key_rate = std::min(count / sum, highest_rate);
    return key_rate * std::ceil(lowest_rate / key_rate);
}

/// Whether some joint's size differs from its size at rest by enough to show.
bool is_stretched(const std::vector<int>& nodes, const std::vector<Affine>& world, const std::vector<Affine>& rest) {
    constexpr double visible_change = 0.1;
    return std::ranges::any_of(nodes, [&](int node) {
        const double size = length(rest[node].linear.y);
        return std::abs(length(world[node].linear.y) - size) > visible_change * size;
    });
}

class ModelBuilder {
public:
    explicit ModelBuilder(const NodeTree& tree)
        : tree_(tree), nodes_(joint_nodes(tree)), joint_of_(tree.nodes.size(), -1), rest_(tree.world({}, 0)) {
        SiblingNames names;
        for (const int node : nodes_) {
            const int owner = tree.owner(node);
            joint_of_[node] = int(skeleton_.joints.size());
            skeleton_.joints.push_back(
                {names.claim(no_object, tree.nodes[node].name), owner < 0 ? -1 : joint_of_[owner]});
        }
        std::vector<Rigidf> pose;
        append_pose(skeleton_, nodes_, rest_, pose);
        for (std::size_t i = 0; i < pose.size(); ++i) skeleton_.joints[i].rest = pose[i];
    }

    [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }

    [[nodiscard]] SkinnedMesh mesh(int node, std::string name) const {
        const Shape& shape = *tree_.nodes[node].shape;
        SkinnedMesh skin =
            shape.skin.bindings.empty() ? SkinnedMesh::rigid({}, shape.skin.mesh, {node, {}}) : shape.skin;
        skin.name = std::move(name);
        skin.mesh.positions = shape.morphed(shape.target_weights);
        for (SkinnedMesh::Binding& binding : skin.bindings) {
            const Affine& world = rest_[binding.joint];
            const Affine stretch{Mat3d::from(inverse(rotation_of(world.linear))) * world.linear, {}};
            binding = {joint_of_[binding.joint], stretch * binding.to_joint};
        }
        if (determinant(skin.bindings.front().to_joint.linear) < 0) reverse_faces(skin.mesh);
        return skin;
    }

    [[nodiscard]] Clip clip(const Animation& animation, Reporter& reporter) {
        constexpr double rounding = 0.02;
        // Without this limit, two keys that are far apart would cost gigabytes.
        constexpr double free_poses = 4e6, poses_for_key = 1000;
        const double duration = animation.end - animation.start;
        const double intervals = std::max(0.0, std::ceil(duration * sampling_rate(animation) - rounding));
        pose_count_ += (intervals + 1) * double(tree_.nodes.size());
        if (!(pose_count_ <= most_poses)) {
            throw InputError(tree_.place, fmt::format("its clips hold more than {:.0f} poses of joints by \"{}\"; "
                                                      "export fewer or shorter clips",
                                                      most_poses, animation.name));
        }
        for (const auto& [node, movement] : animation.movements)
            key_count_ += double(movement.position.times.size() + movement.rotation.times.size());
        if (pose_count_ > free_poses + poses_for_key * key_count_) {
            throw InputError(tree_.place,
                             fmt::format("\"{}\" lasts {:g} s with few keys; delete any stray key far from "
                                         "the others, or export it with the animation baked",
                                         animation.name, duration));
        }
        Clip clip{animation.name, intervals > 0 ? intervals / duration : 30, nodes_.size()};
        bool stretches = false;
        for (std::size_t frame = 0; frame <= std::size_t(intervals); ++frame) {
            const std::vector<Affine> world = tree_.world(animation, animation.start + double(frame) / clip.rate);
            append_pose(skeleton_, nodes_, world, clip.poses);
            stretches = stretches || is_stretched(nodes_, world, rest_);
        }
        if (stretches) {
            reporter.note(fmt::format("{}: \"{}\" scales joints; they move as it says, and their skin keeps its size",
                                      tree_.place.file, animation.name));
        }
        return clip;
    }

private:
    const NodeTree& tree_;
    std::vector<int> nodes_;
    std::vector<int> joint_of_;
    std::vector<Affine> rest_;
    Skeleton skeleton_;
    double pose_count_ = 0, key_count_ = 0;
};

bool is_finite(const Clip& clip) {
    return std::ranges::all_of(clip.poses, [](const Rigidf& pose) { return is_finite(pose * Vec3f{1, 1, 1}); });
}

}  // namespace

Model model_of(const NodeTree& tree, Reporter& reporter) {
    if (tree.nodes.empty()) throw InputError(tree.place, "has no joints or meshes; export it with the rig selected");
    ModelBuilder builder(tree);
    Model model{builder.skeleton()};
    SiblingNames names;
    for (int node = 0; node < int(tree.nodes.size()); ++node) {
        if (tree.nodes[node].shape)
            model.meshes.push_back(builder.mesh(node, names.claim(no_object, tree.nodes[node].name)));
    }
    for (const Animation& animation : tree.animations) model.clips.push_back(builder.clip(animation, reporter));
    if (!is_finite(Clip::at_rest(model.skeleton)) || !std::ranges::all_of(model.clips, is_finite)) {
        throw damaged(tree.place, "a joint lies beyond any number");
    }
    const std::vector<Rigidf> rest = model.skeleton.rest_pose();
    for (const SkinnedMesh& skin : model.meshes) check_finite(skin.posed(rest), skin.name, tree.place);
    return model;
}

}  // namespace welter::rigs
