#pragma once

#include "store/history.h"

namespace welter {

/// For each agent of a history, the peak load of each of its constraints; none for one that was never simulated.
/// Reads on the threads of the current oneTBB arena.
[[nodiscard]] std::vector<std::vector<PeakLoad>> read_peak_loads(const History& history);

}  // namespace welter
