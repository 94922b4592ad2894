#pragma once

namespace welter::bench {

/// A dam break beside Mantaflow's, and its cost and memory at two sizes.
void time_liquid();

}  // namespace welter::bench
