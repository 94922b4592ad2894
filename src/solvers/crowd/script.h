#pragma once

#include "scene/puppet.h"

namespace welter {

/// Motion that an agent is to replay, whatever it meets. Asked from many threads.
class Script {
public:
    virtual ~Script() = default;
    [[nodiscard]] virtual PuppetPose pose_at(double frame) const = 0;
    /// When the motion leaves the agent's clip; infinite if it never does.
    [[nodiscard]] virtual double trigger_frame() const = 0;
};

/// The pose at `t` of the way from one to another. Beyond 1 it carries on.
[[nodiscard]] inline PuppetPose blended(PuppetPose a, const PuppetPose& b, double t) {
    a.origin = lerp(a.origin, b.origin, t);
    // The clip's time jumps where its loop starts over.
    const bool jumps = b.detail_time < a.detail_time;
    a.detail_time += (b.detail_time - a.detail_time) * (jumps ? double(t >= 0.5) : t);
    for (std::size_t i = 0; i < a.joints.size(); ++i) a.joints[i] = nlerp(a.joints[i], b.joints[i], float(t));
    return a;
}

}  // namespace welter
