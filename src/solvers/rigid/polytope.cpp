#include "solvers/rigid/polytope.h"

#include "solvers/rigid/convex.h"

namespace welter {
namespace {

/// How much wider a later axis's gap must be to win. Metres.
constexpr float preference = 5e-4F;

using Face = Convex::Face;

Vec3f farthest(const Polytope& polytope, const Vec3f& direction) {
    return *std::ranges::max_element(polytope.corners, {}, [&](const Vec3f& corner) { return dot(corner, direction); });
}

Face face_towards(const Polytope& polytope, const Vec3f& direction) {
    const auto facing = [&](const Vec3f& normal) { return std::abs(dot(normal, direction)); };
    const auto axis = std::ranges::max_element(polytope.normals, {}, facing) - polytope.normals.begin();
    const bool is_front = dot(polytope.normals[axis], direction) > 0;
    Face face{.normal = is_front ? polytope.normals[axis] : -polytope.normals[axis]};
    if (polytope.corners.size() == 8) {
        const int base = is_front ? 1 << axis : 0, u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
        for (const int corner : {base, base | u, base | u | v, base | v}) face.corners.add(polytope.corners[corner]);
    } else {
        for (const Vec3f& corner : polytope.corners) face.corners.add(corner);
    }
    if (!is_front) std::ranges::reverse(face.corners);
    return face;
}

}  // namespace

Polytope Polytope::box(const PlacedShape& shape) {
    const Mat3f axes = Mat3f::from(shape.rotation);
    const Vec3f& half = shape.solid->half_size;
    Polytope box;
    for (int i = 0; i < 8; ++i) {
        const auto side = [&](int axis) { return (i >> axis & 1) != 0 ? half[axis] : -half[axis]; };
        box.corners.add(shape.center + axes * Vec3f{side(0), side(1), side(2)});
    }
    for (int axis = 0; axis < 3; ++axis) box.normals.add(axes[axis]);
    box.edges = box.normals;
    return box;
}

Polytope Polytope::triangle(const Corners& corners, const Vec3f& normal) {
    Polytope triangle;
    triangle.normals.add(normal);
    for (int i = 0; i < 3; ++i) {
        triangle.corners.add(corners[i]);
        triangle.edges.add(normalized(corners[(i + 1) % 3] - corners[i]));
    }
    return triangle;
}

Axis separating_axis(const Polytope& first, const Polytope& second) {
    const auto widest = [&](Axis& best, const Vec3f& direction) {
        for (const Vec3f& normal : {direction, -direction}) {
            const float gap = dot(farthest(first, -normal) - farthest(second, normal), normal);
            if (gap > best.separation) best = {normal, gap};
        }
    };
    std::array<Axis, 3> kinds;
    for (const Vec3f& normal : second.normals) widest(kinds[0], normal);
    for (const Vec3f& normal : first.normals) widest(kinds[1], normal);
    for (const Vec3f& a : first.edges) {
        for (const Vec3f& b : second.edges) {
            if (length_squared(cross(a, b)) > 1e-4F) widest(kinds[2], normalized(cross(a, b)));
        }
    }
    Axis best = kinds[0];
    for (const Axis& other : {kinds[1], kinds[2]}) {
        if (other.separation > best.separation + preference) best = other;
    }
    return best;
}

Manifold facing_points(const Polytope& first, const Polytope& second, const Axis& axis, float margin) {
    Manifold points;
    for (const ContactPoint& point :
         points_across(face_towards(first, -axis.normal), face_towards(second, axis.normal), axis.normal, 0)) {
        if (point.separation < margin) points.add(point);
    }
    if (points.empty() && axis.separation > 0 && axis.separation < margin) {
        // Corner to corner: nothing faces yet, but the axis still parts them.
        const Vec3f corner = farthest(first, -axis.normal);
        points.add({axis.normal, axis.separation, corner, corner - axis.normal * axis.separation});
    }
    return points;
}

}  // namespace welter
