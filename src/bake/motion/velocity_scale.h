#pragma once

#include "bake/motion/motion.h"

namespace welter::baking {

/// Whether it has none, or only zeros.
[[nodiscard]] bool lacks_velocities(const Snapshot& frame);

/// What the source's velocities must be multiplied by to carry its frames onto each other, judged on a few of them.
/// It is 1 unless that is plainly wrong, and 0 if no factor will do.
[[nodiscard]] float velocity_scale(std::size_t count, const std::function<Snapshot(std::size_t)>& frame);

}  // namespace welter::baking
