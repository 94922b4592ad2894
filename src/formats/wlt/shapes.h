#pragma once

#include "formats/wlt/playback.h"
#include "scene/mesh.h"

namespace welter {

/// What was played, with the vertices at each point joined again and parts as face sets.
[[nodiscard]] Mesh played_mesh(const wlt_info& info, const wlt_object& object, Played played);
[[nodiscard]] Points played_points(const wlt_info& info, const wlt_object& object, Played played);

}  // namespace welter
