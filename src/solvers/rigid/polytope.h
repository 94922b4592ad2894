#pragma once

#include "geometry/closest.h"
#include "solvers/rigid/placed_shape.h"

namespace welter {

/// A box or a triangle, as the corners, faces and edges that the separating axis test needs.
struct Polytope {
    ShortList<Vec3f, 8> corners;
    /// The normals of its faces and the directions of its edges; each stands for its opposite too. Unit.
    ShortList<Vec3f, 3> normals;
    ShortList<Vec3f, 3> edges;

    /// A box's corner i lies on the positive side of axis k if bit k of i is set.
    static Polytope box(const PlacedShape& shape);
    static Polytope triangle(const Corners& corners, const Vec3f& normal);
};

/// A direction from the second of two polytopes to the first, and the gap between them along it.
struct Axis {
    Vec3f normal;
    float separation = -float_infinity;
};

/// The axis with the widest gap. Faces win near ties, the second polytope's first, so that resting contact is steady.
[[nodiscard]] Axis separating_axis(const Polytope& first, const Polytope& second);

/// The corners of the patch over which the two face each other along `axis`, where the gap is under `margin`.
[[nodiscard]] Manifold facing_points(const Polytope& first, const Polytope& second, const Axis& axis, float margin);

}  // namespace welter
