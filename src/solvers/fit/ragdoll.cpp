#include "solvers/fit/ragdoll.h"

#include <fmt/format.h>

#include <set>

#include "core/error.h"
#include "solvers/fit/constraints.h"
#include "solvers/fit/masses.h"
#include "solvers/fit/rounding.h"
#include "solvers/fit/shapes.h"

namespace welter::fit {
namespace {

/// Of a model that is one rigid piece. kg/m³.
constexpr double wood_density = 500;

/// A capsule in a joint's space, turned about X and Z only; or a sphere, if it is nearly one.
Shape shape_of(const Capsule& capsule, const Rigidd& joint, double steps) {
    const Vec3d center = rounded(inverse(joint) * capsule.at(0.5), steps);
    const Vec3d along = inverse(joint.rotation) * (capsule.ends[1] - capsule.ends[0]);
    const double radius = rounded(capsule.radius, steps);
    if (length(along) < 0.15 * radius) return {.kind = ShapeKind::sphere, .pose = {center, {}}, .radius = radius};
    const Vec3d y = normalized(along.y < 0 ? -along : along);
    const Vec3d angles{whole_degrees(pi / 2 - trig::acos(y.z)), 0, whole_degrees(trig::atan2(-y.x, y.y))};
    return {.kind = ShapeKind::capsule,
            .pose = {center, Quatd::from_euler(angles)},
            .radius = radius,
            .length = rounded(length(along), steps)};
}

Shape box_around(const Figure& figure, const Rigidd& joint, double steps) {
    const double thinnest = least_radius * figure.extent();

    return {.kind = ShapeKind::box,
            .pose = {rounded(inverse(joint) * figure.bounds.center(), steps), whole_degrees(inverse(joint.rotation))},
            .size = rounded(max(figure.bounds.size(), Vec3d{thinnest, thinnest, thinnest}), steps)};
}

/// A joint's name without its namespace or anything that means something else in a body's name, and not yet taken.
std::string body_name(std::string_view joint, std::set<std::string>& taken) {
    std::string stem(joint.substr(joint.find_last_of(":|/") + 1));
    std::ranges::replace_if(
        stem, [](char c) { return std::string_view(" .*?[]").find(c) != std::string_view::npos; }, '_');
    if (stem.empty()) stem = "body";
    std::string name = stem;
    for (int n = 2; !taken.insert(name).second; ++n) name = fmt::format("{}_{}", stem, n);
    return name;
}

/// The body whose skin is at a point, unless that of `usual` is near it too.
int body_at(const Vec3d& point, int usual, const std::vector<std::vector<Sample>>& skins, double size) {
    if (distance_to(skins[usual], point) < 0.1 * size) return usual;
    const auto distance = [&](const std::vector<Sample>& skin) { return distance_to(skin, point); };
    return int(std::ranges::min_element(skins, {}, distance) - skins.begin());
}

/// Names each joint that moves some skin and would otherwise go with the wrong body.
void add_carried_joints(const Figure& figure, const Anatomy& anatomy, const std::vector<Segment>& segments,
                        Asset& asset) {
    std::vector<int> owners(figure.rest.size(), -1);
    std::vector<std::vector<Sample>> skins;
    for (int s = 0; s < int(segments.size()); ++s) {
        for (const int part : segments[s].parts) owners[anatomy.parts[part].joint] = s;
        skins.push_back(flesh_of(figure, anatomy, segments[s]));
    }
    for (int j = 0; j < int(owners.size()); ++j) {
        const int parent = figure.skeleton->joints[j].parent;
        const int usual = parent < 0 ? 0 : owners[parent];
        const Sample& pull = figure.strongest_pull[j];
        if (owners[j] < 0) owners[j] = pull.weight > 0 ? body_at(pull.point, usual, skins, anatomy.size) : usual;
        AssetBody& body = asset.bodies[owners[j]];
        if (owners[j] != usual && body.joint != j) body.carried_joints.push_back(j);
    }
}

}  // namespace

Asset ragdoll_of(const Figure& figure, double height) {
    const Anatomy anatomy = anatomy_of(figure);
    const std::vector<Segment> segments = segments_of(figure, anatomy);
    if (segments.size() > most_asset_bodies) {
        throw InputError(
            {}, fmt::format("the rig would take {} bodies, and an asset has at most {}; fit one character at a time",
                            segments.size(), most_asset_bodies));
    }
    const std::vector<Capsules> shapes =
        (figure.has_skin ? shapes_from_skin : shapes_from_bones)(figure, anatomy, segments);
    const std::vector<double> masses = masses_of(anatomy, segments, shapes, height);
    const std::vector<double> frictions = frictions_of(anatomy, segments, shapes, masses);
    const double steps = steps_per_metre(anatomy.size);

    Asset asset;
    std::set<std::string> names{"world"};
    for (int s = 0; s < int(segments.size()); ++s) {
        const int joint = segments[s].joint;
        AssetBody body{.name = body_name(figure.name(joint), names), .joint = joint, .mass = significant(masses[s], 3)};
        for (const Capsule& capsule : shapes[s]) body.shapes.push_back(shape_of(capsule, figure.rest[joint], steps));
        asset.bodies.push_back(std::move(body));
        if (s == 0) continue;
        AssetConstraint& constraint = asset.constraints.emplace_back(constraint_of(figure, anatomy, segments, s));
        constraint.name = asset.bodies[s].name;
        constraint.bodies = {segments[s].parent, s};
        const Vec3d& anchor = segments[s].anchor;
        constraint.anchor = anchor == figure.rest[joint].position ? anchor : rounded(anchor, steps);
        constraint.friction = significant(frictions[s], 3);
    }
    if (anatomy.is_rigid) {
        AssetBody& body = asset.bodies[0];
        body.shapes = {box_around(figure, figure.rest[body.joint], steps)};
        body.mass = significant(wood_density * volume_of(body.shapes).size, 3);
    }
    add_carried_joints(figure, anatomy, segments, asset);
    return asset;
}

}  // namespace welter::fit
