#include "formats/writers/gltf_figures.h"

#include <set>

#include "formats/writers/gltf_mesh.h"
#include "formats/writers/sampling.h"

namespace welter::writers {
namespace {

std::vector<float> inverse_columns(std::span<const Affine> matrices) {
    std::vector<float> numbers;
    for (const Affine& matrix : matrices) {
        const auto [linear, position] = inverse(matrix);
        for (const Vec3d& column : {linear.x, linear.y, linear.z, position})
            numbers.insert(numbers.end(), {float(column.x), float(column.y), float(column.z), 0});
        numbers.back() = 1;
    }
    return numbers;
}

ObjectId topmost(const Scene& scene, ObjectId id) {
    while (scene.objects()[id].parent != no_object) id = scene.objects()[id].parent;
    return id;
}

}  // namespace

Showing::Showing(const Scene& scene, ObjectId id, const WriteOptions& options)
    : times(times_to_write(scene.world_sample_times(id), options)) {
    for (const double time : times) is_shown.push_back(scene.visible(id, time));
}

GltfFigures::GltfFigures(const Scene& scene, const WriteOptions& options, std::span<const int> nodes,
                         GltfDocument& document, GltfTracks& tracks)
    : scene_(scene), options_(options), nodes_(nodes), document_(document), tracks_(tracks) {
    for (ObjectId id = 0; id < std::ssize(scene.objects()); ++id) {
        if (scene.objects()[id].kind == ObjectKind::transform) transforms_.emplace(scene.objects()[id].name, id);
    }
}

bool GltfFigures::suits(const Scene& scene, const Figure& figure, const WriteOptions& options) {
    const Showing first(scene, figure.meshes.front(), options);
    return figure.outfit->armature->joints.size() <= UINT16_MAX && first.ever() &&
           std::ranges::all_of(figure.meshes, [&](ObjectId id) {
               const Showing other(scene, id, options);
               return first.always() ? other.always() : other == first;
           });
}

std::vector<int> GltfFigures::own_joints(const Figure& figure, std::span<const double> times) const {
    const Armature& armature = *figure.outfit->armature;
    if (armature.is_instanced) return {};
    std::vector<std::pair<double, std::vector<Affine>>> poses;
    for (const double time : {times.front(), times[times.size() / 2], times.back()}) {
        const Affine to_world = scene_.world(figure.root, time) * Affine::scaling(figure.scale);
        for (Affine& joint : poses.emplace_back(time, figure.pose(scene_, time)).second) joint = to_world * joint;
    }
    std::vector<int> joints;
    std::set<ObjectId> taken, tops;
    for (std::size_t i = 0; i < armature.joints.size(); ++i) {
        const auto [begin, end] = transforms_.equal_range(armature.joints[i].name);
        const auto found = std::find_if(begin, end, [&](const auto& entry) {
            return !taken.contains(entry.second) && std::ranges::all_of(poses, [&](const auto& pose) {
                return nearly_equal(pose.second[i], scene_.world(entry.second, pose.first));
            });
        });
        if (found == end) return {};
        taken.insert(found->second);
        tops.insert(topmost(scene_, found->second));
        joints.push_back(nodes_[found->second]);
    }
    // The joints of a skin must have one root.
    return tops.size() == 1 ? joints : std::vector<int>{};
}

const std::vector<int>& GltfFigures::meshes_of(const Outfit& outfit) {
    std::vector<int>& meshes = meshes_[&outfit];
    for (std::size_t i = meshes.size(); i < outfit.skins.size(); ++i) {
        GltfMesh mesh(document_, *outfit.skins[i], outfit.skin_spaces[i]);
        meshes.push_back(mesh.empty() ? -1 : mesh.finish(outfit.skins[i]->name));
    }
    return meshes;
}

bool GltfFigures::add(const Figure& figure) {
    const Armature& armature = *figure.outfit->armature;
    const Showing showing(scene_, figure.meshes.front(), options_);
    std::vector<double> own_times;
    for (const ObjectId id : figure.meshes) merge_times(own_times, scene_.world_sample_times(id));
    const std::vector<double> times = times_to_write(own_times, options_);

    bool is_exact = true;
    std::vector<int> joints = showing.always() ? own_joints(figure, times) : std::vector<int>{};
    Json skin{{"inverseBindMatrices",
               document_.add_accessor(inverse_columns(figure.outfit->bind_pose), 16, GltfDocument::Use::matrices)}};
    if (joints.empty()) {
        const bool is_top = figure.root == no_object;
        const std::string name = is_top ? "skeleton" : scene_.objects()[figure.root].name + "_skeleton";
        const int skeleton = document_.add_node(is_top ? -1 : nodes_[figure.root], name);
        tracks_.show(skeleton, showing.times, showing.is_shown, figure.scale);
        skin["name"] = name;
        skin["skeleton"] = skeleton;
        std::vector<std::vector<Trs>> tracks(armature.joints.size());
        std::vector<Affine> pose;
        for (const double time : times) {
            pose = figure.pose(scene_, time);
            const std::vector<Trs> locals = local_pose(armature, pose);
            for (std::size_t i = 0; i < locals.size(); ++i) {
                const int parent = armature.joints[i].parent;
                tracks[i].push_back(locals[i]);
                is_exact =
                    is_exact && nearly_equal(pose[i], (parent < 0 ? Affine{} : pose[parent]) * locals[i].matrix());
            }
        }
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            // Metres. A bone's length wavers by this much in the rounding of its ends.
            constexpr double rounding = 5e-6;
            const int parent = armature.joints[i].parent;
            const double size = parent < 0 ? 1 : length(pose[parent].linear.x);
            joints.push_back(document_.add_node(parent < 0 ? skeleton : joints[parent], armature.joints[i].name));
            tracks_.move(joints.back(), times, tracks[i], size > 0 ? rounding / size : 0);
        }
    }
    skin["joints"] = joints;
    const std::vector<int>& meshes = meshes_of(*figure.outfit);
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (meshes[i] < 0) continue;
        document_.set(nodes_[figure.meshes[i]], "mesh", meshes[i]);
        document_.set(nodes_[figure.meshes[i]], "skin", document_.add("skins", skin));
    }
    return is_exact;
}

}  // namespace welter::writers
