#pragma once

#include <limits>

#include "core/bytes.h"
#include "core/hash.h"
#include "core/keyed.h"
#include "core/vec.h"
#include "solvers/crowd/settings.h"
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
    std::vector<Cue> cues;
    std::vector<Kick> kicks;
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

/// A `ClipChange` whose motion is a chunk of the store.
struct StoredChange : ClipCue {
    Hash motion;
};

[[nodiscard]] bool is_same_change(const StoredChange& a, const StoredChange& b);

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
    std::vector<Detachment> detachments;
    /// Of a part. Its phases begin with those of its agent.
    std::string name;
    Mount mount;
    std::vector<Recipe> parts;
    /// A chunk of the store, or zero for none.
    Hash path;
    std::vector<StoredChange> changes;

    /// As in `AgentSettings`.
    [[nodiscard]] const Recipe& part(std::size_t index) const { return index == 0 ? *this : parts[index - 1]; }
    [[nodiscard]] Recipe& part(std::size_t index) { return index == 0 ? *this : parts[index - 1]; }

    /// Whether it or a part of it may have recovered by then.
    [[nodiscard]] bool recovers_before(double frame) const;
    /// The index of the phase that holds the way from `frame` to the next.
    [[nodiscard]] std::size_t phase_at(int frame) const;
};

[[nodiscard]] Bytes recipe_bytes(const Recipe& recipe);
/// Throws InputError if the bytes are cut short.
[[nodiscard]] Recipe read_recipe(std::span<const std::byte> bytes);

}  // namespace welter
