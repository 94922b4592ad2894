#include "core/time.h"

#include <algorithm>

namespace welter {

Bracket bracket(std::span<const double> times, double time) {
    const auto after = std::size_t(std::upper_bound(times.begin(), times.end(), time + time_tolerance) - times.begin());
    if (after == 0) return {};
    const std::size_t before = after - 1;
    if (after == times.size() || time <= times[before] + time_tolerance) return {before, before, 0};
    return {before, after, (time - times[before]) / (times[after] - times[before])};
}

}  // namespace welter
