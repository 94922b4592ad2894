#pragma once

#include "geometry/region.h"
#include "scene/puppet_scene.h"
#include "shot/values/value.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// A joint of an agent that a later layer rides.
struct FollowedJoint {
    std::string agent;
    /// Of the model; or empty for the one that `body` drives.
    std::string joint;
    std::size_t body = 0;
    /// The path of the part that it is in; empty for the agent's own.
    std::string part;
};

/// What a path such as "rider/Neck" names in an agent; by default its first body. Throws InputError at `where`.
[[nodiscard]] FollowedJoint find_followed_joint(const AgentSettings& agent, const std::string& path,
                                                const Value& where);

/// How the joint moves through the crowd's samples. Throws InputError, with no place, if the agent lacks it, as one
/// may that a lock holds to an older asset.
[[nodiscard]] Region::Attachment follow_joint(const PuppetCrowd& crowd, const FollowedJoint& followed);

}  // namespace welter
