#pragma once

#include "geometry/box_tree.h"
#include "geometry/facets.h"
#include "solvers/rigid/short_list.h"

namespace welter {

/// A convex solid with flat faces, as collisions need it.
struct Hull {
    static constexpr int most_corners = 192;
    static constexpr std::size_t most_face_corners = 8;

    struct Face {
        Vec3f normal;
        /// Counter-clockwise about the normal. A face with more keeps those that span most of it.
        ShortList<std::uint8_t, most_face_corners> corners;
    };

    /// Around some points.
    explicit Hull(std::span<const Vec3f> points);

    /// The corner that lies farthest along a direction.
    [[nodiscard]] const Vec3f& farthest(const Vec3f& direction) const;

    /// A point well inside it, in the space of the points that it was made from.
    Vec3f center;
    /// These are measured from `center`.
    std::vector<Vec3f> corners;
    Vec3f half_size;
    std::vector<Face> faces;
};

/// The mesh of a shape, with all that is worked out from it. Shapes share it at any scale.
struct Polyhedron {
    /// What an open surface counts as, for its mass. Metres.
    static constexpr double sheet_thickness = 0.01;
    static constexpr std::size_t most_concave_triangles = 100'000;

    /// `facets` has at least one triangle, and is its own convex hull unless `is_concave`.
    Polyhedron(Facets facets, bool is_concave);

    Facets surface;
    /// Of the solid that it bounds; of a sheet if it is open.
    Volume volume;
    Hull hull;
    /// If it is concave: its triangles' bounds, and the hulls of parts of it that are nearly convex.
    BoxTree tree;
    std::vector<Hull> patches;
};

}  // namespace welter
