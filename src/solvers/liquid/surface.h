#pragma once

#include <functional>

#include "scene/mesh.h"
#include "solvers/liquid/barrier.h"
#include "solvers/liquid/particles.h"

namespace welter::liquid {

struct Surfacing {
    /// Metres. A cell holds about eight particles.
    double cell_size = 1;
    /// Samples along a cell. 1 to 4.
    int detail = 2;
    /// Multiplies velocities.
    double time_scale = 1;
    /// What the surface in a block must stay this side of. May be empty.
    std::function<std::vector<Panel>(BlockKey)> panels;
};

/// The closed surface of some particles, wound outward, in metres from the grid's origin. It has velocities, and
/// "mask", which goes from 0 on the thinnest sheets and drops to 1 where the liquid is over two cells thick.
[[nodiscard]] Mesh surface_of(const Parcels& parcels, const Surfacing& surfacing);

}  // namespace welter::liquid
