#pragma once

#include "bake/motion/meeting.h"

namespace welter::baking {

/// Finds from their shapes alone the mean velocity of each sample between two frames, neither empty, the second later.
[[nodiscard]] Both<Vectors> track(const Both<const Body*>& bodies, std::span<const PartLink> links);

}  // namespace welter::baking
