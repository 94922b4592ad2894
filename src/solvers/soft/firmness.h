#pragma once

#include "solvers/soft/player.h"

namespace welter::soft {

/// Whether a body's contacts are far enough from being met to be worth another solve. Firms up those that lag.
[[nodiscard]] bool is_unsettled(Player& player, int round);

/// After a step, keeps the slip that friction holds, and eases forgiven depths and firmness.
void carry_contacts_on(Player& player, const Step& step);

}  // namespace welter::soft
