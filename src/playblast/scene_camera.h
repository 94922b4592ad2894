#pragma once

#include "playblast/view.h"

namespace welter {

/// The camera that `name` means as `PlayblastSettings::camera` describes, or `no_object` for the automatic one. The
/// name of a transform above a camera will do. Throws InputError, listing the cameras, if it fits none or several.
[[nodiscard]] ObjectId find_camera(const Scene& scene, const std::string& name);

/// Looks through a camera, whatever scale it inherits. Throws InputError if its lens or its matrix makes no picture.
[[nodiscard]] View view_through(const Scene& scene, ObjectId camera, double time);

}  // namespace welter
