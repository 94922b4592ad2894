#pragma once

#include "bake/bake.h"
#include "formats/wlt/playback.h"

namespace welter::baking {

/// The distances between a mesh and the surface of the union of some played ellipsoids, from places spread evenly over
/// each, times `stretch`. The largest takes in the mesh's vertices too. Those over `error`, before that, are strays.
[[nodiscard]] Fidelity misfit_of(const Played& played, const TriangleMesh& source, double error, double stretch);

}  // namespace welter::baking
