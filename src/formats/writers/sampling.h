#pragma once

#include <map>

#include "formats/formats.h"

namespace welter::writers {

/// When to sample what changes at the times `own`: at least once.
[[nodiscard]] inline std::vector<double> times_to_write(std::span<const double> own, const WriteOptions& options) {
    if (own.empty()) return {options.times.empty() ? 0 : options.times.front()};
    return options.times.empty() ? std::vector(own.begin(), own.end()) : options.times;
}

/// Orders the samples of many things by time, since a scene may keep only its latest few in memory.
class Agenda {
public:
    void add(std::size_t thing, std::span<const double> times) {
        for (const double time : times) things_[time].push_back(thing);
        total_ += std::int64_t(times.size());
    }
    /// Calls `visit(thing, time)` for each.
    template <class Visit>
    void run(const std::string& task, Reporter& reporter, const Visit& visit) const {
        std::int64_t done = 0;
        for (const auto& [time, things] : things_) {
            for (const std::size_t thing : things) {
                visit(thing, time);
                reporter.progress(task, ++done, total_);
            }
        }
    }

private:
    std::map<double, std::vector<std::size_t>> things_;
    std::int64_t total_ = 0;
};

/// The straight pieces that stand for a bent segment of a curve.
inline constexpr int curve_steps = 8;

}  // namespace welter::writers
