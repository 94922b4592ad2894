#pragma once

#include "solvers/soft/canvas.h"

namespace welter::soft {

/// Where on a surface things may be scattered.
class Patch {
public:
    /// `canvas` has the surface's points on the first frame. With no `region`, all of it counts.
    Patch(Vectors rest, const Canvas& canvas, const std::vector<Area>& region);

    /// m² at rest, each part weighed by how far it is in the region.
    [[nodiscard]] double area() const { return sums_.empty() ? 0 : sums_.back(); }
    /// A place at rest and the outward normal there, for each of `count` that keep well apart. It must have an area.
    [[nodiscard]] std::vector<std::pair<Vec3d, Vec3d>> scattered(std::size_t count, std::uint64_t seed) const;

private:
    Vectors points_;
    std::vector<Triple> triangles_;
    /// Of the areas up to each triangle.
    std::vector<double> sums_;
};

}  // namespace welter::soft
