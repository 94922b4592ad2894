#pragma once

#include "solvers/crowd/motion.h"
#include "solvers/fit/retarget/joint_map.h"

namespace welter::retarget {

/// The part of a clip that is played, on the skeleton of `to`: with its limbs pointing as they do on `model`, which
/// `from` is the build of, and with its feet planted on the floor at Y = 0 whenever they are there. `map` must have no
/// `missing_joints`. Throws InputError, with no place, if `range` does not lie in the clip.
[[nodiscard]] Clip retargeted(const Model& model, const Clip& clip, const std::optional<std::array<double, 2>>& range,
                              const Build& from, const Build& to, const JointMap& map);

}  // namespace welter::retarget
