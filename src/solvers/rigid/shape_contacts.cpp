#include "solvers/rigid/shape_contacts.h"

#include "geometry/closest.h"
#include "solvers/rigid/approach.h"
#include "solvers/rigid/concave_contacts.h"
#include "solvers/rigid/convex.h"
#include "solvers/rigid/polytope.h"

namespace welter {
namespace {

/// The widest gap along `normal` that the two could close.
inline float reach(const PlacedShape& first, const PlacedShape& second, const Vec3f& normal) {
    return first.slack + second.slack + std::max(0.0F, -dot(first.travel, normal)) +
           std::max(0.0F, dot(second.travel, normal));
}

void add_if_in_reach(const PlacedShape& first, const PlacedShape& second, const ContactPoint& point, Manifold& points) {
    if (point.separation < reach(first, second, point.normal)) points.add(point);
}

inline ContactPoint between_spheres(const Vec3f& a, const Vec3f& b, float radii) {
    const float distance = length(a - b);
    return {distance > 1e-6F ? (a - b) * (1 / distance) : Vec3f{0, 1, 0}, distance - radii, a, b};
}

void capsule_with_capsule(const PlacedShape& first, const PlacedShape& second, Manifold& points) {
    const Vec3f start_a = first.center - first.half_axis, along_a = first.half_axis * 2;
    const Vec3f start_b = second.center - second.half_axis, along_b = second.half_axis * 2;
    const float radii = first.radius + second.radius;
    const auto [s, t] = nearest_between_segments(start_a, along_a, start_b, along_b);
    const ContactPoint main = between_spheres(start_a + along_a * s, start_b + along_b * t, radii);
    if (main.separation >= reach(first, second, main.normal)) return;
    points.add(main);

    // Capsules that lie side by side would rock on one point, so the ends of their overlap touch too.
    const float aa = length_squared(along_a), bb = length_squared(along_b);
    if (squared(dot(along_a, along_b)) <= 0.7F * aa * bb) return;
    for (const Vec3f& end : {start_b, start_b + along_b}) {
        const Vec3f on_a = start_a + along_a * nearest_on_segment(start_a, along_a, end);
        if (length_squared(on_a - main.on_first) < squared(0.5F * radii)) continue;
        const Vec3f on_b = start_b + along_b * nearest_on_segment(start_b, along_b, on_a);
        add_if_in_reach(first, second, between_spheres(on_a, on_b, radii), points);
    }
}

/// In the box's space.
ContactPoint sphere_with_box(const Vec3f& center, float radius, const Vec3f& half) {
    const Vec3f nearest = min(max(center, -half), half);
    if (length_squared(center - nearest) > 1e-12F) return between_spheres(center, nearest, radius);
    const Vec3f depths = half - max(center, -center);
    const int axis = depths.x <= depths.y && depths.x <= depths.z ? 0 : depths.y <= depths.z ? 1 : 2;
    Vec3f normal;
    normal[axis] = center[axis] < 0 ? -1 : 1;
    return {normal, -depths[axis] - radius, center, center + normal * depths[axis]};
}

/// How far along a segment it comes nearest to a box, or lies deepest in it. The distance is convex, so halve.
float nearest_to_box(const Vec3f& start, const Vec3f& along, const Vec3f& half) {
    float low = 0, high = 1;
    for (int i = 0; i < 14; ++i) {
        const float middle = (low + high) / 2;
        (dot(sphere_with_box(start + along * middle, 0, half).normal, along) < 0 ? low : high) = middle;
    }
    return (low + high) / 2;
}

void capsule_with_box(const PlacedShape& capsule, const PlacedShape& box, Manifold& points) {
    const Rigidf to_world{box.center, box.rotation};
    const Vec3f& half = box.solid->half_size;
    const Vec3f start = inverse(box.rotation) * (capsule.center - capsule.half_axis - box.center);
    const Vec3f along = inverse(box.rotation) * capsule.half_axis * 2;
    const float nearest = nearest_to_box(start, along, half);

    // Lying on a face, it is borne where it enters and leaves the space over that face.
    const Vec3f normal = sphere_with_box(start + along * nearest, 0, half).normal;
    float enters = 0, leaves = 1;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(normal[axis]) > 0.7F || std::abs(along[axis]) < 1e-6F) continue;
        const float a = (-half[axis] - start[axis]) / along[axis], b = (half[axis] - start[axis]) / along[axis];
        enters = clamp01(std::max(enters, std::min(a, b)));
        leaves = clamp01(std::min(leaves, std::max(a, b)));
    }
    ShortList<float, 3> used;
    for (const float t : {nearest, enters, leaves}) {
        const auto is_near = [&](float other) { return std::abs(t - other) * length(along) <= 0.25F * capsule.radius; };
        if (std::ranges::any_of(used, is_near)) continue;
        used.add(t);
        const ContactPoint local = sphere_with_box(start + along * t, capsule.radius, half);
        add_if_in_reach(
            capsule, box,
            {box.rotation * local.normal, local.separation, to_world * local.on_first, to_world * local.on_second},
            points);
    }
}

void box_with_box(const PlacedShape& first, const PlacedShape& second, Manifold& points) {
    const Polytope a = Polytope::box(first), b = Polytope::box(second);
    const Axis axis = separating_axis(a, b);
    const float margin = reach(first, second, axis.normal);
    if (axis.separation < margin) points = facing_points(a, b, axis, margin);
}

void any_with_any(const PlacedShape& first, const PlacedShape& second, Manifold& points) {
    const Convex a(first), b(second);
    const Vec3f between = normalized(first.center - second.center);
    const float least = dot(first.center - second.center + a.farthest(-between) - b.farthest(between), between);
    if (least - first.radius - second.radius >= reach(first, second, between)) return;
    const ContactPoint gap = gap_between(a, b);
    const float margin = reach(first, second, gap.normal);
    if (gap.separation < margin) points = facing_points(a, b, gap, margin);
}

void turn_round(Manifold& points) {
    for (ContactPoint& point : points) point = {-point.normal, point.separation, point.on_second, point.on_first};
}

/// Of two concave shapes, the one with more triangles is the surface.
void with_concave(const PlacedShape& first, const PlacedShape& second, Manifold& points) {
    const auto triangles = [](const PlacedShape& shape) {
        return shape.is_concave() ? shape.solid->mesh->surface.triangles.size() : 0;
    };
    const bool is_second = triangles(second) >= triangles(first);
    points = is_second ? contacts_with_surface(first, second) : contacts_with_surface(second, first);
    if (!is_second) turn_round(points);
}

void contacts_as_placed(const PlacedShape& first, const PlacedShape& second, Manifold& points) {
    points.clear();
    if (first.is_capsule() && second.is_capsule()) {
        capsule_with_capsule(first, second, points);
    } else if (first.is_general() || second.is_general()) {
        any_with_any(first, second, points);
    } else if (!first.is_box()) {
        capsule_with_box(first, second, points);
    } else if (second.is_box()) {
        box_with_box(first, second, points);
    } else {
        capsule_with_box(second, first, points);
        turn_round(points);
    }
}

const ContactPoint& nearest_of(const Manifold& points) {
    return *std::ranges::min_element(points, {}, &ContactPoint::separation);
}

}  // namespace

void find_contacts(const PlacedShape& first, const PlacedShape& second, Manifold& points) {
    contacts_as_placed(first, second, points);
    if (points.empty()) return;
    // Their hulls are within reach.
    if (first.is_concave() || second.is_concave()) return with_concave(first, second, points);
    const ContactPoint now = nearest_of(points);
    const Vec3f shift = judging_shift(first.travel - second.travel, now, [&](const Vec3f& tried) {
        Manifold there;
        PlacedShape ahead = first.moved(tried);
        ahead.slack = float_infinity;
        contacts_as_placed(ahead, second, there);
        return there.empty() ? now : nearest_of(there);
    });
    if (shift == Vec3f{}) return;
    Manifold there;
    contacts_as_placed(first.moved(shift), second, there);
    points.clear();
    for (const ContactPoint& point : there) {
        if (moved_back(point, shift).separation > 0) points.add(moved_back(point, shift));
    }
}

float separation(PlacedShape first, PlacedShape second) {
    first.travel = second.travel = {};
    first.slack = float_infinity;
    Manifold points;
    if (first.is_concave() || second.is_concave()) {
        first.slack = second.slack = 0.005F;
        with_concave(first, second, points);
    } else {
        contacts_as_placed(first, second, points);
    }
    return points.empty() ? float_infinity : nearest_of(points).separation;
}

}  // namespace welter
