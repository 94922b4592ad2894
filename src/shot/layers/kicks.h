#pragma once

#include "shot/assets/loaded_asset.h"

namespace welter {

/// Adds the `kicks` of an agent or of one of its parts to the parts that they reach. `index` is that of the one whose
/// key it is, as in `AgentSettings::part`, and `loaded` is its asset.
void read_kicks(const Value& list, const LoadedAsset& loaded, std::size_t index, AgentSettings& agent);

}  // namespace welter
