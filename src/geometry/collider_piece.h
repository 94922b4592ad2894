#pragma once

#include "geometry/collider.h"
#include "geometry/mesh_motion.h"
#include "geometry/triangle_tree.h"

namespace welter {

struct ColliderMesh {
    const ColliderSource* source = nullptr;
    ObjectId object = no_object;
};

/// The meshes of those sources that are not floors.
[[nodiscard]] std::vector<ColliderMesh> meshes_of(std::span<const ColliderSource> sources);

/// One mesh of a collider: its triangles in its own space under a tree, and how it moves during the current step.
class ColliderPiece {
public:
    /// `spare_bytes` is as for `MeshMotion`.
    ColliderPiece(const ColliderSource& source, ObjectId object, std::size_t spare_bytes);

    /// Whether no step will find it different from another.
    [[nodiscard]] bool never_changes() const { return motion_.never_changes(); }
    [[nodiscard]] bool is_solid() const {
        return !bounds_.empty() && motion_.is_solid() && determinant(motion_.transform(0).linear) > 0;
    }
    void set_step(double start, double end, int substeps);
    /// Around all that it sweeps in the step; empty if it is hidden.
    [[nodiscard]] const Boundsd& bounds() const { return bounds_; }

    /// As `Collider::gather`, but appends, in no order.
    void gather(const Vec3d& origin, const Boundsf& box, std::vector<Triangle>& found) const;
    void trace(std::uint32_t triangle, const Vec3f& weights, std::span<Vec3f> path) const;

private:
    [[nodiscard]] bool stays_still(std::int32_t point) const;
    /// In the world, after `substep` substeps.
    [[nodiscard]] Vec3d position(std::int32_t point, std::size_t substep) const;
    /// Fills in a triangle's place and motion, and returns whether it sweeps through `box`.
    bool describe(std::uint32_t index, const Vec3d& origin, const Boundsf& box, Triangle& triangle) const;

    MeshMotion motion_;
    float friction_;
    float restitution_;
    TriangleTree tree_;
    std::optional<Affine> to_local_;
    /// The farthest that the transforms take any point from where it starts.
    double reach_ = 0;
    Boundsd bounds_;
};

}  // namespace welter
