#pragma once

#include "shot/assets/agent_keys.h"
#include "shot/layers/regions.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// What an agent or one of its parts has besides its settings.
struct PlannedPart {
    /// Those of its triggers, as indices into the layer's.
    std::vector<std::size_t> regions;
    std::vector<Attribute> attributes;
};

struct PlannedAgent : PlannedPart {
    /// Without the regions of its triggers.
    AgentSettings settings;
    std::vector<PlannedPart> parts;

    /// As in `AgentSettings`.
    [[nodiscard]] const PlannedPart& part(std::size_t index) const { return index == 0 ? *this : parts[index - 1]; }
    [[nodiscard]] PlannedPart& part(std::size_t index) { return index == 0 ? *this : parts[index - 1]; }
};

/// One agent from its table alone, in no layer.
[[nodiscard]] PlannedAgent read_lone_agent(const Value& table, RegionSet& regions, LayerGraph& graph);

/// The agents of a crowd layer that simulates `frames`, in order of name: its skeletons, its placements and its named
/// agents, each under the layer's defaults, its placement, the globs that fit it and its own table. The layer's keys
/// are checked.
[[nodiscard]] std::vector<PlannedAgent> read_agents(const Value& layer, const FrameRange& frames, RegionSet& regions,
                                                    LayerGraph& graph, bool may_be_none = false);

}  // namespace welter
