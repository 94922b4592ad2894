#pragma once

#include "solvers/soft/player.h"
#include "solvers/surroundings/surroundings.h"

namespace welter::soft {

/// A strip with no thickness displaces as if it had this. Metres.
inline constexpr double least_sheet_depth = 1e-6;

/// Before a step begins: gives a body what blasts give it, and sets its `draughts`. Returns a box around all the places
/// that it asked about.
Boundsd expose(Player& player, const Surroundings& surroundings, const Step& step);

}  // namespace welter::soft
