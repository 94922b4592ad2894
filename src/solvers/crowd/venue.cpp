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

const Role& Venue::role(const AgentSettings& part) {
    const Asset& asset = *part.asset;
    const Acts acts = part.acts();
    return roles_.try_emplace({&asset, acts}, physique(asset, 1), puppets_.get(asset, acts), acts).first->second;
}

}  // namespace welter
