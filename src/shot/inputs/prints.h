#pragma once

#include "core/bytes.h"
#include "core/hash.h"
#include "geometry/collider.h"
#include "store/take_info.h"

namespace welter {

/// Stands for an object's own data, and that of its ancestors, during some times.
[[nodiscard]] Hash print_of(const Scene& scene, ObjectId id, const TimeSpan& span, bool with_shape);

/// The same for all meshes of a scene, which may be null, after `print`.
[[nodiscard]] Hash print_of_meshes(const ScenePtr& scene, const TimeSpan& span, Hash print = {});

/// Adds what colliders are during some times.
void put_colliders(ByteWriter& out, std::span<const ColliderSource> colliders, const TimeSpan& span);

}  // namespace welter
