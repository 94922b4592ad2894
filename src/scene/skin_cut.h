#pragma once

#include "scene/puppet.h"

namespace welter {

/// Cuts a puppet's skin between regions, so that they can part with no stretched face. `regions` has a number for each
/// joint. A face goes with the region that it follows most, and points on a cut are doubled. Each closed cut gets a
/// lid on either side, in the face set "cut". Until its regions part, the skin lies exactly as it did.
[[nodiscard]] Puppet with_cut_skin(Puppet puppet, std::span<const int> regions);

}  // namespace welter
