#pragma once

#include <span>

#include "bake/motion/motion.h"

namespace welter::baking {

/// What the source's velocities must be multiplied by to carry its frames onto each other. It is 1 unless that is
/// plainly wrong, and 0 if no factor will do. It is judged on a few of `intervals`: frames that have velocities, as do
/// the later ones that follow them.
[[nodiscard]] float velocity_scale(std::span<const std::size_t> intervals,
                                   const std::function<Snapshot(std::size_t)>& frame);

}  // namespace welter::baking
