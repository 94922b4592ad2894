#pragma once

#include <map>

#include "scene/puppet_scene.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// The model that draws an asset: its own, with a joint for each body that drives none, and with the bodies' meshes.
/// Where the asset's model has no skin, a body with no mesh shows its shapes.
[[nodiscard]] Puppet make_puppet(const Asset& asset);

/// Makes the puppet of each asset and motion once. They must outlive it.
class PuppetCache {
public:
    /// Posed by `acts`, or at rest with none. Its skin is cut between any `regions`, one for each joint.
    [[nodiscard]] const std::shared_ptr<const Puppet>& get(const Asset& asset, const Acts& acts,
                                                           const std::vector<int>& regions = {});
    /// An agent and its parts, with no attributes, and with skins cut wherever its cues and detachments may part them.
    [[nodiscard]] PuppetAgent look_of(const AgentSettings& agent);

private:
    /// The first asset that it was given which is drawn as this one is.
    const Asset& first_alike(const Asset& asset);

    std::map<const Asset*, const Asset*> firsts_;
    /// A few assets that look different, for each name.
    std::map<std::string, std::vector<const Asset*>> looks_;
    std::map<std::tuple<const Asset*, Acts, std::vector<int>>, std::shared_ptr<const Puppet>> puppets_;
};

}  // namespace welter
