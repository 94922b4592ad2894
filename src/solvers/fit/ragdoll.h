#pragma once

#include "solvers/crowd/asset.h"
#include "solvers/fit/figure.h"

namespace welter::fit {

/// The bodies and constraints of a figure that has some flesh and stands as an asset does. `height` is how tall it is
/// when it stands straight. Throws InputError if it would take more bodies than an asset may have.
[[nodiscard]] Asset ragdoll_of(const Figure& figure, double height);

}  // namespace welter::fit
