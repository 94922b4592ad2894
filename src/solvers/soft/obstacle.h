#pragma once

#include "solvers/soft/shape.h"
#include "solvers/soft/surface.h"

namespace welter::soft {

/// A mesh or a floor that pushes and is never pushed.
struct ObstacleSource {
    /// Unlike that of any other obstacle or body.
    std::string name;
    /// Unless it is a floor.
    Shape shape;
    std::optional<double> floor;
    double friction = 0.6;

    /// That of its surface.
    [[nodiscard]] std::uint64_t key() const;
};

class Obstacle {
public:
    /// Faces that deform are cut into triangles as they lie at `first_time`.
    Obstacle(ObstacleSource source, double first_time);

    /// What it then is does not depend on the steps before. A hidden mesh has no triangles.
    void set_step(double start, double end);
    [[nodiscard]] const Surface& surface() const { return surface_; }
    [[nodiscard]] const std::vector<Triple>& triangles() const { return triangles_; }
    /// Whether a triangle is the same one from step to step.
    [[nodiscard]] bool keeps_triangles() const {
        return source_.floor || source_.shape.object().change != Change::topology;
    }

private:
    void take_faces(double time);
    /// Leaves each buried triangle no area, so that the rest keep their numbers.
    void bury(double time);

    ObstacleSource source_;
    Surface surface_;
    std::vector<Triple> triangles_;
    Array<Vec3f> faces_taken_from_;
    bool may_be_buried_ = false;
    std::optional<double> end_time_;
};

}  // namespace welter::soft
