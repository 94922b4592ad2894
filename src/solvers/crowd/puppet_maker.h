#pragma once

#include <map>

#include "scene/puppet.h"
#include "solvers/crowd/asset.h"
#include "solvers/crowd/motion.h"

namespace welter {

/// The model that draws an asset: its own, with a joint for each body that drives none, and with the bodies' meshes.
/// Where the asset's model has no skin, a body with no mesh shows its shapes.
[[nodiscard]] Puppet make_puppet(const Asset& asset);

/// Makes the puppet of each asset and motion once. They must outlive it.
class PuppetCache {
public:
    /// Posed by `motion`, or at rest if that is null.
    [[nodiscard]] const std::shared_ptr<const Puppet>& get(const Asset& asset, const Motion* motion);

private:
    std::map<std::pair<const Asset*, const Motion*>, std::shared_ptr<const Puppet>> puppets_;
};

}  // namespace welter
