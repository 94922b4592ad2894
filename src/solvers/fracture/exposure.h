#pragma once

#include "solvers/fracture/state.h"
#include "solvers/surroundings/pull.h"

namespace welter::fracture {

/// What wind, drag and liquid do to a loose piece during one step.
struct Draught {
    RigidPull pull;
    /// As in `Air`.
    double drag_rate = 0;
};

/// One for each piece that they reach, or none at all. Gives the pieces what blasts give them, unless that
/// `has_been_done` in the surroundings' step, and stirs those that sleep where they could be moved.
[[nodiscard]] std::vector<std::optional<Draught>> expose(const Rock& rock, const Settings& settings,
                                                         const Surroundings& surroundings, bool has_been_done,
                                                         double duration, State& state);

}  // namespace welter::fracture
