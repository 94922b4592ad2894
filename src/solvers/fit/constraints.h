#pragma once

#include "solvers/crowd/asset.h"
#include "solvers/fit/segments.h"

namespace welter::fit {

/// The kind, axes and limits of the constraint between a segment and its parent. The limits admit the rest pose, every
/// frame of the clips, and what such a joint can do in life. A hinge bends in its positive direction.
[[nodiscard]] AssetConstraint constraint_of(const Figure& figure, const Anatomy& anatomy,
                                            const std::vector<Segment>& segments, int index);

}  // namespace welter::fit
