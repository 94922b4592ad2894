#include "formats/rigid_model.h"

#include "core/time.h"
#include "scene/memory_scene.h"

namespace welter {
namespace {

Rigidd rigid_part(const Affine& matrix) { return {matrix.position, rotation_of(matrix.linear)}; }

/// Appends each joint in its parent's space. `sources` has the object of each.
void add_pose(const Scene& scene, const Skeleton& skeleton, const std::vector<ObjectId>& sources, double time,
              std::vector<Rigidf>& poses) {
    std::vector<Rigidd> in_world;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        in_world.push_back(rigid_part(scene.world(sources[i], time)));
        const int parent = skeleton.joints[i].parent;
        poses.push_back((parent < 0 ? in_world[i] : inverse(in_world[parent]) * in_world[i]).as<float>());
    }
}

/// Evenly spaced, and as fine as the closest of `times` unless that makes many times as many.
Clip clip_of(const Scene& scene, const Skeleton& skeleton, const std::vector<ObjectId>& sources,
             const std::vector<double>& times) {
    const double duration = times.back() - times.front();
    double closest = duration;
    for (std::size_t i = 1; i < times.size(); ++i) closest = std::min(closest, times[i] - times[i - 1]);
    const auto steps = int(std::min(std::round(duration / closest), 8.0 * double(times.size())));
    Clip clip{.rate = steps / duration, .joint_count = sources.size()};
    for (int i = 0; i <= steps; ++i) add_pose(scene, skeleton, sources, times.front() + i / clip.rate, clip.poses);
    return clip;
}

}  // namespace

Model rigid_model(const Scene& scene, const std::string& clip_name) {
    const std::vector<double> all_times = scene.all_sample_times();
    const double start = all_times.empty() ? 0 : all_times.front();
    Model model;
    std::vector<int> joint_of;
    std::vector<ObjectId> sources;
    std::vector<double> moving;
    SiblingNames joint_names, mesh_names;
    for (const Object& object : scene.objects()) {
        const auto id = ObjectId(joint_of.size());
        int joint = object.parent == no_object ? -1 : joint_of[object.parent];
        if (object.kind == ObjectKind::transform || (object.kind == ObjectKind::mesh && joint < 0)) {
            model.skeleton.joints.push_back({joint_names.claim(no_object, object.name), joint});
            joint = int(sources.size());
            sources.push_back(id);
            if (scene.moves(id)) merge_times(moving, scene.sample_times(id));
        }
        joint_of.push_back(joint);
        if (object.kind != ObjectKind::mesh || !scene.visible(id, start)) continue;
        Mesh mesh = scene.mesh(id, start);
        mesh.velocities = {};
        const Affine world = scene.world(id, start);
        const Affine to_joint = Affine::from(inverse(rigid_part(world))) * world;
        model.meshes.push_back(
            SkinnedMesh::rigid(mesh_names.claim(no_object, object.name), std::move(mesh), {joint, to_joint}));
    }
    std::vector<Rigidf> rest;
    add_pose(scene, model.skeleton, sources, start, rest);
    for (std::size_t i = 0; i < rest.size(); ++i) model.skeleton.joints[i].rest = rest[i];
    if (moving.size() > 1) {
        model.clips.push_back(clip_of(scene, model.skeleton, sources, moving));
        model.clips.back().name = clip_name;
    }
    return model;
}

}  // namespace welter
