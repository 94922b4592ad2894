#include "solvers/crowd/detachment.h"

#include <map>

#include "core/disjoint_sets.h"
#include "scene/puppet.h"
#include "solvers/crowd/rig.h"

namespace welter {
namespace {

std::vector<bool> joints_below(const Skeleton& skeleton, int joint) {
    std::vector<bool> is_below(skeleton.joints.size());
    for (int i = joint; i < std::ssize(is_below); ++i)
        is_below[i] = i == joint || (skeleton.joints[i].parent >= 0 && is_below[skeleton.joints[i].parent]);
    return is_below;
}

/// The hull of the skin that mostly follows a body's joints, in `space`; nothing if there is too little.
std::optional<Shape> skin_hull(const Model& model, std::span<const std::int32_t> owners, int body,
                               const Rigidd& space) {
    constexpr int most_corners = 24;
    const std::vector<Rigidf> rest = model.skeleton.rest_pose();
    std::vector<Vec3f> points;
    for (const SkinnedMesh& skin : model.meshes) {
        auto influence = skin.influences.begin();
        for (const Vec3f& point : skin.posed(rest)) {
            float share = 0;
            for (int k = 0; k < skin.influence_count; ++k, ++influence)
                share += owners[skin.bindings[influence->binding].joint] == body ? influence->weight : 0;
            if (share >= 0.4F) points.emplace_back(inverse(space) * Vec3d(point));
        }
    }
    if (points.size() < 4) return std::nullopt;
    return Shape{.kind = ShapeKind::hull,
                 .mesh = std::make_shared<Polyhedron>(convex_hull(points, most_corners), false)};
}

/// A capsule from a joint to the farthest that its body carries.
Shape along_bones(const AssetBody& body, std::span<const Rigidf> rest, double host_volume) {
    Vec3d reach;
    for (const int joint : body.carried_joints) {
        const Vec3d place(inverse(rest[body.joint]) * rest[joint].position);
        if (length(place) > length(reach)) reach = place;
    }
    // As thick as a tenth of its host would make it.
    const double radius = std::sqrt(0.1 * host_volume / (pi * std::max(length(reach), 0.1)));
    return {ShapeKind::capsule, {reach / 2, Quatd::between({0, 1, 0}, normalized(reach))}, radius, length(reach)};
}

Detachment::Split plan_split(const Asset& asset, Rig rig, int joint) {
    const int host = rig.owners[joint], spare = int(asset.bodies.size());
    const AssetBody& whole = asset.bodies[host];
    give_joints(rig.skeleton, joint, spare, rig.owners);
    Detachment::Split split{host, whole, 0, whole.shapes};
    AssetBody& body = split.body = {.name = rig.skeleton.joints[joint].name,
                                    .joint = joint,
                                    .friction = whole.friction,
                                    .restitution = whole.restitution,
                                    .groups = whole.groups,
                                    .ignored_groups = whole.ignored_groups};
    for (int i = joint + 1; i < std::ssize(asset.model->skeleton.joints); ++i) {
        if (rig.owners[i] == spare) body.carried_joints.push_back(i);
    }
    const std::vector<Rigidf> rest = rig.skeleton.rest_pose();
    const double whole_volume = volume_of(whole.shapes).size;
    const std::optional<Shape> gone = skin_hull(*asset.model, rig.owners, spare, rest[joint].as<double>());
    const std::optional<Shape> left = skin_hull(*asset.model, rig.owners, host, rest_spaces(asset)[host]);
    body.shapes = {gone ? *gone : along_bones(body, rest, whole_volume)};
    const double volume = volume_of(body.shapes).size;
    const double share =
        std::clamp(volume / (gone && left ? volume + volume_of({&*left, 1}).size : whole_volume), 0.03, 0.8);
    // The host's shapes would go on colliding where much of it is missing.
    if (gone && left && share > 0.15) split.host_shapes = {*left};
    body.mass = whole.mass * share;
    split.host_mass = whole.mass - body.mass;
    return split;
}

Asset with_splits(Asset asset, std::span<const Detachment> detachments) {
    for (const Detachment& detachment : detachments) {
        if (detachment.split) asset = with_split(std::move(asset), *detachment.split);
    }
    return asset;
}

}  // namespace

Detachment plan_detachment(const Asset& whole, std::span<const Detachment> earlier, int joint, double frame) {
    if (joint == Detachment::whole) return {frame};
    const Asset asset = with_splits(whole, earlier);
    const Rig rig(asset);
    Detachment detachment{frame, joint, rig.skeleton.joints[joint].name};
    const bool takes_owner = joints_below(rig.skeleton, joint)[rig.driven_joints[rig.owners[joint]]];
    if (!takes_owner) detachment.split = plan_split(asset, rig, joint);
    if (takes_owner && std::ranges::count(bodies_below(asset, joint), false) == 0) detachment.joint = Detachment::whole;
    return detachment;
}

Asset with_split(Asset asset, const Detachment::Split& split) {
    const Rig rig(asset);
    const std::vector<bool> is_below = joints_below(rig.skeleton, split.body.joint);
    AssetBody& host = asset.bodies[split.host];
    host.center_of_mass = host.center_of_mass.value_or(volume_of(host.shapes).center);
    if (host.inertia) *host.inertia *= split.host_mass / host.mass;
    host.mass = split.host_mass;
    host.shapes = split.host_shapes;
    std::erase_if(host.carried_joints, [&](int joint) {
        return joint == split.body.joint || std::ranges::count(split.body.carried_joints, joint) > 0;
    });
    for (AssetConstraint& constraint : asset.constraints) {
        for (int side = 0; side < 2 && constraint.binds_own_bodies(); ++side) {
            if (constraint.bodies[side] == split.host && is_below[rig.driven_joints[constraint.bodies[1 - side]]]) {
                constraint.bodies[side] = int(asset.bodies.size());
                break;
            }
        }
    }
    asset.bodies.push_back(split.body);
    return asset;
}

std::vector<bool> bodies_below(const Asset& asset, int joint) {
    const Rig rig(asset);
    const std::vector<bool> is_joint_below = joints_below(rig.skeleton, joint);
    std::vector<bool> is_below;
    is_below.reserve(rig.driven_joints.size());
    for (const std::int32_t driven : rig.driven_joints) is_below.push_back(is_joint_below[driven]);

    // Without them the rest fall into groups. The heaviest stays, like any that the world holds.
    DisjointSets groups;
    groups.reset(is_below.size());
    for (const AssetConstraint& constraint : asset.constraints) {
        const auto [a, b] = constraint.bodies;
        if (constraint.binds_own_bodies() && !is_below[a] && !is_below[b]) groups.join(a, b);
    }
    std::vector<double> masses(is_below.size());
    std::vector<bool> hangs(is_below.size());
    for (std::size_t i = 0; i < is_below.size(); ++i) masses[groups.find(i)] += is_below[i] ? 0 : asset.bodies[i].mass;
    for (const AssetConstraint& constraint : asset.constraints) {
        const auto [a, b] = constraint.bodies;
        if (constraint.binds_own_bodies() && is_below[a] != is_below[b]) hangs[groups.find(is_below[a] ? b : a)] = true;
        if (!constraint.reaches_into_part() && std::min(a, b) == world_body && !is_below[std::max(a, b)])
            masses[groups.find(std::max(a, b))] = infinity;
    }
    // So does any that the joint itself hangs from, as a piece that has been split off does with no constraint.
    for (int above = rig.skeleton.joints[joint].parent; above >= 0; above = rig.skeleton.joints[above].parent) {
        if (rig.driven_joints[rig.owners[above]] == above) hangs[groups.find(rig.owners[above])] = false;
    }
    const double heaviest = std::ranges::max(masses);
    for (std::size_t i = 0; i < is_below.size(); ++i)
        is_below[i] = is_below[i] || (hangs[groups.find(i)] && masses[groups.find(i)] < heaviest);
    return is_below;
}

std::vector<int> parting_regions(const Asset& asset, std::span<const Detachment> detachments,
                                 std::span<const int> cued) {
    const Asset last = with_splits(asset, detachments);
    // Each body is known by the side that it takes at every parting.
    std::vector<std::vector<std::uint32_t>> sides(last.bodies.size());
    for (const Detachment& detachment : detachments) {
        if (detachment.joint == Detachment::whole) continue;
        const std::vector<bool> is_below = bodies_below(last, detachment.joint);
        for (std::size_t i = 0; i < sides.size(); ++i) sides[i].push_back(std::uint32_t(is_below[i]));
    }
    if (std::ranges::any_of(cued, [&](int index) { return last.constraints[index].binds_own_bodies(); })) {
        DisjointSets held;
        held.reset(sides.size());
        for (int i = 0; i < std::ssize(last.constraints); ++i) {
            const AssetConstraint& constraint = last.constraints[i];
            if (constraint.binds_own_bodies() && std::ranges::count(cued, i) == 0)
                held.join(constraint.bodies[0], constraint.bodies[1]);
        }
        for (std::size_t i = 0; i < sides.size(); ++i) sides[i].push_back(held.find(i));
    }
    std::map<std::vector<std::uint32_t>, int> numbers;
    std::vector<int> regions;
    for (const std::int32_t owner : Rig(last).owners)
        regions.push_back(numbers.try_emplace(sides[owner], numbers.size()).first->second);
    return numbers.size() > 1 ? regions : std::vector<int>{};
}

}  // namespace welter
