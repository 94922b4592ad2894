#pragma once

#include "solvers/crowd/asset.h"

namespace welter {

/// A clip of the skeleton `from`, on the skeleton `to` of the same build, whose joints `asset` refers to. Joints pair
/// by name, whatever their letter case or namespace. Bones keep the lengths of `to`, and the root's motion is scaled as
/// the legs are. Nothing if a joint that a body drives is missing, or if the bones point other ways.
[[nodiscard]] std::optional<Clip> mapped_clip(const Clip& clip, const Skeleton& from, const Skeleton& to,
                                              const Asset& asset);

}  // namespace welter
