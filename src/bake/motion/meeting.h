#pragma once

#include "bake/motion/body.h"

namespace welter::baking {

/// Something for the earlier of two frames, and the same for the later.
template <class T>
using Both = std::array<T, 2>;

/// One round of matching samples and moving them.
struct Round {
    /// See `SmoothFit::improve`.
    float stiffness = 1;
    /// The gap beyond which a match counts less and less. In spacings, > 0.
    float tolerance = 1;
    /// How far a sample will go for a match that faces its way rather than one a sixth of a turn off. In spacings.
    float choosiness = 1;
    /// One sample in this many takes part.
    std::uint32_t stride = 1;
};

/// What the moves that a meeting starts from stand for.
enum class Start {
    /// Nothing. The paths are taken to be straight.
    guess,
    /// The velocities at either end, times half the interval. The paths bend to follow both.
    velocities,
};

/// What must be added to each sample's move for two frames to meet halfway in time, at the nodes of their lattices.
/// Neither body may be empty.
[[nodiscard]] Both<Vectors> meet(const Both<const Body*>& bodies, const Both<Vectors>& moves, Start start,
                                 std::span<const Round> rounds);

}  // namespace welter::baking
