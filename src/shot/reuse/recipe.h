#pragma once

#include <limits>

#include "core/bytes.h"
#include "core/hash.h"
#include "core/keyed.h"
#include "core/vec.h"
#include "store/history.h"

/// All of an agent's own that bears on its motion, as a take keeps it.
namespace welter {

/// The settings that may differ from frame to frame. They mean what they do in `AgentSettings`.
struct Direction {
    Keyed clip_speed = Keyed::constant(1);
    std::optional<Keyed> travel;
    std::optional<Keyed> muscle;
    std::optional<double> trigger_frame;
    std::optional<double> impact;
    bool unsupported = false;
    /// Stands for the regions that trigger it; zero for none.
    Hash regions;
};

/// The frames from `first_frame` up to that of the next phase.
struct Phase {
    int first_frame = std::numeric_limits<int>::min();
    Direction direction;
    /// The take to which it is locked, or 0.
    int take = 0;
    /// The take in which the locked motion was simulated: an earlier one if `take` was itself locked here.
    int origin = 0;
};

struct Recipe {
    /// Chunks of the store. `motion` is zero for an agent with no clip.
    Hash asset;
    Hash motion;
    double clip_offset = 0;
    Vec3d position;
    double heading = 0;
    double scale = 1;
    bool snap = true;
    Vec3d velocity;
    /// Set for a locked agent whose take began later than the shot does.
    std::optional<int> placed_frame;
    /// In order. The first has no beginning, and the last no end.
    std::vector<Phase> phases = std::vector<Phase>(1);

    /// The index of the phase that holds the way from `frame` to the next.
    [[nodiscard]] std::size_t phase_at(int frame) const;
};

[[nodiscard]] Bytes recipe_bytes(const Recipe& recipe);
/// Throws InputError if the bytes are cut short.
[[nodiscard]] Recipe read_recipe(std::span<const std::byte> bytes);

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
