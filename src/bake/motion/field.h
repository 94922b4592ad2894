#pragma once

#include "bake/motion/lattice.h"
#include "bake/motion/motion.h"

namespace welter::baking {

struct MotionField {
    /// The width of the finest cells.
    double cell = 1;
    /// The farthest that the frame is shown from its own time. Seconds, > 0.
    double reach = 1;
    Nodes nodes;
    /// One for each node: per second, and per second squared.
    Vectors velocities, accelerations;
};

}  // namespace welter::baking
