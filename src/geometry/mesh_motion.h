#pragma once

#include <map>
#include <optional>

#include "core/time.h"
#include "scene/scene.h"

namespace welter {

/// The points at the corners of each triangle.
using TrianglePoints = Array<std::array<std::int32_t, 3>>;

/// One mesh of a scene as a collider sees it: its triangles, and how their points move during a step.
/// What it says of a step does not depend on the steps that it was set to before.
class MeshMotion {
public:
    /// Up to `spare_bytes` hold samples that the step has no use for, so that going back does not read them again.
    MeshMotion(ScenePtr scene, ObjectId object, std::size_t spare_bytes);

    /// Whether no step will find it different from another.
    [[nodiscard]] bool never_changes() const { return times_.empty(); }
    /// Returns false if it is hidden or has no triangles, and then the rest tells nothing.
    bool set_step(double start, double end, int substeps);

    [[nodiscard]] std::size_t substeps() const { return substeps_; }
    /// Whether it is made of closed pieces that are wound outward.
    [[nodiscard]] bool is_solid() const { return is_solid_; }
    /// Without those that are buried. The same array for as long as they stay.
    [[nodiscard]] const TrianglePoints& triangles() const { return triangles_; }
    /// The points, in the mesh's own space, at the samples that the step lies among.
    [[nodiscard]] const std::vector<Array<Vec3f>>& samples() const { return samples_; }
    /// One for each of those. While the triangles stay, samples of one time are the same in every step.
    [[nodiscard]] const std::vector<double>& sample_times() const { return sample_times_; }
    /// Where it is among them at the start and after each substep. Only for more samples than one.
    [[nodiscard]] const std::vector<Bracket>& brackets() const { return brackets_; }
    /// At the start and after each substep; or one, if it does not move.
    [[nodiscard]] const std::vector<Affine>& transforms() const { return transforms_; }
    [[nodiscard]] const Affine& transform(std::size_t substep) const {
        return transforms_[transforms_.size() == 1 ? 0 : substep];
    }
    /// The farthest that the transforms take any point of a box in its own space from where it starts.
    [[nodiscard]] double reach(const Boundsd& box) const;

private:
    void follow_transform(std::span<const double> times);
    void follow_deformation(std::span<const double> times);
    void follow_topology(std::span<const double> times);
    void set_faces(const Mesh& mesh);
    void bury(const std::vector<bool>& buried);

    ScenePtr scene_;
    ObjectId object_;
    std::size_t spare_bytes_;
    /// When anything about it has a sample, and when its mesh does.
    std::vector<double> times_;
    Array<double> mesh_times_;

    struct Kept {
        Array<Vec3f> positions;
        /// By face; empty unless it is solid.
        std::vector<bool> buried;
    };

    TrianglePoints triangles_;
    bool is_solid_ = false;
    /// If it is solid: all its triangles, the face of each, and the faces that `triangles_` is without.
    TrianglePoints all_triangles_;
    std::vector<std::int32_t> faces_;
    std::vector<bool> buried_;
    /// For a deforming mesh: points that have been read, by their place in `mesh_times_`.
    std::map<std::size_t, Kept> kept_;
    /// For changing topology: the mesh that is held, and its place in `mesh_times_`.
    Mesh held_;
    std::optional<std::size_t> held_sample_;

    std::size_t substeps_ = 0;
    std::vector<Array<Vec3f>> samples_;
    std::vector<double> sample_times_;
    std::vector<Bracket> brackets_;
    std::vector<Affine> transforms_;
};

}  // namespace welter
