#include "solvers/crowd/venue.h"

#include "solvers/crowd/puppet_maker.h"

namespace welter {

const Physique& Venue::physique(const Asset& asset, double scale) {
    return physiques_.try_emplace({&asset, scale}, asset, scale).first->second;
}

const Role& Venue::role(const Asset& asset, const std::shared_ptr<const Motion>& motion) {
    if (!puppets_.contains(&asset)) puppets_.emplace(&asset, make_puppet(asset));
    return roles_.try_emplace({&asset, motion.get()}, physique(asset, 1), puppets_.at(&asset), motion).first->second;
}

}  // namespace welter
