#pragma once

#include <optional>

#include "solvers/fit/anatomy.h"

namespace welter::fit {

/// A time in one of a model's clips.
struct Moment {
    const Clip* clip = nullptr;
    /// Whole milliseconds, in seconds.
    double time = 0;
    /// Stands the figure up, if it is lying down then.
    Quatd righting;
};

/// Where the clips stand straightest, if they show the rest pose to be no pose of the creature at all: in some
/// captures, zero rotations fold the skeleton up.
[[nodiscard]] std::optional<Moment> better_rest(const Model& model);

/// Makes a pose, with each joint in its parent's space, the skeleton's rest.
void take_as_rest(Skeleton& skeleton, std::span<const Rigidf> pose);

/// Moves and turns the rest pose, and leaves any clips as they are.
void place_rest(Skeleton& skeleton, const Rigidd& placement);

/// The quarter or half turn that stands a figure up, if it rests lying down and all its clips have it standing.
[[nodiscard]] Quatd righting_turn(const Figure& figure);

/// The turn about Y that makes a figure face +Z. A model that is `squared_up` was built along the
/// axes, so that a small angle to one of them is only its pose.
[[nodiscard]] Quatd facing_turn(const Anatomy& anatomy, bool squared_up);

}  // namespace welter::fit
