#pragma once

#include "core/time.h"
#include "geometry/collider.h"

namespace welter {

/// One mesh of a collider: its triangles in its own space under a tree, and how it moves during the current step.
class ColliderPiece {
public:
    ColliderPiece(const ColliderSource& source, ObjectId object);

    /// Whether no step will find it different from another.
    [[nodiscard]] bool never_changes() const { return times_.empty(); }
    void set_step(double start, double end, int substeps);
    /// Around all that it sweeps in the step; empty if it is hidden.
    [[nodiscard]] const Boundsd& bounds() const { return bounds_; }

    /// As `Collider::gather`, but appends, in no order.
    void gather(const Vec3d& origin, const Boundsf& box, std::vector<Triangle>& found) const;
    void trace(std::uint32_t triangle, const Vec3f& weights, std::span<Vec3f> path) const;

private:
    /// The mesh's points at one of its sample times.
    struct Sample {
        double time = 0;
        Array<Vec3f> positions;
    };

    void follow_transform(std::span<const double> times);
    void follow_deformation(std::span<const double> times);
    void follow_topology(std::span<const double> times);
    void set_faces(const Mesh& mesh);
    void fit_tree();
    [[nodiscard]] bool stays_still(std::int32_t point) const;
    /// In the world, after `substep` substeps.
    [[nodiscard]] Vec3d position(std::int32_t point, std::size_t substep) const;
    /// Fills in a triangle's place and motion, and returns whether it sweeps through `box`.
    bool describe(std::uint32_t index, const Vec3d& origin, const Boundsf& box, Triangle& triangle) const;

    ScenePtr scene_;
    ObjectId object_;
    float friction_;
    float restitution_;
    /// When anything about it has a sample, and when its mesh does.
    std::vector<double> times_;
    Array<double> mesh_times_;

    std::vector<std::array<std::int32_t, 3>> triangles_;
    BoxTree tree_;
    /// For changing topology: the mesh that is held, and its place in `mesh_times_`.
    Mesh held_;
    std::optional<std::size_t> held_sample_;

    std::size_t substeps_ = 0;
    /// The samples that the step lies among, and where each substep ends among them.
    std::vector<Sample> samples_;
    std::vector<Bracket> brackets_;
    /// At the start and after each substep; or one, if it does not move.
    std::vector<Affine> transforms_;
    std::optional<Affine> to_local_;
    /// The farthest that the transforms take any point from where it starts.
    double reach_ = 0;
    Boundsd bounds_;
};

}  // namespace welter
