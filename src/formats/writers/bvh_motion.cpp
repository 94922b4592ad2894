#include "formats/writers/bvh_motion.h"

#include <fmt/format.h>

#include <functional>

#include "core/text.h"
#include "formats/rigs/node_tree.h"
#include "scene/armature.h"
#include "scene/memory_scene.h"

namespace welter::writers {
namespace {

constexpr double most_written_poses = 2e7;

Rigidd unscaled(const Affine& matrix) { return {matrix.position, rotation_of(matrix.linear)}; }

/// Some joints, with parents that count among themselves, and their matrices in the world at any time.
struct JointGroup {
    std::vector<MovingJoint> joints;
    std::function<std::vector<Affine>(double)> world;
};

Vec3d offset_from(const Affine& parent, const Affine& joint) { return inverse(unscaled(parent)) * joint.position; }

ObjectId agent_of(const Scene& scene, const Figure& figure) {
    ObjectId id = figure.root;
    for (int i = 0; i < figure.outfit->armature->part_depth && id != no_object; ++i) id = scene.objects()[id].parent;
    return id;
}

/// One for each skeleton. Throws unless all are of one agent.
std::vector<Figure> figures_of_one(const Scene& scene, double time, const Place& place) {
    std::vector<Figure> figures;
    std::set<std::pair<const Armature*, ObjectId>> skeletons, agents;
    std::vector<std::string> paths;
    for (Figure& figure : figures_of(scene, time)) {
        const Armature* armature = figure.outfit->armature;
        const bool is_agent = armature->is_instanced;
        if (!skeletons.emplace(armature, is_agent ? figure.root : no_object).second) continue;
        const ObjectId agent = agent_of(scene, figure);
        if (agents.emplace(is_agent ? nullptr : armature, agent).second)
            paths.push_back(scene.path(is_agent ? agent : figure.meshes.front()));
        figures.push_back(std::move(figure));
    }
    if (paths.size() > 1) {
        throw InputError(place,
                         fmt::format("a BVH file holds one agent, and there are {} ({}); pick one, as in `welter "
                                     "export SHOT --objects '{}'`, or write .glb",
                                     paths.size(), listed(paths, 4), paths.front()));
    }
    return figures;
}

JointGroup group_of(const Scene& scene, const Figure& figure, const std::string& prefix, double time) {
    const std::vector<Armature::Bone>& bones = figure.outfit->armature->joints;
    const auto world = [&scene, figure](double at) {
        const Affine to_world = scene.world(figure.root, at) * Affine::scaling(figure.scale);
        std::vector<Affine> pose = figure.pose(scene, at);
        for (Affine& joint : pose) joint = to_world * joint;
        return pose;
    };
    const double size = std::cbrt(std::abs(determinant(scene.world(figure.root, time).linear))) * figure.scale;
    JointGroup group{{}, world};
    for (const auto& [name, parent, rest, original] : bones) {
        if (original >= 0) break;
        group.joints.push_back(
            {prefix + name, parent, parent < 0 ? Vec3d{} : offset_from(bones[parent].rest, rest) * size});
    }
    return group;
}

JointGroup group_of_transforms(const Scene& scene, double time) {
    JointGroup group;
    std::vector<ObjectId> ids;
    std::vector<int> joint_of;
    for (const Object& object : scene.objects()) {
        const int parent = object.parent == no_object ? -1 : joint_of[object.parent];
        const auto id = ObjectId(joint_of.size());
        joint_of.push_back(object.kind == ObjectKind::transform ? int(ids.size()) : parent);
        if (object.kind != ObjectKind::transform) continue;
        const Vec3d offset = parent < 0 ? Vec3d{} : offset_from(scene.world(ids[parent], time), scene.world(id, time));
        group.joints.push_back({object.name, parent, offset});
        ids.push_back(id);
    }
    group.world = [&scene, ids](double at) {
        std::vector<Affine> pose(ids.size());
        for (std::size_t i = 0; i < ids.size(); ++i) pose[i] = scene.world(ids[i], at);
        return pose;
    };
    return group;
}

/// The joints of a part start with its path from the outermost part that is written.
std::vector<JointGroup> groups_of(const Scene& scene, double time, const Place& place) {
    const std::vector<Figure> figures = figures_of_one(scene, time, place);
    if (figures.empty()) return {group_of_transforms(scene, time)};
    std::string top = scene.path(figures.front().root) + "/";
    for (const Figure& figure : figures) {
        while (!(scene.path(figure.root) + "/").starts_with(top)) top.resize(top.rfind('/', top.size() - 2) + 1);
    }
    std::vector<JointGroup> groups;
    groups.reserve(figures.size());
    for (const Figure& figure : figures)
        groups.push_back(group_of(scene, figure, (scene.path(figure.root) + "/").substr(top.size()), time));
    return groups;
}

/// Makes each one word, and unlike the others. Those that are words already come first, so none loses its name.
SiblingNames mend_names(std::span<MovingJoint> joints) {
    const auto parts_words = [](unsigned char c) { return c <= ' ' || c == '{' || c == '}'; };
    SiblingNames names;
    for (const bool is_word : {true, false}) {
        for (MovingJoint& joint : joints) {
            if (std::ranges::none_of(joint.name, parts_words) != is_word) continue;
            std::ranges::replace_if(joint.name, parts_words, '_');
            joint.name = names.claim(no_object, joint.name);
        }
    }
    return names;
}

void check_size(const std::vector<MovingJoint>& joints, std::size_t frames, const Place& place) {
    if (joints.empty()) throw InputError(place, "there are no joints or transforms to write; use a format for meshes");
    if (double(joints.size()) * double(frames) > most_written_poses) {
        throw InputError(place, fmt::format("{} joints in {} frames are more than {:.0f} poses; choose fewer --frames",
                                            joints.size(), frames, most_written_poses));
    }
    std::vector<int> depths;
    for (const MovingJoint& joint : joints) {
        depths.push_back(joint.parent < 0 ? 0 : depths[joint.parent] + 1);
        if (depths.back() >= rigs::deepest_nesting)
            throw InputError(place, fmt::format("joints nest {} deep; shorten the chain", rigs::deepest_nesting));
    }
}

}  // namespace

std::vector<MovingJoint> moving_joints(const Scene& scene, std::span<const double> times, const Place& place,
                                       Reporter& reporter) {
    const std::vector<JointGroup> groups = groups_of(scene, times.front(), place);
    std::ptrdiff_t roots = 0;
    for (const JointGroup& group : groups) roots += std::ranges::count(group.joints, -1, &MovingJoint::parent);
    const int above = roots > 1 ? 0 : -1;
    std::vector<MovingJoint> joints(above + 1);
    for (const JointGroup& group : groups) {
        const auto first = int(joints.size());
        for (const MovingJoint& joint : group.joints)
            joints.push_back({joint.name, joint.parent < 0 ? above : first + joint.parent, joint.offset});
    }
    SiblingNames names = mend_names(std::span(joints).subspan(above + 1));
    if (above == 0) joints.front().name = names.claim(no_object, "reference");
    check_size(joints, times.size(), place);

    const std::string task = "writing " + std::filesystem::path(place.file).filename().string();
    for (const double time : times) {
        std::vector<Rigidd> world(above + 1);
        for (const JointGroup& group : groups) {
            const std::vector<Affine> pose = group.world(time);
            for (std::size_t i = 0; i < group.joints.size(); ++i) world.push_back(unscaled(pose[i]));
        }
        for (std::size_t i = 0; i < joints.size(); ++i)
            joints[i].poses.push_back(i == 0 ? world[i] : inverse(world[joints[i].parent]) * world[i]);
        reporter.progress(task, std::ssize(joints.front().poses), std::ssize(times));
    }
    return joints;
}

}  // namespace welter::writers
