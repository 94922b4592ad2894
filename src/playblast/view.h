#pragma once

#include <functional>

#include "scene/scene.h"

namespace welter {

/// A camera at one time, in the world.
struct View {
    Vec3d eye;
    /// Unit vectors to its right, up and back.
    Mat3d axes;
    Camera lens;
};

/// A camera at any time.
using ViewAt = std::function<View(double time)>;

}  // namespace welter
