#include "solvers/crowd/venue.h"

namespace welter {

const Physique& Venue::physique(const Asset& asset, double scale) {
    return physiques_.try_emplace({&asset, scale}, asset, scale).first->second;
}

const Role& Venue::role(const Asset& asset, const std::shared_ptr<const Motion>& motion) {
    return roles_.try_emplace({&asset, motion.get()}, physique(asset, 1), puppets_.get(asset, motion.get()), motion)
        .first->second;
}

}  // namespace welter
