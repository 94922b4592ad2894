#pragma once

#include "core/hash.h"
#include "scene/scene.h"
#include "store/take_info.h"

namespace welter {

/// Stands for an object's own data, and that of its ancestors, during some times.
[[nodiscard]] Hash print_of(const Scene& scene, ObjectId id, const TimeSpan& span, bool with_shape);

}  // namespace welter
