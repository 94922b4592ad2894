#include "solvers/rigid/blueprint.h"

#include <set>

#include "solvers/rigid/shape_contacts.h"

namespace welter {
namespace {

Blueprint::Solid solid_of(const Shape& shape) {
    Blueprint::Solid solid{.kind = shape.kind};
    Rigidd pose = shape.pose;
    Vec3d half = shape.size / 2;
    if (shape.mesh) {
        solid.mesh = shape.mesh.get();
        solid.hull = &shape.mesh->hull;
        solid.scale = float(shape.mesh_scale);
        pose.position = pose * (Vec3d(solid.hull->center) * shape.mesh_scale);
        half = Vec3d(solid.hull->half_size) * shape.mesh_scale;
    } else if (shape.kind == ShapeKind::cylinder) {
        half = {shape.radius, shape.length / 2, shape.radius};
    } else if (shape.kind != ShapeKind::box) {
        half = {0, shape.kind == ShapeKind::capsule ? shape.length / 2 : 0, 0};
        solid.kind = ShapeKind::capsule;
        solid.radius = float(shape.radius);
    }
    solid.pose = pose.as<float>();
    solid.half_size = Vec3f(half);
    solid.arm = float(length(pose.position) + length(half));
    return solid;
}

}  // namespace

void Blueprint::add_body(double mass, const Mat3d& inertia, std::span<const Shape> body_shapes) {
    bodies.push_back({.inverse_mass = float(1 / mass),
                      .inverse_inertia = inverse(inertia).as<float>(),
                      .shape = body_shapes.empty() ? -1 : int(shapes.size())});
    for (const Shape& shape : body_shapes) {
        shapes.emplace_back(solid_of(shape)).body = std::uint16_t(bodies.size() - 1);
        if (shape.mesh) meshes_.push_back(shape.mesh);
    }
}

void Blueprint::finish(std::span<const Rigidf> rest, std::span<const std::array<int, 2>> ignored) {
    std::set<std::pair<int, int>> apart;
    for (const auto& [a, b] : ignored) apart.insert(std::minmax({a, b}));
    has_groups = std::ranges::any_of(bodies, [](const Body& body) { return !body.ignored_groups.empty(); });
    solid_pairs = nested_pairs = ShapePairs(shapes.size());
    for (std::size_t a = 0; a < shapes.size(); ++a) {
        for (std::size_t b = a + 1; b < shapes.size(); ++b) {
            const int first = shapes[a].body, second = shapes[b].body;
            if (first == second || apart.contains({first, second}) || bodies[first].passes_through(bodies[second]))
                continue;
            solid_pairs.add(a, b);
            if (are_nested({std::uint16_t(a), std::uint16_t(b)}, rest)) nested_pairs.add(a, b);
        }
    }
    linkage = std::make_shared<const Linkage>(*this, Holds(joints.size(), 1), std::vector<int>{});
}

bool Blueprint::are_nested(ShapePair pair, std::span<const Rigidf> poses) const {
    const Solid &a = shapes[pair[0]], &b = shapes[pair[1]];
    const PlacedShape first = place(a, poses[a.body]), second = place(b, poses[b.body]);
    if (!first.swept_bounds().overlaps(second.swept_bounds())) return false;
    // Feet that were placed a little way into the floor of a cab must still stand on it.
    const bool may_stand_in = bodies[a.body].part != bodies[b.body].part || first.is_concave() || second.is_concave();
    return separation(first, second) < (may_stand_in ? -0.02F : -0.002F);
}

}  // namespace welter
