#pragma once

#include "shot/diff/diff.h"
#include "shot/reuse/ground.h"

namespace welter {

/// What two histories tell of one agent on its own.
struct Evidence {
    /// Its places in the earlier and the later history.
    std::optional<std::size_t> before, after;
    /// The first frame at which anything about it is seen to differ, be that only in the solver's state.
    double onset = infinity;
    /// The first thing that it was told differently. For one that only one history has, that.
    std::optional<Cause> edit;
    /// Set if a lock that only one history has made it replay.
    std::optional<Cause> lock;
    /// Whether it went over to physics at another time, in a chapter in which a region of its triggers differs.
    bool has_changed_region = false;
    /// The first frame of a chapter in which it was near ground that differs, and what differs in the last such
    /// chapter that begins before its onset.
    double near_changed_ground = infinity;
    GroundChange changed_ground;
};

/// One for each of `layer.agents`, whose `is_held` it sets.
[[nodiscard]] std::vector<Evidence> gather_evidence(const History& before, const History& after, const FrameRate& rate,
                                                    LayerDiff& layer);

}  // namespace welter
