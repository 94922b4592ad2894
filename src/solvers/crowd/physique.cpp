#include "solvers/crowd/physique.h"

#include "core/hash.h"
#include "solvers/crowd/ballast.h"

namespace welter {
namespace {

/// How fast a muscle of strength 1 answers. Hz.
constexpr double muscle_frequency = 8;

Rigidd scaled(Rigidd pose, double scale) {
    pose.position *= scale;
    return pose;
}

/// Adds a body to the blueprint, and returns its centre of mass in its own space, at the asset's size.
Vec3d add_body(const AssetBody& body, double scale, Blueprint& blueprint) {
    const Volume volume = volume_of(body.shapes);
    const Vec3d center = body.center_of_mass.value_or(volume.center);
    std::vector<Shape> shapes = body.shapes;
    for (Shape& shape : shapes) {
        shape.pose.position -= center;
        shape = scaled(shape, scale);
    }
    const double growth = scale * scale * scale;
    const Mat3d inertia = body.inertia ? Mat3d::diagonal(*body.inertia) : volume.inertia_per_mass * body.mass;
    blueprint.add_body(body.mass * growth, inertia * (growth * scale * scale), shapes);
    Blueprint::Body& added = blueprint.bodies.back();
    added.friction = float(body.friction);
    added.restitution = float(body.restitution);
    added.rolling_friction = float(body.rolling_friction);
    for (const std::string& group : body.groups) added.groups.push_back(hash_of(group).low);
    for (const std::string& group : body.ignored_groups) added.ignored_groups.push_back(hash_of(group).low);
    return center;
}

JointKind kind_of(const AssetConstraint& constraint) {
    constexpr std::array kinds{JointKind::hinge, JointKind::ball, JointKind::hinge, JointKind::slider, JointKind::rope};
    return kinds[std::size_t(constraint.kind)];
}

/// The bodies are in the space of the constraint's asset.
JointState joint_at_rest(const AssetConstraint& constraint, const Rigidf& parent, const Rigidf& child, double scale) {
    const Quatd along_axis = Quatd::between({1, 0, 0}, constraint.axis);
    const bool is_ball = constraint.kind == ConstraintKind::ball;
    const Vec3d middle = is_ball ? constraint.swing_center.value_or(constraint.axis) : constraint.axis;
    const bool is_slider = constraint.kind == ConstraintKind::slider;
    const std::optional<AngleRange> range =
        constraint.kind == ConstraintKind::fixed || is_slider ? AngleRange{} : constraint.limits;
    const bool is_limited = range && range->high - range->low < 2 * pi - 1e-3;
    // The solver's limits are the same either way, so the child's frame is turned to the middle of the range.
    const Quatd centring = Quatd::about({1, 0, 0}, is_limited ? -(range->low + range->high) / 2 : 0);
    const Vec3f anchor(constraint.anchor * scale);
    JointState joint{
        .parent_anchor = inverse(parent) * anchor,
        .twist_limit = is_limited ? float(range->high - range->low) / 2 : no_limit,
        .child_anchor =
            inverse(child) * (constraint.kind == ConstraintKind::rope ? Vec3f(constraint.far_anchor * scale) : anchor),
        .swing_limit = is_ball && constraint.swing ? float(*constraint.swing) : no_limit,
        .parent_frame = inverse(parent.rotation) * Quatf(Quatd::between(constraint.axis, middle) * along_axis),
        .child_frame = inverse(child.rotation) * Quatf(along_axis * centring),
        .friction = float(constraint.friction * (is_slider ? scale * scale * scale : squared(squared(scale))))};
    if (constraint.slide) joint.most_slide = float((*constraint.slide)[1] * scale);
    if (constraint.slide && is_slider) joint.least_slide = float((*constraint.slide)[0] * scale);
    return joint;
}

/// A muscle must swing the lighter side of its joint, and also hold up the heavier when the lighter is on the ground.
/// So it is sized for the geometric mean of their inertias about the joint.
Physique::Muscle muscle_at(std::size_t joint, const Physique& physique) {
    const Blueprint& blueprint = *physique.blueprint;
    const Blueprint::Link& link = blueprint.joints[joint];
    if (link.kind == JointKind::slider || link.kind == JointKind::rope) return {};
    const std::vector<Linkage::Node>& nodes = blueprint.linkage->bodies;
    const int outer = nodes[link.parent].parent_joint == int(joint) ? link.parent : link.child;
    const auto pose = [&](std::size_t body) { return body < physique.rest.size() ? physique.rest[body] : Rigidf{}; };
    const Vec3f anchor = pose(link.child) * physique.joints[joint].child_anchor;
    std::array<double, 2> sides{};
    std::vector<bool> is_outer(blueprint.bodies.size());
    for (const std::uint16_t index : blueprint.linkage->trees[nodes[outer].tree].bodies) {
        const Blueprint::Body& body = blueprint.bodies[index];
        is_outer[index] = index == outer || (nodes[index].parent >= 0 && is_outer[nodes[index].parent]);
        if (body.inverse_mass != 0)
            sides[is_outer[index] ? 1 : 0] += inertia_about(body, pose(index).position - anchor);
    }
    std::ranges::sort(sides);
    if (sides[0] == 0) sides[0] = sides[1];
    const double stiffness = squared(2 * pi * muscle_frequency) * std::sqrt(sides[0] * sides[1]);
    return {float(stiffness), float(std::sqrt(stiffness / sides[0]))};
}

}  // namespace

Physique::Physique(std::span<const Member> members) {
    const auto plan = std::make_shared<Blueprint>();
    for (const Member& member : members) add_bodies(member, *plan);
    std::vector<std::array<int, 2>> ignored;
    for (std::size_t part = 0; part < members.size(); ++part) {
        int index = int(shares[part].first_body);
        for (const AssetBody& body : members[part].asset->bodies) {
            for (const int other : body.ignored_bodies)
                ignored.push_back({index, int(shares[part].first_body) + other});
            for (const auto& [within, other] : body.ignored_in_parts) {
                if (part + within < members.size())
                    ignored.push_back({index, int(shares[part + within].first_body) + other});
            }
            ++index;
        }
    }
    // The world comes after the weights, so their places are kept.
    rest.resize(rest.size() +
                std::size_t(std::ranges::count_if(members, [](const Member& m) { return m.leader >= 0; })));
    for (std::size_t part = 0; part < members.size(); ++part) add_joints(members[part], part, *plan);
    const bool names_world = std::ranges::any_of(
        plan->joints, [&](const Blueprint::Link& link) { return std::max(link.parent, link.child) == rest.size(); });
    for (std::size_t part = 0; part < members.size(); ++part) {
        if (members[part].leader >= 0) add_weight(members, part, *plan);
    }
    if (names_world) plan->bodies.emplace_back();
    ballast_light_links(*plan, joints);
    plan->finish(rest, ignored);
    blueprint = plan;
    add_muscles(members);
}

void Physique::add_bodies(const Member& member, Blueprint& plan) {
    const Asset& asset = *member.asset;
    Share& share = shares.emplace_back(Share{rest.size(), asset.bodies.size()});
    const std::vector<Rigidd> spaces = rest_spaces(asset);
    for (std::size_t i = 0; i < asset.bodies.size(); ++i) {
        const AssetBody& body = asset.bodies[i];
        const Rigidd center{add_body(body, member.scale, plan), {}};
        rest.push_back((member.pose * scaled(spaces[i] * center, member.scale)).as<float>());
        in_joint.push_back(scaled(body.joint < 0 ? center : body.pose * center, member.scale).as<float>());
        plan.bodies.back().part = std::uint16_t(shares.size() - 1);
        share.mass += 1 / double(plan.bodies.back().inverse_mass);
    }
}

void Physique::add_joints(const Member& member, std::size_t index, Blueprint& plan) {
    shares[index].first_joint = joints.size();
    const Rigidf to_member = inverse(member.pose).as<float>();
    for (const AssetConstraint& constraint : member.asset->constraints) {
        if (index + std::size_t(std::ranges::max(constraint.parts)) >= shares.size()) continue;
        const auto body_at = [&](int side) {
            const int body = constraint.bodies[side];
            return std::uint16_t(body == world_body ? rest.size()
                                                    : shares[index + constraint.parts[side]].first_body + body);
        };
        const auto pose_at = [&](int side) {
            return body_at(side) == rest.size() ? to_member : to_member * rest[body_at(side)];
        };
        plan.joints.push_back({body_at(0), body_at(1), kind_of(constraint)});
        joints.push_back(joint_at_rest(constraint, pose_at(0), pose_at(1), member.scale));
    }
    shares[index].joint_count = joints.size() - shares[index].first_joint;
}

void Physique::add_weight(std::span<const Member> members, std::size_t rider, Blueprint& plan) {
    Share& share = shares[rider];
    const std::span<const Rigidf> poses = std::span(rest).subspan(share.first_body, share.body_count);
    const auto mass_of = [&](std::size_t i) { return 1 / double(plan.bodies[share.first_body + i].inverse_mass); };
    Vec3d center;
    for (std::size_t i = 0; i < poses.size(); ++i) center += Vec3d(poses[i].position) * (mass_of(i) / share.mass);
    Mat3d inertia = Mat3d{} * 0.0;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const Mat3d axes = Mat3d::from(Quatd(poses[i].rotation));
        const Vec3d d = Vec3d(poses[i].position) - center;
        inertia = inertia +
                  axes * inverse(plan.bodies[share.first_body + i].inverse_inertia.as<double>()) * transposed(axes) +
                  (Mat3d{} * length_squared(d) - Mat3d{d * d.x, d * d.y, d * d.z}) * mass_of(i);
    }
    const auto weight = std::uint16_t(plan.bodies.size());
    plan.add_body(share.mass, inertia, {});
    plan.bodies.back().part = std::uint16_t(rider);
    rest[weight] = {Vec3f(center), {}};

    const Member& member = members[rider];
    const auto carrier =
        std::uint16_t(shares[member.leader].first_body + Rig(*members[member.leader].asset).owners[member.joint]);
    share.weight_joint = int(joints.size());
    plan.joints.push_back({carrier, weight, JointKind::hinge});
    joints.push_back(joint_at_rest({.anchor = Vec3d(rest[carrier].position)}, rest[carrier], rest[weight], 1));
}

/// A part's muscles are sized for that part alone, and none reaches from one part to another.
void Physique::add_muscles(std::span<const Member> members) {
    if (members.size() == 1) {
        for (std::size_t i = 0; i < joints.size(); ++i) muscles.push_back(muscle_at(i, *this));
        return;
    }
    for (const Member& member : members) {
        const std::vector<Muscle> own = Physique(*member.asset, member.scale).muscles;
        auto next = own.begin();
        for (const AssetConstraint& constraint : member.asset->constraints)
            muscles.push_back(constraint.reaches_into_part() ? Muscle{} : *next++);
    }
}

std::vector<Physique::Member> members_of(const AgentSettings& agent) {
    std::vector<Physique::Member> members{{agent.asset.get(), {}, agent.scale}};
    for (const AgentSettings& part : agent.parts) {
        members.push_back({part.asset.get(),
                           {part.position * agent.scale, part.mount.rotation},
                           agent.scale * part.scale,
                           part.mount.leader,
                           part.mount.joint});
    }
    return members;
}

Assembly Physique::assemble(std::string_view name, const Rigidd& placement) const {
    Assembly assembly{.key = hash_of(name).low | 1,
                      .blueprint = blueprint,
                      .linkage = blueprint->linkage,
                      .joints = joints,
                      .travels = std::vector<Vec3f>(shares.size())};
    for (const Rigidf& pose : rest) {
        const Rigidd placed = placement * pose.as<double>();
        assembly.bodies.push_back({.position = placed.position, .rotation = normalized(Quatf(placed.rotation))});
    }
    if (blueprint->bodies.size() > rest.size()) {
        assembly.bodies.push_back(
            {.position = placement.position, .rotation = Quatf(placement.rotation), .is_driven = 1});
    }
    return assembly;
}

}  // namespace welter
