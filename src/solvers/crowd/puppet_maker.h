#pragma once

#include "scene/puppet.h"
#include "solvers/crowd/asset.h"

namespace welter {

/// The model that draws an asset: its own, with a joint for each body that drives none, and with the bodies' meshes.
/// Where the asset's model has no skin, a body with no mesh shows its shapes.
[[nodiscard]] Puppet make_puppet(const Asset& asset);

/// `puppet` posed by a clip of the asset's model.
[[nodiscard]] Puppet with_clip(Puppet puppet, const Clip& clip);

}  // namespace welter
