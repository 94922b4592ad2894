#pragma once

#include "bake/motion/meeting.h"

namespace welter::baking {

/// Finds from their shapes alone the mean velocity of each sample between two frames, neither empty, the second
/// later. `hint` is the same for the first frame in the interval before, or empty.
[[nodiscard]] Both<Vectors> track(const Both<const Body*>& bodies, const Vectors& hint);

}  // namespace welter::baking
