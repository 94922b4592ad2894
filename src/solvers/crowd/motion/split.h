#pragma once

#include "solvers/crowd/motion/seam.h"

namespace welter::motion {

/// Poses on the spot, and the stance that carries each.
struct Split {
    Clip poses;
    std::vector<Stance> track;
};

/// The figure seen from its track. Joints that are scenery stay as they are in `clip`, from which the figure was made.
[[nodiscard]] Split split(const Figure& figure, const Clip& clip, std::vector<Stance> track);

/// The frames that follow a seam, in order away from it: those that follow its restart, starting from the pose, place
/// and velocity at its end and fading into them. The last is an unchanged frame, moved by the seam's step.
[[nodiscard]] Split blend_past(const Figure& figure, const Split& source, const Seam& seam);

/// The seam's step, with the whole turns that the track makes in its cycle.
[[nodiscard]] Stance step_of(const Seam& seam, const std::vector<Stance>& track);

}  // namespace welter::motion
