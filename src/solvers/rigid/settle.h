#pragma once

#include "geometry/collider.h"
#include "solvers/rigid/packs.h"

namespace welter {

/// Ends the step for one assembly: its simulated bodies take the poses and velocities that the substeps gave them.
/// A root body that got through a collider all the same, flung from rest or squeezed, is put back. `triangles` is
/// scratch memory.
void settle(Assembly& assembly, Sweep& sweep, std::span<const packs::Motion> motions, const Collider& collider,
            const StepSettings& settings, std::vector<Triangle>& triangles);

}  // namespace welter
