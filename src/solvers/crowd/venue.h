#pragma once

#include <map>

#include "solvers/crowd/puppet_maker.h"
#include "solvers/crowd/role.h"
#include "solvers/crowd/settings.h"
#include "solvers/rigid/world.h"

namespace welter {

/// What crowds under the same rules can share, one at a time: the colliders, the surroundings, and all that is derived
/// from assets and motions. No result depends on what it was used for before.
class Venue {
public:
    /// The assets and motions that it is asked about must outlive it.
    explicit Venue(CrowdSettings rules)
        : settings(std::move(rules)), collider(settings.colliders), surroundings(settings.surroundings) {}

    [[nodiscard]] const Physique& physique(const Asset& asset, double scale);
    [[nodiscard]] const Physique& physique(const AgentSettings& agent);
    [[nodiscard]] const Role& role(const AgentSettings& part);

    const CrowdSettings settings;
    Collider collider;
    Surroundings surroundings;
    RigidWorld world;

private:
    std::map<std::pair<const Asset*, double>, Physique> physiques_;
    std::map<Bytes, Physique> nested_physiques_;
    PuppetCache puppets_;
    std::map<std::pair<const Asset*, Acts>, Role> roles_;
};

}  // namespace welter
