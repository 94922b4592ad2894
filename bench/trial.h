#pragma once

#include <functional>

#include "referee.h"

namespace welter::bench {

using MakeEngine = std::unique_ptr<Engine> (*)(const Stage&, const Tuning&);

/// Three seconds: the fall, the blows and the settling.
inline constexpr int trial_frames = 72;

/// One engine on one stage.
struct Trial {
    Tuning tuning;
    /// Of the wall clock, for all frames; infinite if it was stopped early.
    double seconds = 0;
    /// What 99.9% stay under. Metres.
    double gap = 0;
    double depth = 0;
    /// Whether 99.9% of gaps are under 5 mm, and of depths under 1 cm.
    bool passes = false;
};

/// Given a number of overlaps that it would not exceed, a trial stops as soon as it is sure to fail.
[[nodiscard]] Trial run_trial(MakeEngine make, const Stage& stage, const Tuning& tuning, int threads = 1,
                              std::optional<std::size_t> most_overlaps = {});

/// The cheapest trial that passes on `stage`. Each of `families` is tried at several rates on `small`, a smaller crowd
/// of the same kind; the quickest that passes is run on `stage`, at a higher rate if it must be. If none passes, the
/// first family at the highest rate on `small`, with no time.
[[nodiscard]] Trial find_cheapest(MakeEngine make, std::span<const Tuning> families, const Stage& small,
                                  const Stage& stage, const std::function<void(const Trial&)>& report);

}  // namespace welter::bench
