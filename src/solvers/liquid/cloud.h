#pragma once

#include "solvers/liquid/scenery.h"

/// The particles of another program.
namespace welter::liquid {

struct Cloud {
    /// In the world. There is a velocity for each, in m/s.
    std::vector<Vec3d> positions;
    std::vector<Vec3f> velocities;
};

/// Its point caches, or if it has none its meshes, which some programs write particles as.
[[nodiscard]] std::vector<ObjectId> cloud_objects(const Scene& scene);

/// Where there are no velocities they come from a neighbouring sample, by id or else by order.
[[nodiscard]] Cloud cloud_of(const Scene& scene, double time);

/// The surface of those that lie within the scenery's limits, as `surface_of` gives it. The scenery must be at its
/// time.
[[nodiscard]] Mesh surface_of(const Cloud& cloud, const Frame& frame, int detail, const Scenery& scenery);

}  // namespace welter::liquid
