#pragma once

#include "solvers/soft/surface.h"

namespace welter::soft {

/// Along a triangle's first side, across that, and along its normal.
[[nodiscard]] Mat3d frame_of(const Vec3d& a, const Vec3d& b, const Vec3d& c);

/// How the surface about each point has turned, as the mean of its triangles' turns.
[[nodiscard]] std::vector<Mat3d> point_turns(const Vectors& before, const Vectors& after,
                                             const std::vector<Triple>& triangles);

/// Points that ride a surface, each by the part of it that was nearest.
class Binding {
public:
    /// The surface must have a triangle with an area.
    Binding(Vectors surface, std::vector<Triple> triangles, Vectors riders);

    [[nodiscard]] const std::vector<Hit>& hits() const { return hits_; }
    /// Where they are when the surface's points are at `now`.
    [[nodiscard]] Vectors riders(const Vectors& now) const;

private:
    Vectors surface_;
    std::vector<Triple> triangles_;
    Vectors riders_;
    std::vector<Hit> hits_;
};

}  // namespace welter::soft
