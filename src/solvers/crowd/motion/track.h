#pragma once

#include "solvers/crowd/motion/seam.h"

namespace welter::motion {

/// For each frame: the hips' way over the ground and their turn since the first frame, without the sway of each step.
[[nodiscard]] std::vector<Stance> smooth_track(const Figure& figure);

/// Whether the clip starts where its skin was modelled, as one that was animated on the rig does, and stays about
/// there.
[[nodiscard]] bool was_made_on_the_spot(const Figure& figure);

/// The heading in which the figure sets off, or faces if it goes nowhere. If its cycle runs straight, it is that
/// cycle's, so that nothing drifts sideways.
[[nodiscard]] double opening_heading(const Figure& figure, const std::vector<Stance>& track, const Seam& seam);

/// Whether the figure only sways about one heading.
[[nodiscard]] bool keeps_heading(const std::vector<Stance>& track, const Seam& seam);

}  // namespace welter::motion
