#pragma once

#include "solvers/fracture/exposure.h"

namespace welter::fracture {

/// Puts to sleep each heap of loose pieces that has been calm for long enough, and wakes all others.
void sort_out_sleep(const Rock& rock, State& state);

/// Moves the pieces that are awake through one step, as their meetings allow, and finds the forces of those.
/// `strength` is in pascals, and `draughts` are as `expose` gives them.
void move_rubble(const Rock& rock, const Settings& settings, State& state, double strength, double duration,
                 std::span<const std::optional<Draught>> draughts = {});

}  // namespace welter::fracture
