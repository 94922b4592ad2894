#pragma once

#include "solvers/fit/capsule.h"
#include "solvers/fit/segments.h"

namespace welter::fit {

/// The mass of each segment, from the volume of its shapes. A humanoid weighs what a person of its height might,
/// however it is drawn, and no segment is so much lighter than its neighbour that their joint would be hard to solve.
[[nodiscard]] std::vector<double> masses_of(const Anatomy& anatomy, const std::vector<Segment>& segments,
                                            const std::vector<Capsules>& shapes, double height);

/// The torque that it takes to turn each segment on its parent: a share of what gravity exerts on the lighter side of
/// that joint when it is held level. N m; 0 for the first.
[[nodiscard]] std::vector<double> frictions_of(const Anatomy& anatomy, const std::vector<Segment>& segments,
                                               const std::vector<Capsules>& shapes, const std::vector<double>& masses);

}  // namespace welter::fit
