#pragma once

#include "solvers/rigid/placed_shape.h"

namespace welter {

/// Any convex shape or a triangle, known by its farthest points. A capsule is its axis and a radius, and a concave
/// shape is its hull.
class Convex {
public:
    using Polygon = ShortList<Vec3f, 20>;
    /// A point, an edge, or a polygon that runs counter-clockwise about its normal.
    struct Face {
        Polygon corners;
        Vec3f normal;
    };

    explicit Convex(const PlacedShape& shape);
    Convex(const Corners& corners, const Vec3f& normal);

    [[nodiscard]] const Vec3f& center() const { return center_; }
    [[nodiscard]] float radius() const { return solid_ != nullptr ? solid_->radius : 0; }
    /// Measured from the centre.
    [[nodiscard]] Vec3f farthest(const Vec3f& direction) const;
    /// What it would lie on against a plane with that outward direction, which is unit.
    [[nodiscard]] Face face_towards(const Vec3f& direction) const;
    /// The outward normals of its flat faces, and of any round side that looks most nearly along `direction`.
    void list_normals(const Vec3f& direction, std::vector<Vec3f>& normals) const;

private:
    /// Null for a triangle, whose corners are then the columns of `axes_`.
    const Blueprint::Solid* solid_ = nullptr;
    Vec3f center_;
    Mat3f axes_;
    Vec3f normal_;
};

using FacingPoints = ShortList<ContactPoint, 20>;

/// The corners of the overlap of two faces, seen along `normal`. The one that lies more squarely across that is the
/// window through which the other is seen; if its cosine is under `least_squareness` there are none.
[[nodiscard]] FacingPoints points_across(const Convex::Face& first, const Convex::Face& second, const Vec3f& normal,
                                         float least_squareness);

/// Where two convex things come nearest, or the way out if they overlap.
[[nodiscard]] ContactPoint gap_between(const Convex& first, const Convex& second);

/// The corners of the patch over which they face each other across `gap`, where they are under `margin` apart.
[[nodiscard]] Manifold facing_points(const Convex& first, const Convex& second, const ContactPoint& gap, float margin);

}  // namespace welter
