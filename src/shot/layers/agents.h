#pragma once

#include "shot/layers/regions.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// The keys that an agent takes, wherever they are given.
[[nodiscard]] const Keys& agent_keys();

struct PlannedAgent {
    /// Without the regions of its triggers.
    AgentSettings settings;
    /// Those regions, as indices into the layer's.
    std::vector<std::size_t> regions;
    std::vector<Attribute> attributes;
};

/// The agents of a crowd layer that simulates `frames`, in order of name: its placements and its named agents, each
/// under the layer's defaults, its placement, the globs that fit it and its own table. The layer's keys are checked.
[[nodiscard]] std::vector<PlannedAgent> read_agents(const Value& layer, const FrameRange& frames, RegionSet& regions,
                                                    LayerGraph& graph, bool may_be_none = false);

}  // namespace welter
