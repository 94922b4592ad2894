#pragma once

#include "support/crowds.h"

/// Shapes of meshes, and agents that have parts.
namespace welter::testing {

inline Shape cylinder_shape(double radius, double length) {
    return {.kind = ShapeKind::cylinder, .radius = radius, .length = length};
}

inline Shape hull_shape(std::span<const Vec3f> points) {
    return {.kind = ShapeKind::hull, .mesh = std::make_shared<Polyhedron>(convex_hull(points), false)};
}

inline Shape concave_shape(Facets facets) {
    return {.kind = ShapeKind::concave, .mesh = std::make_shared<Polyhedron>(std::move(facets), true)};
}

/// A rock of some corners that lie on an ellipsoid.
inline Shape rock_shape(Dice& dice, int corners, const Vec3d& half) {
    std::vector<Vec3f> points;
    points.reserve(corners);
    for (int i = 0; i < corners; ++i) points.emplace_back(Mat3d::diagonal(half) * normalized(dice.within(1)));
    return hull_shape(points);
}

/// What a line of radii and heights sweeps about Y. It is wound outward if the line climbs on the outside.
inline Facets lathed(std::span<const std::array<double, 2>> profile, int around) {
    std::vector<Vec3f> positions;
    std::vector<std::int32_t> corners;
    for (int ring = 0; ring < std::ssize(profile); ++ring) {
        for (int k = 0; k < around; ++k) {
            const auto [radius, y] = profile[ring];
            positions.emplace_back(
                Vec3d{radius * trig::sin(2 * pi * k / around), y, radius * trig::cos(2 * pi * k / around)});
            const int a = ring * around + k, b = ring * around + (k + 1) % around;
            if (ring > 0) corners.insert(corners.end(), {a - around, b - around, b, a - around, b, a});
        }
    }
    std::vector<std::int32_t> sizes(corners.size() / 3, 3);
    return facets_of(
        {.positions = std::move(positions), .face_sizes = std::move(sizes), .corners = std::move(corners)});
}

/// Part of a hollow ball about the origin, from its bottom to `sweep` radians from that. With no `wall` it is a sheet.
inline Shape bowl_shape(double radius, double wall, double sweep = pi / 2, int around = 24) {
    std::vector<std::array<double, 2>> profile;
    const int rings = around / 3;
    const auto add = [&](double size, int ring) {
        profile.push_back({size * trig::sin(sweep * ring / rings), -size * trig::cos(sweep * ring / rings)});
    };
    for (int ring = 0; ring <= rings && wall > 0; ++ring) add(radius + wall, ring);
    for (int ring = rings; ring >= 0; --ring) add(radius, ring);
    return concave_shape(lathed(profile, around));
}

/// The parts of `rickshaw`.
enum RickshawPart { cart_part, runner_part, passenger_part };

/// A cart on two wheels of radius 0.4, whose constraints come first, towed by a marcher on a pole and a rope. A second
/// figure rides it.
inline AgentSettings rickshaw(const std::string& name, const Vec3d& position, double speed = 3) {
    const auto cart = std::make_shared<Asset>();
    Shape pole = capsule_shape(0.03, 1.1), wheel = cylinder_shape(0.4, 0.06);
    pole.pose = {{0, 0.25, 1.05}, Quatd::about({1, 0, 0}, 1.2)};
    wheel.pose.rotation = Quatd::about({0, 0, 1}, pi / 2);
    cart->bodies.push_back(
        {.name = "cart", .pose = {{0, 0.45, 0}, {}}, .shapes = {box_shape({1, 0.1, 1}), pole}, .mass = 30});
    for (const double x : {0.6, -0.6}) {
        const std::string side = x > 0 ? "left_wheel" : "right_wheel";
        cart->constraints.push_back({.name = side,
                                     .kind = ConstraintKind::hinge,
                                     .bodies = {0, int(cart->bodies.size())},
                                     .anchor = {x, 0.4, 0}});
        cart->bodies.push_back({.name = side, .pose = {{x, 0.4, 0}, {}}, .shapes = {wheel}, .mass = 6, .friction = 1});
    }
    cart->constraints.push_back(
        {.name = "pole", .kind = ConstraintKind::ball, .anchor = {0, 0.98, 1.8}, .parts = {0, runner_part}});
    cart->constraints.push_back({.name = "rope",
                                 .kind = ConstraintKind::rope,
                                 .bodies = {0, 2},
                                 .anchor = {0, 0.5, 0.5},
                                 .parts = {0, runner_part},
                                 .far_anchor = {0, 1.39, 1.9},
                                 .slide = {{0, 1.8}}});
    const std::shared_ptr<const Asset> figure = ragdoll();
    return {.name = name,
            .asset = cart,
            .position = position,
            .parts = {{.name = "runner", .asset = figure, .motion = march(*figure, speed), .position = {0, 0, 1.9}},
                      {.name = "passenger", .asset = figure, .position = {0, 0.5, 0}, .mount = {.leader = 0}}}};
}

}  // namespace welter::testing
