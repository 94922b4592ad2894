#pragma once

#include "solvers/fit/retarget/poses.h"

namespace welter::retarget {

/// Takes a figure that is turned like `source` along the source's way, scaled as its legs are, and over the floor at
/// Y = 0. Its feet stay where they are for as long as the source's do, and none of its flesh goes through the floor.
/// A source that `is_cyclic` ends as it begins, and the figure then does too.
void plant(Poses& poses, const Poses& source, const JointMap& map, bool is_cyclic);

}  // namespace welter::retarget
