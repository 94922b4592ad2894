#include "solvers/surroundings/moment.h"

#include <cstdint>

#include "core/vec.h"

namespace welter {

double Moment::duration_from(double start) const {
    return clock == nullptr ? duration : duration / time_scale * clock->at(start + frames / 2);
}

bool TimeScale::is_plain() const { return std::ranges::count(rate_.values, 1.0) == std::ssize(rate_.values); }

double TimeScale::haste() const { return std::max(1.0, std::ranges::max(rate_.values)); }

double TimeScale::at(double frame) const {
    const double scale = rate_.at(frame);
    return scale < slowest ? 0 : scale;
}

double TimeScale::frames_between(double from, double to) const {
    double sum = 0;
    for (const double key : rate_.frames) {
        if (key <= from || key >= to) continue;
        sum += (key - from) * rate_.at((from + key) / 2);
        from = key;
    }
    return sum + (to - from) * rate_.at((from + to) / 2);
}

Moment TimeScale::moment(const FrameRate& rate, int frame, int step, int steps) const {
    const double start = frame + double(step) / steps, frames = 1.0 / steps, scale = at(start + frames / 2);
    const double running = scale > 0 ? scale : 1;
    return {start, rate.time_of(start), frames, rate.time_of(frames) * running, running, scale == 0, this};
}

std::vector<Moment> TimeScale::moments(const FrameRate& rate, const FrameRange& frames, int steps) const {
    std::vector<Moment> all;
    for (int frame = frames.first; frame < frames.last; ++frame) {
        for (int step = 0; step < steps; ++step) all.push_back(moment(rate, frame, step, steps));
    }
    return all;
}

double TimeScale::thawed(double frame, int steps) const {
    const double first = std::ceil((frame - 1e-6) * steps);
    for (auto step = std::int64_t(first);; ++step) {
        const double start = double(step) / steps;
        if (at(start + 0.5 / steps) > 0) return double(step) == first ? frame : start;
        const auto next = std::ranges::upper_bound(rate_.frames, start);
        if (next == rate_.frames.end()) return infinity;
        if (at(*next) == 0 && at(start) == 0) step = std::max(step, std::int64_t(*next * steps) - 2);
    }
}

}  // namespace welter
