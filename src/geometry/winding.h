#pragma once

#include "geometry/facets.h"

namespace welter {

/// The same surface with every shell wound outward, whatever mirroring or stray flipped faces have done to it.
/// A shell that lies inside another and is wound against it is a hollow, and is wound inward.
[[nodiscard]] Facets wound_outward(Facets facets);

}  // namespace welter
