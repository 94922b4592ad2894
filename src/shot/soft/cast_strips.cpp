#include <fmt/format.h>

#include "shot/inputs/key.h"
#include "shot/soft/casting.h"
#include "solvers/soft/arm.h"
#include "solvers/soft/strip.h"

namespace welter::passes {
namespace {

/// From the first joint that is named down to the last, through any that are named between.
std::vector<ObjectId> chain_in(const Scene& scene, const Value& chain) {
    if (!chain.is_list() || chain.items().size() < 2)
        chain.reject("name its first and last joint, as in [\"Tentacle1\", \"Tentacle15\"]");
    const std::vector<ObjectId> joints = objects_of_kind(scene, ObjectKind::transform);
    std::vector<std::string> names;
    names.reserve(joints.size());
    for (const ObjectId id : joints) names.push_back(scene.objects()[id].name);
    std::vector<ObjectId> named;
    for (const Value& item : chain.items()) {
        const std::string& text = item.text();
        const auto has_path = [&](ObjectId id) {
            return scene.path(id).ends_with(text.starts_with('/') ? text : "/" + text);
        };
        const auto count = std::ranges::count_if(joints, has_path);
        if (count > 1)
            item.fail(fmt::format("{} joints are called '{}'; give more of its path, as in '{}'", count, text,
                                  scene.path(*std::ranges::find_if(joints, has_path))));
        named.push_back(count == 1 ? *std::ranges::find_if(joints, has_path)
                                   : joints[index_of_name(text, names, "joint", item)]);
    }
    std::vector<ObjectId> path{named.back()};
    while (path.back() != named.front() && path.back() != no_object)
        path.push_back(scene.objects()[path.back()].parent);
    if (path.size() < 2 || !std::ranges::all_of(named, [&](ObjectId id) { return std::ranges::count(path, id) > 0; }))
        chain.reject("name joints from root to tip, each somewhere under the one before");
    std::ranges::reverse(path);
    return path;
}

/// Each joint as a skin was bound to it, which is how its envelope will have been modelled; else as the file has it at
/// rest.
std::vector<Affine> bind_pose(const Model& rig, int bound_joint) {
    std::vector<Affine> pose;
    for (const Rigidf& joint : rig.skeleton.rest_pose()) pose.push_back(Affine::from(joint));
    for (const SkinnedMesh& skin : rig.meshes) {
        if (std::ranges::count(skin.bindings, bound_joint, &SkinnedMesh::Binding::joint) == 0) continue;
        const SkinnedMesh::Binding top = std::ranges::min(skin.bindings, {}, &SkinnedMesh::Binding::joint);
        const Affine from_skin = pose[top.joint] * top.to_joint;
        std::vector<bool> is_bound(pose.size());
        for (const auto& [joint, to_joint] : skin.bindings) {
            pose[joint] = from_skin * inverse(to_joint);
            is_bound[joint] = true;
        }
        for (std::size_t i = 0; i < pose.size(); ++i) {
            const Joint& joint = rig.skeleton.joints[i];
            if (!is_bound[i] && joint.parent >= 0) pose[i] = pose[joint.parent] * Affine::from(joint.rest);
        }
        break;
    }
    return pose;
}

/// The joints of a chain in their bind pose, with the place and the scale that they have in the shot; or none.
std::vector<Affine> rest_joints(const soft::Spine& spine, const Role& role, double time) {
    if (!role.rig) return {};
    std::vector<int> numbers;
    numbers.reserve(spine.objects.size());
    for (const ObjectId id : spine.objects) numbers.push_back(role.rig->skeleton.find(spine.scene->objects()[id].name));
    if (std::ranges::count(numbers, -1) > 0) return {};
    const std::vector<Affine> pose = bind_pose(*role.rig, numbers[numbers.size() / 2]);
    std::vector<Affine> joints = spine.joints(time);
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const Affine rest = role.inputs.at("animation").source.placement() * pose[numbers[i]];
        joints[i] = {Mat3d::from(rotation_of(rest.linear) * inverse(rotation_of(joints[i].linear))) * joints[i].linear,
                     rest.position};
    }
    return joints;
}

std::optional<soft::Spine> spine_in(const Part& part, const std::string& key, double time) {
    if (!part.scenes.contains(key)) return std::nullopt;
    const ScenePtr& scene = part.scenes.at(key);
    if (const Value* chain = part.role->table.find("chain")) return soft::Spine{scene, chain_in(*scene, *chain)};
    if (part.roster("animation", ObjectKind::curves, time).shapes.empty()) return std::nullopt;
    const NamedShape found = part.namesake(key, ObjectKind::curves, time);
    return soft::Spine{scene, {found.shape.id}, found.curve};
}

void cast_cloth(Part& part, double time) {
    if (const Value* width = part.role->table.find("width"))
        width->fail("a strip that is a mesh has its own width; remove it, or give a chain");
    part.drivers = {part.namesake("animation", ObjectKind::mesh, time).shape};
    std::optional<soft::Shape> guide;
    if (part.scenes.contains("rest_shape"))
        part.drivers.push_back(guide.emplace(part.namesake("rest_shape", ObjectKind::mesh, time).shape));
    part.make = [&part, guide, time] {
        return soft::make_strip(part.role->name, part.drivers[0], guide, part.settings, time);
    };
}

/// Gives a skin its rig's weights. A joint that hangs from the chain counts as the one that it hangs from.
void weigh(soft::Skin& skin, const soft::Spine& spine, Part& part, double time) {
    const Model& rig = *part.role->rig;
    const Mesh mesh = skin.shape.scene->mesh(skin.shape.id, time);
    const auto found = std::ranges::find_if(rig.meshes, [&](const SkinnedMesh& each) {
        return each.mesh.corners == mesh.corners && each.mesh.positions.size() == mesh.positions.size() &&
               skin.shape.object().name.starts_with(each.name);
    });
    if (found == rig.meshes.end()) return;
    std::vector<int> links;
    for (const Joint& joint : rig.skeleton.joints) {
        const auto own =
            std::ranges::find(spine.objects, joint.name, [&](ObjectId id) { return spine.scene->objects()[id].name; });
        links.push_back(own != spine.objects.end() ? int(own - spine.objects.begin())
                        : joint.parent >= 0        ? links[joint.parent]
                                                   : -1);
    }
    std::vector<std::vector<std::pair<std::uint32_t, double>>> weights(mesh.positions.size());
    for (std::size_t i = 0; i < found->influences.size(); ++i) {
        const auto [binding, weight] = found->influences[i];
        const int link = links[found->bindings[binding].joint];
        if (link >= 0 && weight > 0) weights[i / found->influence_count].emplace_back(link, weight);
    }
    skin.weights = std::make_shared<decltype(weights)>(std::move(weights));
    part.print = key_of(part.print, hash_of(std::as_bytes(std::span(found->influences))));
}

void cast_arm(Part& part, soft::Spine spine, std::optional<soft::Skin> skin, double time) {
    if (skin && part.role->rig) weigh(*skin, spine, part, time);
    spine.rest = rest_joints(spine, *part.role, time);
    const std::optional<soft::Spine> guide = spine_in(part, "rest_shape", time);
    part.drivers = {{spine.scene, spine.objects.back()}};
    if (guide) part.drivers.push_back({guide->scene, guide->objects.back()});
    if (skin) part.drivers.push_back(skin->shape);
    part.print =
        key_of(part.print, spine.curve, guide ? guide->curve : SIZE_MAX, hash_of(std::as_bytes(std::span(spine.rest))),
               skin ? hash_of(std::as_bytes(std::span(skin->faces))) : Hash{});
    part.make = [=, &part] { return soft::make_arm(part.role->name, spine, skin, guide, part.settings, time); };
}

}  // namespace

void cast_strips(std::span<Part> parts, const Beginning& beginning) {
    // Arms from one source may share a skin.
    std::map<std::string, std::pair<std::vector<Part*>, std::vector<soft::Spine>>> sources;
    for (Part& part : parts) {
        if (const std::optional<soft::Spine> spine = spine_in(part, "animation", beginning.time)) {
            auto& [arms, spines] = sources[part.value("animation").identity()];
            arms.push_back(&part);
            spines.push_back(*spine);
        } else {
            cast_cloth(part, beginning.time);
        }
    }
    for (const auto& [identity, source] : sources) {
        const auto& [arms, spines] = source;
        std::vector<soft::Shape> meshes;
        for (const NamedShape& mesh : named_shapes(spines[0].scene, ObjectKind::mesh, beginning.time))
            meshes.push_back(mesh.shape);
        const std::vector<std::optional<soft::Skin>> skins = soft::find_skins(spines, meshes, beginning.time);
        for (std::size_t i = 0; i < arms.size(); ++i) cast_arm(*arms[i], spines[i], skins[i], beginning.time);
    }
}

}  // namespace welter::passes
