#pragma once

#include "scene/scene.h"
#include "solvers/crowd/settings.h"

namespace welter {

struct AnimatedSkeleton {
    const Scene& scene;
    /// Its top, and then all that lie under that.
    std::vector<ObjectId> transforms;
    /// For each joint of its agent's model, one of those or none. All that bodies drive have one.
    std::vector<ObjectId> joints;
};

struct AnimationSampling {
    FrameRate rate;
    /// That at which agents are where they were placed.
    int first_frame = 0;
    /// Poses in each frame.
    int density = 1;
};

/// Gives an agent a skeleton's motion, and the place, time and size at which that plays as the scene has it.
/// Throws InputError, with no place, if it is too long, mirrored, of an absurd size or not finite.
void take_motion(const AnimatedSkeleton& animated, const AnimationSampling& sampling, AgentSettings& agent);

}  // namespace welter
