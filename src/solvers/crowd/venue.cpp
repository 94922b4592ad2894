#include "solvers/crowd/venue.h"

namespace welter {

const Physique& Venue::physique(const Asset& asset, double scale) {
    return physiques_.try_emplace({&asset, scale}, asset, scale).first->second;
}

const Physique& Venue::physique(const AgentSettings& agent) {
    if (agent.parts.empty()) return physique(*agent.asset, agent.scale);
    const std::vector<Physique::Member> members = members_of(agent);
    ByteWriter key;
    key.put_list(members);
    return nested_physiques_.try_emplace(key.take(), members).first->second;
}

const Role& Venue::role(const Asset& asset, const std::shared_ptr<const Motion>& motion) {
    return roles_.try_emplace({&asset, motion.get()}, physique(asset, 1), puppets_.get(asset, motion.get()), motion)
        .first->second;
}

}  // namespace welter
