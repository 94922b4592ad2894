#pragma once

#include "solvers/soft/body.h"

namespace welter::soft {

/// Where a body's springs and its own elasticity balance, with no gravity, if its targets are at `start`. Flesh that
/// its skeleton has bent would otherwise spring there on the first frame. `follow` is in Hz, for each node.
[[nodiscard]] Vectors settled(const Body& body, Vectors start, const std::vector<double>& follow);

}  // namespace welter::soft
