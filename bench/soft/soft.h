#pragma once

namespace welter::bench {

/// Prints a table of a cantilever in welter and in Jolt, each at its cheapest settings within 5% of its converged sag.
void time_cantilever();

/// Prints what the example's octopus costs with 100,000 tetrahedra and 2,000 suckers, on two threads.
void time_octopus();

}  // namespace welter::bench
