#include "solvers/rigid/convex.h"

namespace welter {
namespace {

float signed_as(float direction, float size) { return direction < 0 ? -size : size; }

/// The way from a cylinder's axis to its farthest side, in its own space.
Vec3f radial(const Vec3f& direction) { return normalized(Vec3f{direction.x, 0, direction.z}, {1, 0, 0}); }

/// These three work in the shape's own space.
Convex::Face box_face(const Vec3f& half, const Vec3f& direction) {
    const Vec3f along = max(direction, -direction);
    const int axis = along.x >= along.y && along.x >= along.z ? 0 : along.y >= along.z ? 1 : 2;
    Convex::Face face;
    Vec3f u, v;
    face.normal[axis] = signed_as(direction[axis], 1);
    u[(axis + 1) % 3] = half[(axis + 1) % 3];
    v[(axis + 2) % 3] = half[(axis + 2) % 3] * face.normal[axis];
    for (const Vec3f& offset : {u + v, v - u, -u - v, u - v}) face.corners.add(face.normal * half[axis] + offset);
    return face;
}

Convex::Face cylinder_face(const Vec3f& half, const Vec3f& direction) {
    const Vec3f end{0, signed_as(direction.y, half.y), 0};
    Convex::Face face{.normal = {0, signed_as(direction.y, 1), 0}};
    if (std::abs(direction.y) < 0.8F) {
        for (const Vec3f& middle : {end, -end}) face.corners.add(middle + radial(direction) * half.x);
        return face;
    }
    // Lying flat it has no lowest point to speak of, and rests best on corners that stay where they are.
    const Vec3f u = (std::abs(direction.y) > 0.9999F ? Vec3f{1, 0, 0} : radial(direction)) * half.x;
    const Vec3f v = cross(face.normal, u);
    constexpr float diagonal = std::numbers::sqrt2_v<float> / 2;
    for (const Vec3f& spoke : {u, v, -u, -v}) {
        face.corners.add(end + spoke);
        face.corners.add(end + (spoke + cross(face.normal, spoke)) * diagonal);
    }
    return face;
}

Convex::Face hull_face(const Hull& hull, float scale, const Vec3f& direction) {
    const Hull::Face& best =
        *std::ranges::max_element(hull.faces, {}, [&](const Hull::Face& face) { return dot(face.normal, direction); });
    Convex::Face face{.normal = best.normal};
    for (const std::uint8_t corner : best.corners) face.corners.add(hull.corners[corner] * scale);
    return face;
}

}  // namespace

Convex::Convex(const PlacedShape& shape)
    : solid_(shape.solid), center_(shape.center), axes_(Mat3f::from(shape.rotation)) {}

Convex::Convex(const Corners& corners, const Vec3f& normal)
    : center_(corners[0]), axes_{{}, corners[1] - corners[0], corners[2] - corners[0]}, normal_(normal) {}

Vec3f Convex::farthest(const Vec3f& direction) const {
    const Vec3f d{dot(axes_.x, direction), dot(axes_.y, direction), dot(axes_.z, direction)};
    if (solid_ == nullptr) return d.x >= d.y && d.x >= d.z ? axes_.x : d.y >= d.z ? axes_.y : axes_.z;
    if (solid_->hull != nullptr) return axes_ * (solid_->hull->farthest(d) * solid_->scale);
    const Vec3f& half = solid_->half_size;
    if (solid_->kind == ShapeKind::cylinder) return axes_ * (radial(d) * half.x + Vec3f{0, signed_as(d.y, half.y), 0});
    return axes_ * Vec3f{signed_as(d.x, half.x), signed_as(d.y, half.y), signed_as(d.z, half.z)};
}

Convex::Face Convex::face_towards(const Vec3f& direction) const {
    Face face;
    if (solid_ == nullptr) {
        const bool is_front = dot(normal_, direction) >= 0;
        face.normal = is_front ? normal_ : -normal_;
        for (const int corner : {0, is_front ? 1 : 2, is_front ? 2 : 1}) face.corners.add(center_ + axes_[corner]);
        return face;
    }
    const Vec3f local = transposed(axes_) * direction, &half = solid_->half_size;
    if (solid_->hull != nullptr) {
        face = hull_face(*solid_->hull, solid_->scale, local);
    } else if (solid_->kind == ShapeKind::capsule) {
        face.corners.add(half);
        if (half.y > 0) face.corners.add(-half);
    } else {
        face = solid_->kind == ShapeKind::box ? box_face(half, local) : cylinder_face(half, local);
    }
    face.normal = axes_ * face.normal;
    for (Vec3f& corner : face.corners) corner = center_ + axes_ * corner;
    return face;
}

void Convex::list_normals(const Vec3f& direction, std::vector<Vec3f>& normals) const {
    if (solid_ == nullptr) {
        normals.insert(normals.end(), {normal_, -normal_});
    } else if (solid_->hull != nullptr) {
        for (const Hull::Face& face : solid_->hull->faces) normals.push_back(axes_ * face.normal);
    } else if (solid_->kind == ShapeKind::box) {
        normals.insert(normals.end(), {axes_.x, -axes_.x, axes_.y, -axes_.y, axes_.z, -axes_.z});
    } else {
        normals.insert(normals.end(), {axes_.y, -axes_.y, axes_ * radial(transposed(axes_) * direction)});
    }
}

}  // namespace welter
