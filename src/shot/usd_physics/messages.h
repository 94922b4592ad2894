#pragma once

#include "formats/usd/helper.h"
#include "scene/model.h"

/// Models as python/welter_usd/physics/models.py has them.
namespace welter::usd_physics {

using usd::Message;

[[nodiscard]] Message message_of(const Model& model);

[[nodiscard]] Mesh mesh_from(const Message& message);
[[nodiscard]] Model model_from(const Message& message);

}  // namespace welter::usd_physics
