#pragma once

#include "scene/puppet.h"

namespace welter {

/// Motion that an agent is to replay, whatever it meets. Asked from many threads.
class Script {
public:
    virtual ~Script() = default;
    [[nodiscard]] virtual PuppetPose pose_at(double frame) const = 0;
    /// When the motion leaves the agent's clip, or the first of its parts'; infinite if it never does.
    [[nodiscard]] virtual double trigger_frame() const = 0;
    /// The frame of the first event of that kind which befalls that `Event::part` at or after the frame `from`;
    /// infinite if none does.
    [[nodiscard]] virtual double frame_of(std::string_view kind, std::string_view part, double from) const = 0;
};

}  // namespace welter
