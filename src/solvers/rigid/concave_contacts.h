#pragma once

#include "solvers/rigid/placed_shape.h"

namespace welter {

/// The points at which any shape touches the triangles of a concave one, or may within the step.
[[nodiscard]] Manifold contacts_with_surface(const PlacedShape& shape, const PlacedShape& concave);

}  // namespace welter
