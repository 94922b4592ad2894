#pragma once

#include "solvers/soft/player.h"

namespace welter::soft {

/// Before a step: lets go of obstacles that are hidden or gone.
void drop_lost_grips(Player& player, const Step& step, std::vector<Event>& events);
/// After a step: lets go where the rules say so, and grips where a free point has come to an obstacle.
void update_grips(Player& player, const Step& step, std::vector<Event>& events);

}  // namespace welter::soft
