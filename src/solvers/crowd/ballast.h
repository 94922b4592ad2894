#pragma once

#include "solvers/rigid/assembly.h"

namespace welter {

/// About a point at `offset` from the body's centre of mass, averaged over axes. Infinite for one that nothing can
/// move.
[[nodiscard]] double inertia_about(const Blueprint::Body& body, const Vec3f& offset);

/// A joint is only as stiff as its lighter body is hard to turn, so a speck between heavy bodies would let them fold.
/// This gives such a body a small share of the inertia that it passes torque between. Masses stay as they are.
void ballast_light_links(Blueprint& plan, std::span<const JointState> joints);

}  // namespace welter
