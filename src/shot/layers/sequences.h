#pragma once

#include "shot/layers/graph.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// Reads an agent's or a part's `clip`, which may be a sequence, into its motion, its speed and its changes.
/// `first_frame` is that of the layer.
void read_clips(const Value& clip, const LoadedAsset& asset, int first_frame, LayerGraph& graph,
                AgentSettings& settings);

/// Adds the changes that `recover` asks for. `simulate` has the frames at which it is to fall again, and may be null.
void read_recoveries(const Value& recover, const Value* simulate, const LoadedAsset& asset, LayerGraph& graph,
                     AgentSettings& settings);

}  // namespace welter
