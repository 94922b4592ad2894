#pragma once

#include "core/time.h"
#include "scene/puppet.h"
#include "solvers/crowd/legs.h"
#include "solvers/crowd/motion.h"

namespace welter {

/// An asset together with the motion that it plays, if any: what all agents with both in common share, at any scale.
class Role {
public:
    /// `physique` is the asset at scale 1, and `posed` its puppet under `clip`.
    Role(const Physique& physique, std::shared_ptr<const Puppet> posed, std::shared_ptr<const Motion> clip);

    /// The pose of each body at a time of `Motion::on_the_spot`; with no motion, the rest pose.
    void sample(double clip_time, float scale, std::span<Rigidf> pose) const;
    /// Only the rotation, of one body.
    [[nodiscard]] Quatf rotation(double clip_time, std::size_t body) const;

    std::shared_ptr<const Motion> motion;
    std::shared_ptr<const Puppet> puppet;
    std::vector<Leg> legs;
    std::vector<bool> is_in_leg;
    /// Of its shapes at rest.
    Vec3f size;
    /// Over the level, from where its first body mostly is on the clip, which is re-rooted, to where that is at rest.
    Vec3d rest_offset;

private:
    [[nodiscard]] Bracket frames_at(double clip_time) const;

    std::size_t body_count_;
    /// Frame after frame.
    std::vector<Rigidf> poses_;
};

}  // namespace welter
