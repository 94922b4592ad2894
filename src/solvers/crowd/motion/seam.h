#pragma once

#include "solvers/crowd/motion/figure.h"

namespace welter::motion {

/// How a clip carries on past one of its ends: from another of its frames, moved to where that end is.
struct Seam {
    /// The first or the last frame, and the one that takes over from it.
    std::size_t end = 0;
    std::size_t restart = 0;
    /// Takes the figure at `restart` to the figure at `end`.
    Stance step;
    /// Whether the two are the same pose, as in a loop that was made by hand.
    bool is_exact = false;
    /// The mean square distance between their joints, velocities included, in figure sizes.
    double mismatch = 0;

    [[nodiscard]] std::size_t cycle_frames() const { return end > restart ? end - restart : restart - end; }
};

/// The seam after the last frame, or before the first, with the least mismatch of pose and velocity for the length of
/// its cycle. A turn too slight to be meant is left out of the step. `in_place` allows no step at all.
[[nodiscard]] Seam find_seam(const Figure& figure, bool is_after, bool in_place);

/// The seam from the last frame to the first, if they are the same pose.
[[nodiscard]] std::optional<Seam> exact_seam(const Figure& figure);

}  // namespace welter::motion
