#pragma once

#include "solvers/soft/body.h"

namespace welter::soft {

/// At every node, the rigid motion that best fits `values` where there are `weights`, of which one must be over 0.
[[nodiscard]] Vectors rigid_part(const Vectors& places, const Vectors& values, const std::vector<double>& weights);

/// That of the slowest way in which a body rings about its rest shape, with its material as it was last set.
/// Radians a second, and at least 1.
[[nodiscard]] double lowest_frequency(const Body& body);

}  // namespace welter::soft
