#pragma once

#include "shot/reuse/ground.h"

namespace welter {

/// Why an agent may not move as it did, and from when.
struct Seed {
    std::size_t agent = 0;
    double frame = 0;
    /// As in `StaleAgent`.
    std::string reason;
    std::string by;
};

/// The agents of a chapter that differ from its precedent before any has met another: in their settings, in the state
/// from which they start, in their locks, in the ground within their reach, or by missing one that is gone.
/// `starts` has each agent's checkpoint, or zero where the production starts. `changed_ground` is in the world.
/// In order of frame. An agent may be listed more than once.
[[nodiscard]] std::vector<Seed> find_seeds(const Production& production, const Precedent& precedent,
                                           std::span<const Hash> starts, std::span<const GroundChange> changed_ground);

}  // namespace welter
