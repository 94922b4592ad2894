#pragma once

#include "solvers/fracture/direction.h"
#include "solvers/fracture/state.h"

namespace welter::fracture {

/// The whole rock at rest: what the pins hold, and a loose piece for each island with none.
[[nodiscard]] State first_state(const Rock& rock, const Settings& settings, const Direction& direction);

/// Makes pieces of whatever cracks have parted from one that had `grains`. They move as they did within it.
/// Gives those of them that are loose, with the first number kept by one; none if it is still whole.
Indices split(const Rock& rock, const Settings& settings, const Direction& direction, const Indices& grains,
              State& state);

/// Gives the parts of a piece that a blow has shattered their motion. It was not stopped as a whole, so they keep much
/// of what it had `before`, and they burst apart with some of the energy that it has lost.
void scatter(const Piece& before, const Piece& stopped, const Indices& parts, std::uint64_t seed, State& state);

/// Strengthens the parts of a piece that broke under `ratio` times its strength: the smaller the more, and some by
/// far more than others. Without this, one fall would grind all to single grains.
void harden(const Piece& whole, const Indices& parts, double ratio, std::uint64_t seed, State& state);

}  // namespace welter::fracture
