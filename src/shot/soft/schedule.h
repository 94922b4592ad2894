#pragma once

#include "solvers/soft/world.h"
#include "store/take_info.h"

namespace welter::passes {

/// When a layer is simulated, and in what.
struct Schedule {
    soft::Clock clock;
    /// Frames, increasing, from the clock's first to a whole one. Every whole frame is among them.
    std::vector<double> samples;
    SurroundingSettings surroundings;

    [[nodiscard]] int last_frame() const { return int(samples.back()); }
    /// Those after the first frame up to the last; and the first too, if the layer starts there.
    [[nodiscard]] std::span<const double> samples_in(const FrameRange& leg) const;
    /// The times for which a passage has samples and events.
    [[nodiscard]] TimeSpan span_of(const FrameRange& leg) const;
};

}  // namespace welter::passes
