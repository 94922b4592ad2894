#pragma once

#include <fmt/format.h>

#include "solvers/crowd/settings.h"
#include "support/grounds.h"

/// Assets and crowds that tests and benchmarks share.
namespace welter::testing {

/// The default gravity. m/s².
inline constexpr double g = 9.81;

inline Shape box_shape(const Vec3d& size) { return {.kind = ShapeKind::box, .size = size}; }
inline Shape sphere_shape(double radius) { return {.kind = ShapeKind::sphere, .radius = radius}; }
inline Shape capsule_shape(double radius, double length) {
    return {.kind = ShapeKind::capsule, .radius = radius, .length = length};
}

/// One body on the asset's origin.
inline std::shared_ptr<Asset> lone_body(const Shape& shape, double mass = 10, const Quatd& rotation = {}) {
    const auto asset = std::make_shared<Asset>();
    asset->bodies.push_back({.name = "body", .pose = {{}, rotation}, .shapes = {shape}, .mass = mass});
    return asset;
}

/// A person of 1.8 m and 74 kg in 12 capsules, standing on the origin with arms down and then turned by `turn`.
/// Each body has a joint of the model at its socket, with no rotation at rest.
inline std::shared_ptr<Asset> ragdoll(const Quatd& turn = {}) {
    const auto asset = std::make_shared<Asset>();
    const auto model = std::make_shared<Model>();
    std::vector<Vec3d> sockets;
    const auto add = [&](const std::string& name, int parent, Vec3d socket, Vec3d from, Vec3d to, double radius,
                         double mass) {
        sockets.push_back(socket = turn * socket);
        model->skeleton.joints.push_back({name, parent, {Vec3f(parent < 0 ? socket : socket - sockets[parent]), {}}});
        Shape shape = capsule_shape(radius, length(to - from));
        shape.pose = {turn * (from + to) / 2 - socket, Quatd::between({0, 1, 0}, turn * normalized(to - from))};
        const int index = int(asset->bodies.size());
        asset->bodies.push_back({.name = name, .joint = index, .shapes = {shape}, .mass = mass});
        if (parent >= 0) asset->constraints.push_back({.name = name, .bodies = {parent, index}, .anchor = socket});
        return index;
    };
    const auto limit = [&](ConstraintKind kind, Vec3d axis, double low, double high, double swing, double friction) {
        AssetConstraint& joint = asset->constraints.back();
        joint.kind = kind;
        joint.axis = turn * axis;
        joint.limits = {to_radians(low), to_radians(high)};
        if (kind == ConstraintKind::ball) joint.swing = to_radians(swing);
        joint.friction = friction;
    };
    const int pelvis = add("pelvis", -1, {0, 0.98, 0}, {-0.06, 0.98, 0}, {0.06, 0.98, 0}, 0.11, 11);
    const int belly = add("belly", pelvis, {0, 1.07, 0}, {-0.04, 1.17, 0}, {0.04, 1.17, 0}, 0.11, 9);
    limit(ConstraintKind::ball, {0, 1, 0}, -20, 20, 25, 8);
    const int chest = add("chest", belly, {0, 1.27, 0}, {-0.06, 1.39, 0}, {0.06, 1.39, 0}, 0.115, 15);
    limit(ConstraintKind::ball, {0, 1, 0}, -20, 20, 25, 8);
    add("head", chest, {0, 1.54, 0}, {0, 1.64, 0}, {0, 1.7, 0}, 0.1, 5);
    limit(ConstraintKind::ball, {0, 1, 0}, -55, 55, 40, 1.5);
    for (const double x : {1.0, -1.0}) {
        const std::string side = x > 0 ? "left_" : "right_";
        const int arm =
            add(side + "arm", chest, {0.23 * x, 1.45, 0}, {0.23 * x, 1.42, 0}, {0.23 * x, 1.19, 0}, 0.05, 2.4);
        limit(ConstraintKind::ball, {0, -1, 0}, -60, 60, 110, 0.6);
        add(side + "forearm", arm, {0.23 * x, 1.15, 0}, {0.23 * x, 1.11, 0}, {0.23 * x, 0.8, 0}, 0.042, 1.8);
        limit(ConstraintKind::hinge, {-1, 0, 0}, 0, 140, 0, 0.3);
        const int thigh =
            add(side + "thigh", pelvis, {0.1 * x, 0.92, 0}, {0.1 * x, 0.85, 0}, {0.1 * x, 0.55, 0}, 0.075, 8);
        limit(ConstraintKind::ball, {0, -1, 0}, -35, 35, 70, 2.5);
        add(side + "shin", thigh, {0.1 * x, 0.5, 0}, {0.1 * x, 0.45, 0}, {0.1 * x, 0.055, 0}, 0.055, 4.8);
        limit(ConstraintKind::hinge, {1, 0, 0}, 0, 140, 0, 0.8);
    }
    for (const char* shin : {"left_shin", "right_shin"}) {
        model->skeleton.joints.push_back({"sole", model->skeleton.find(shin), {Vec3f(turn * Vec3d{0, -0.48, 0}), {}}});
    }
    asset->model = model;
    return asset;
}

/// A march for `ragdoll()` along +Z, with a pace each half second.
inline std::shared_ptr<const Motion> march(const Asset& asset, double speed = 1.4) {
    const Skeleton& skeleton = asset.model->skeleton;
    Clip clip{.name = "march", .rate = 30, .joint_count = skeleton.joints.size()};
    for (int frame = 0; frame <= 30; ++frame) {
        std::vector<Rigidf> pose = Clip::at_rest(skeleton).poses;
        const auto bend = [&](const std::string& joint, double radians) {
            pose[skeleton.find(joint)].rotation = Quatf::about({1, 0, 0}, radians);
        };
        for (const double x : {1.0, -1.0}) {
            const std::string side = x > 0 ? "left_" : "right_";
            const double swing = x * trig::sin(2 * pi * frame / 30), lift = x * trig::cos(2 * pi * frame / 30);
            bend(side + "thigh", -0.3 * swing);
            bend(side + "shin", 0.8 * squared(std::max(lift, 0.0)));
            bend(side + "arm", 0.4 * swing);
            pose[0].position.y = 0.98F - 0.865F * float(1 - trig::cos(0.3 * swing));
        }
        pose[0].position.z = float(speed * frame / 30);
        clip.poses.insert(clip.poses.end(), pose.begin(), pose.end());
    }
    return std::make_shared<const Motion>(*asset.model, clip, MotionSettings{});
}

/// Starts at frame 0, at 24 frames a second.
inline CrowdSettings crowd_of(std::vector<AgentSettings> agents, std::vector<ColliderSource> colliders) {
    return {.first_frame = 0, .placed_frame = 0, .agents = std::move(agents), .colliders = std::move(colliders)};
}

/// Ragdolls 3 m apart, shoved off their feet a little above rolling hills.
inline CrowdSettings scattered_crowd(int count) {
    const int side = int(std::ceil(std::sqrt(count)));
    const std::shared_ptr<const Asset> asset = ragdoll();
    Dice dice(1);
    std::vector<AgentSettings> agents;
    for (int i = 0; i < count; ++i) {
        const int row = i / side, column = i % side;
        const double x = 3 * (column - side / 2.0), z = 3 * (row - side / 2.0);
        agents.push_back({.name = fmt::format("agent_{}", i),
                          .asset = asset,
                          .position = {x, hill_height(x, z) + dice.between(0.2, 1.2), z},
                          .heading = dice.between(0, 2 * pi),
                          .velocity = dice.within(2)});
    }
    return crowd_of(std::move(agents), {still_ground(terrain(3 * side + 20, 1, hill_height))});
}

/// Heaps of up to 1,800 ragdolls, each dropped lying down in six layers into a hollow of its own.
inline CrowdSettings piled_crowd(int count) {
    constexpr int heap = 1800, layers = 6;
    constexpr double pitch = 48;
    const int heaps_across = int(std::ceil(std::sqrt(double(count) / heap)));
    const int columns = int(std::ceil(std::sqrt(std::min(count, heap) / (3.0 * layers)))), rows = 3 * columns;
    const auto height = [&](double x, double z) {
        const auto from_middle = [&](double a) { return std::remainder(a + pitch * (heaps_across - 1) / 2, pitch); };
        return 0.008 * (squared(from_middle(x)) + squared(from_middle(z))) +
               0.1 * trig::sin(x * 0.9) * trig::sin(z * 1.1);
    };
    const std::shared_ptr<const Asset> asset =
        ragdoll(Quatd::about({0, 0, 1}, -pi / 2) * Quatd::about({0, 1, 0}, pi / 2));
    Dice dice(2);
    std::vector<AgentSettings> agents;
    for (int i = 0; i < count; ++i) {
        const int which = i / heap, layer = i % heap / (rows * columns), row = i % heap / columns % rows;
        const int heap_row = which / heaps_across;
        // Every second layer lies across the one below.
        const double heading = layer % 2 * pi / 2;
        const Vec3d offset{2.1 * (i % heap % columns - columns / 2.0) + dice.between(0, 0.2), 0,
                           0.7 * (row + 0.5 - rows / 2.0) + dice.between(-0.04, 0.04)};
        Vec3d at =
            Quatd::about({0, 1, 0}, heading) * offset +
            Vec3d{which % heaps_across - (heaps_across - 1) / 2.0, 0, heap_row - (heaps_across - 1) / 2.0} * pitch;
        const Vec3d middle = at + Quatd::about({0, 1, 0}, heading) * Vec3d{0.9, 0, 0};
        at.y = height(middle.x, middle.z) + 0.5 + 0.6 * layer;
        agents.push_back({.name = fmt::format("agent_{}", i), .asset = asset, .position = at, .heading = heading});
    }
    return crowd_of(std::move(agents), {still_ground(terrain(int(pitch) * heaps_across, 1, height))});
}

}  // namespace welter::testing
