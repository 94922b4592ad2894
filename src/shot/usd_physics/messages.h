#pragma once

#include "formats/usd/helper.h"
#include "scene/model.h"

/// Meshes and models as python/welter_usd/physics/models.py has them.
namespace welter::usd_physics {

using usd::Message;

[[nodiscard]] inline Message message_of(const Vec3d& v) { return {v.x, v.y, v.z}; }
/// Four rows of three, for row vectors.
[[nodiscard]] Message message_of(const Affine& matrix);
[[nodiscard]] Message message_of(const Mesh& mesh);
[[nodiscard]] Message message_of(const Model& model);

[[nodiscard]] Mesh mesh_from(const Message& message);
[[nodiscard]] Model model_from(const Message& message);

}  // namespace welter::usd_physics
