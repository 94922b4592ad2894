#pragma once

#include "core/keyed.h"

namespace welter {

class TimeScale;

/// One step of a layer's time.
struct Moment {
    /// Where it starts, in frames and in the shot's seconds.
    double frame = 0;
    double time = 0;
    /// How long it is, in frames and in simulated seconds.
    double frames = 0;
    double duration = 0;
    /// Simulated seconds in one of the shot's. > 0.
    double time_scale = 1;
    /// If so, nothing is to move in it, and `duration` is as if time ran at the shot's rate.
    bool is_frozen = false;
    /// What it came from, if anything.
    const TimeScale* clock = nullptr;

    /// Whether it is the first step that starts at or after `when`, a frame.
    [[nodiscard]] bool is_first_from(double when) const { return frame >= when - 1e-6 && frame - frames < when - 1e-6; }
    /// The simulated seconds of a step of as many frames that starts at another; 0 if that is frozen.
    [[nodiscard]] double duration_from(double start) const;
};

/// How fast simulated time runs against the shot's, frame by frame.
class TimeScale {
public:
    /// Anything slower stands still.
    static constexpr double slowest = 1e-3;

    TimeScale() = default;
    /// `rate` is >= 0, and has no factors.
    explicit TimeScale(Keyed rate) : rate_(std::move(rate)) {}

    [[nodiscard]] const Keyed& keyed() const { return rate_; }
    /// Whether it is the shot's time throughout.
    [[nodiscard]] bool is_plain() const;
    /// The greatest that it gets, or 1 if that is more: how many times its usual steps a frame needs.
    [[nodiscard]] double haste() const;
    /// 0 where it is frozen.
    [[nodiscard]] double at(double frame) const;
    /// The simulated frames that pass from one frame to a later one.
    [[nodiscard]] double frames_between(double from, double to) const;
    /// One of the `steps` of a frame. It must not outlive this.
    [[nodiscard]] Moment moment(const FrameRate& rate, int frame, int step, int steps) const;
    /// All the steps from one frame to another.
    [[nodiscard]] std::vector<Moment> moments(const FrameRate& rate, const FrameRange& frames, int steps) const;
    /// `frame`, or if the step that starts there is frozen, the start of the next that is not. Infinite if none is.
    [[nodiscard]] double thawed(double frame, int steps) const;

private:
    Keyed rate_ = Keyed::constant(1);
};

}  // namespace welter
