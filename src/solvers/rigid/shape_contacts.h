#pragma once

#include "solvers/rigid/placed_shape.h"

namespace welter {

/// Adds the points at which two shapes touch, or may within the step: either may be stopped while the other goes on.
void find_contacts(const PlacedShape& first, const PlacedShape& second, Manifold& points);

/// The least gap between two shapes, negative where they overlap. Between boxes that are apart it may be too small,
/// and a concave shape that is over a centimetre away is infinitely far.
[[nodiscard]] float separation(PlacedShape first, PlacedShape second);

}  // namespace welter
