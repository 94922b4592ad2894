#pragma once

#include <optional>

#include "geometry/box_tree.h"
#include "solvers/soft/body.h"

namespace welter::soft {

/// The nearest point of a triangle to some place.
struct Hit {
    std::uint32_t triangle = 0;
    /// Of its corners; on a floor, the point itself.
    Vec3d weights;
    /// The triangle's unit normal, and the unit vector from the point to the place.
    Vec3d face;
    Vec3d away;
    double distance = infinity;
    bool is_interior = false;

    [[nodiscard]] bool is_behind() const { return dot(face, away) < 0; }
    /// Among triangles that meet at the nearest point, the one that faces the place most squarely tells its side.
    [[nodiscard]] bool is_better_than(const Hit& other) const;
};

/// Triangles that go straight from one place to another during a step, or a level floor. In what follows, `share` is
/// how much of the step has gone.
struct Surface {
    /// Stands for its name.
    std::uint64_t key = 0;
    Vectors start;
    Vectors end;
    std::vector<Triple> triangles;
    /// Whether it is closed and wound outward. Any other has two sides.
    bool is_solid = false;
    std::optional<double> floor;
    double friction = 0;

    /// Must follow any change to the points or triangles.
    void fit();
    /// Of all that its triangles sweep.
    [[nodiscard]] const Boundsf& bounds() const { return tree_.bounds(); }
    [[nodiscard]] bool may_meet(const Boundsd& box) const;
    /// Replaces `found` with the triangles that sweep through a box, in no order.
    void gather(const Boundsd& box, std::vector<std::uint32_t>& found) const;
    [[nodiscard]] Hit hit(std::uint32_t triangle, const Vec3d& place, double share) const;
    /// The nearest of all, sought first within `radius`. Infinitely far if there is none within `limit`.
    [[nodiscard]] Hit nearest(const Vec3d& place, double share, double radius, double limit = infinity) const;

    [[nodiscard]] Vec3d point(std::uint32_t index, double share) const {
        return share == 1 ? end[index] : lerp(start[index], end[index], share);
    }
    [[nodiscard]] Vec3d point(std::uint32_t triangle, const Vec3d& weights, double share) const;
    /// Twice the area, along the normal.
    [[nodiscard]] Vec3d area(std::uint32_t triangle, double share) const;

private:
    BoxTree tree_;
};

/// One that stays where it is.
[[nodiscard]] Surface still_surface(Vectors points, std::vector<Triple> triangles);

/// For each point, the sum of its triangles' areas along their normals.
[[nodiscard]] Vectors point_normals(const Vectors& points, const std::vector<Triple>& triangles);

}  // namespace welter::soft
