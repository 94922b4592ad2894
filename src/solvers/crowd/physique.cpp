#include "solvers/crowd/physique.h"

#include "core/hash.h"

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
        shape.pose.position = (shape.pose.position - center) * scale;
        shape.radius *= scale;
        shape.length *= scale;
        shape.size *= scale;
    }
    const double growth = scale * scale * scale;
    const Mat3d inertia = body.inertia ? Mat3d::diagonal(*body.inertia) : volume.inertia_per_mass * body.mass;
    blueprint.add_body(body.mass * growth, inertia * (growth * scale * scale), shapes);
    blueprint.bodies.back().friction = float(body.friction);
    blueprint.bodies.back().restitution = float(body.restitution);
    return center;
}

JointState joint_at_rest(const AssetConstraint& constraint, const Rigidf& parent, const Rigidf& child, double scale) {
    const Quatd along_axis = Quatd::between({1, 0, 0}, constraint.axis);
    const bool is_ball = constraint.kind == ConstraintKind::ball;
    const Vec3d middle = is_ball ? constraint.swing_center.value_or(constraint.axis) : constraint.axis;
    const std::optional<AngleRange> range = constraint.kind == ConstraintKind::fixed ? AngleRange{} : constraint.limits;
    const bool is_limited = range && range->high - range->low < 2 * pi - 1e-3;
    // The solver's limits are the same either way, so the child's frame is turned to the middle of the range.
    const Quatd centring = Quatd::about({1, 0, 0}, is_limited ? -(range->low + range->high) / 2 : 0);
    const Vec3f anchor(constraint.anchor * scale);
    return {.parent_anchor = inverse(parent) * anchor,
            .twist_limit = is_limited ? float(range->high - range->low) / 2 : no_limit,
            .child_anchor = inverse(child) * anchor,
            .swing_limit = is_ball && constraint.swing ? float(*constraint.swing) : no_limit,
            .parent_frame = inverse(parent.rotation) * Quatf(Quatd::between(constraint.axis, middle) * along_axis),
            .child_frame = inverse(child.rotation) * Quatf(along_axis * centring),
            .friction = float(constraint.friction * squared(squared(scale)))};
}

/// A muscle must swing the lighter side of its joint, and also hold up the heavier when the lighter is on the ground.
/// So it is sized for the geometric mean of their inertias about the joint.
Physique::Muscle muscle_at(std::size_t joint, const Physique& physique) {
    const Blueprint& blueprint = *physique.blueprint;
    const Blueprint::Link& link = blueprint.joints[joint];
    const int outer = blueprint.bodies[link.parent].parent_joint == int(joint) ? link.parent : link.child;
    const auto pose = [&](std::size_t body) { return body < physique.rest.size() ? physique.rest[body] : Rigidf{}; };
    const Vec3f anchor = pose(link.child) * physique.joints[joint].child_anchor;
    std::array<double, 2> sides{};
    std::vector<bool> is_outer(blueprint.bodies.size());
    for (const std::uint16_t index : blueprint.outward_order) {
        const Blueprint::Body& body = blueprint.bodies[index];
        is_outer[index] = index == outer || (body.parent >= 0 && is_outer[body.parent]);
        if (body.inverse_mass == 0) continue;
        const Mat3d own = inverse(body.inverse_inertia.as<double>());
        sides[is_outer[index] ? 1 : 0] +=
            (own.x.x + own.y.y + own.z.z) / 3 + length_squared(pose(index).position - anchor) / body.inverse_mass;
    }
    std::ranges::sort(sides);
    if (sides[0] == 0) sides[0] = sides[1];
    const double stiffness = squared(2 * pi * muscle_frequency) * std::sqrt(sides[0] * sides[1]);
    return {float(stiffness), float(std::sqrt(stiffness / sides[0]))};
}

}  // namespace

std::vector<Rigidd> rest_spaces(const Asset& asset) {
    const std::vector<Rigidf> joints = asset.model ? asset.model->skeleton.rest_pose() : std::vector<Rigidf>{};
    std::vector<Rigidd> spaces;
    spaces.reserve(asset.bodies.size());
    for (const AssetBody& body : asset.bodies) {
        spaces.push_back(body.joint < 0 ? body.pose : joints[body.joint].as<double>() * body.pose);
    }
    return spaces;
}

Physique::Physique(const Asset& asset, double size) : scale(size) {
    const auto plan = std::make_shared<Blueprint>();
    const std::vector<Rigidd> spaces = rest_spaces(asset);
    std::vector<std::array<int, 2>> ignored;
    for (std::size_t i = 0; i < asset.bodies.size(); ++i) {
        const AssetBody& body = asset.bodies[i];
        const Rigidd center{add_body(body, scale, *plan), {}};
        rest.push_back(scaled(spaces[i] * center, scale).as<float>());
        in_joint.push_back(scaled(body.joint < 0 ? center : body.pose * center, scale).as<float>());
        for (const int other : body.ignored_bodies) ignored.push_back({int(i), other});
    }
    for (const AssetConstraint& constraint : asset.constraints) {
        const auto index = [&](int body) { return std::uint16_t(body == world_body ? rest.size() : body); };
        const auto pose = [&](int body) { return body == world_body ? Rigidf{} : rest[body]; };
        const auto [parent, child] = constraint.bodies;
        if (parent == world_body || child == world_body) plan->bodies.resize(rest.size() + 1);
        plan->joints.push_back({index(parent), index(child), constraint.kind != ConstraintKind::ball});
        joints.push_back(joint_at_rest(constraint, pose(parent), pose(child), scale));
    }
    plan->finish(rest, ignored);
    blueprint = plan;
    for (std::size_t i = 0; i < joints.size(); ++i) muscles.push_back(muscle_at(i, *this));
}

Assembly Physique::assemble(std::string_view name, const Rigidd& placement) const {
    Assembly assembly{.key = hash_of(name).low | 1, .blueprint = blueprint, .joints = joints};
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
