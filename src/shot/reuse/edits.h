#pragma once

#include "shot/reuse/recipe.h"

/// How two recipes of an agent differ, and from when.
namespace welter {

/// An edit to an agent, and when it first tells.
struct Edit {
    double frame = 0;
    /// What follows the agent's name, such as "moved" or "has another muscle".
    std::string what;
    /// Whether it is to the agent's bodies, clip or placement, which hold for all its frames.
    bool is_lasting = false;
};

/// The part of an agent's time in which two recipes are compared.
struct Stretch {
    FrameRange frames;
    /// In each frame.
    int steps = 1;
    /// If the agent starts at `frames.first`, the frame at which it is where it was placed.
    std::optional<int> placed_frame;
    /// When it went over to physics under the earlier recipe, or infinity. Nothing if that is not known.
    std::optional<double> trigger_frame;
};

/// Some frames of the chapter in which an agent made that passage.
[[nodiscard]] Stretch stretch_of(const Passage& passage, const FrameRange& frames, const Premise& premise);

/// The first thing in a stretch that an agent is told differently. If there is none, then from the same state and
/// among the same things it moves the same to the bit. Whether it is locked is not compared.
[[nodiscard]] std::optional<Edit> first_edit(const Recipe& before, const Recipe& after, const Stretch& stretch);

}  // namespace welter
