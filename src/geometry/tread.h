#pragma once

#include "core/vec.h"

namespace welter {

/// A weight that stands on the ground.
struct Tread {
    /// In the world.
    Vec3d place;
    /// Kilograms.
    double mass = 0;
};

}  // namespace welter
