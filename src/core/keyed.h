#pragma once

#include <vector>

#include "core/time.h"

namespace welter {

/// A number that may change through a shot: linear between its keys, and held at the ends.
struct Keyed {
    /// Increasing. Empty for a constant.
    std::vector<double> frames;
    /// One for each frame, or the constant alone.
    std::vector<double> values{0.0};
    /// Whether `frames` count from the agent's trigger and not from frame 0.
    bool after_trigger = false;
    /// Other curves that multiply this one.
    std::vector<Keyed> factors;

    static Keyed constant(double value) { return {{}, {value}, false}; }

    [[nodiscard]] double at(double frame, double trigger_frame = 0) const {
        const Bracket keys = bracket(frames, after_trigger ? frame - trigger_frame : frame);
        double value = values[keys.before] + (values[keys.after] - values[keys.before]) * keys.weight;
        for (const Keyed& factor : factors) value *= factor.at(frame, trigger_frame);
        return value;
    }
};

}  // namespace welter
