#pragma once

#include "shot/diff/diff.h"

/// The parts of `diff_takes`.
namespace welter {

/// One layer of a take.
struct TakeLayer {
    const Take& take;
    std::size_t index = 0;
};

/// The verdict of each agent of two crowds, without causes.
void compare_agents(const TakeLayer& before, const TakeLayer& after, LayerDiff& layer, Reporter& reporter);

/// The layers that changed, among those that a layer names as its colliders and as its liquids.
struct ChangedSources {
    std::vector<std::string> colliders;
    std::vector<std::string> liquids;
};

/// Gives causes to `layer.agents`.
void find_causes(const History& before, const History& after, const FrameRate& rate, const ChangedSources& sources,
                 LayerDiff& layer);

/// The objects that differ at any time in `span`.
[[nodiscard]] std::vector<ObjectDiff> compare_objects(const Scene& before, const Scene& after, const TimeSpan& span,
                                                      const FrameRate& rate);

}  // namespace welter
