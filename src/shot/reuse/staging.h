#pragma once

#include "shot/layers/layer.h"
#include "shot/reuse/production.h"

namespace welter {

/// Records a production as a layer of the run's take, simulating only what no earlier run has, and completes `result`.
/// Gives the root of its puppets. If it throws, the take has the finished chapters, for a draft.
[[nodiscard]] Hash stage_production(const Production& production, const LayerInfo& layer, LayerRun& run,
                                    LayerResult& result);

/// Says in `result` what is out of date, without simulating or writing. If nothing is, gives the root of its puppets,
/// provided that the store has them.
[[nodiscard]] std::optional<Hash> forecast_production(const Production& production, const LayerInfo& layer,
                                                      const LayerRun& run, LayerResult& result);

}  // namespace welter
