#pragma once

#include "scene/model.h"
#include "scene/scene.h"

namespace welter {

/// A scene with no skeleton as a model: a joint for each transform, and for each mesh that has none above it. Meshes
/// keep their first shape. If transforms move, their motion is one clip, called `clip_name`.
[[nodiscard]] Model rigid_model(const Scene& scene, const std::string& clip_name);

}  // namespace welter
