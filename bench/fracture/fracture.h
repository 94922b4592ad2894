#pragma once

namespace welter::bench {

/// A ledge through its collapse on two threads, at 100,000 tetrahedra, and at 10,000 by being shorter or coarser.
void time_fracture();
/// Nine agents for each metre of a ledge that they break, at two cell sizes and three seeds: where they end up.
void time_ledge(int agents);

}  // namespace welter::bench
