#pragma once

#include "core/time.h"
#include "scene/puppet.h"
#include "solvers/crowd/legs.h"

namespace welter {

/// An asset together with the motions that it plays, if any: what all agents with both in common share, at any scale.
class Role {
public:
    struct Act {
        const Motion* motion = nullptr;
        /// Where it begins in the puppet's clip. Seconds.
        double start = 0;
        /// The least `Leg::hover`.
        float hover = 0;
        /// The farthest that the centre of a body gets from the track, over the level.
        float spread = 0;
    };
    struct Limb {
        std::uint16_t body = 0;
        /// The body that it hangs from, or -1, and where it does so in its own space.
        int parent = -1;
        Vec3f socket;
        std::vector<Leg::Pad> pads;
    };

    /// `physique` is the asset at scale 1, and `posed` its puppet under `motions`, which must outlive it.
    Role(const Physique& physique, std::shared_ptr<const Puppet> posed, const Acts& motions);

    /// The act that has a time of the puppet's clip.
    [[nodiscard]] std::size_t act_at(double clip_time) const;

    /// The pose of each body at a time of the puppet's clip; with no motion, the rest pose.
    void sample(double clip_time, float scale, std::span<Rigidf> pose) const;
    /// Only the rotation, of one body.
    [[nodiscard]] Quatf rotation(double clip_time, std::size_t body) const;

    /// That of the first act.
    const Motion* motion;
    std::vector<Act> acts;
    /// Each body after its parent; none unless there are several acts.
    std::vector<Limb> limbs;
    std::shared_ptr<const Puppet> puppet;
    std::vector<Leg> legs;
    std::vector<bool> is_in_leg;
    /// Of its shapes at rest.
    Vec3f size;
    /// Over the level, from where its first body mostly is on the clip, which is re-rooted, to where that is at rest.
    Vec3d rest_offset;

private:
    void list_limbs(const Physique& physique);
    [[nodiscard]] Bracket frames_at(double clip_time) const;

    std::size_t body_count_;
    /// Frame after frame.
    std::vector<Rigidf> poses_;
};

}  // namespace welter
