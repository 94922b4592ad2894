#pragma once

namespace welter::bench {

/// Prints how well a column keeps to its path over the mountain, and what it costs on clips and simulated.
void time_paths(int agents);

}  // namespace welter::bench
