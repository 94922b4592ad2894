#include "shot/soft/schedule.h"

#include <algorithm>

namespace welter::passes {

std::span<const double> Schedule::samples_in(const FrameRange& leg) const {
    return {leg.first == clock.first_frame ? samples.begin() : std::ranges::upper_bound(samples, leg.first),
            std::ranges::upper_bound(samples, leg.last)};
}

TimeSpan Schedule::span_of(const FrameRange& leg) const {
    return {clock.rate.time_of(leg.first) + (leg.first == clock.first_frame ? 0 : 1.5 * time_tolerance),
            clock.rate.time_of(leg.last)};
}

}  // namespace welter::passes
