#pragma once

namespace welter::bench {

/// Times teams of horses and chariots beside ragdolls, for each body. Prints a table to standard output.
void time_teams(int teams, int ragdolls);

}  // namespace welter::bench
