#pragma once

#include <memory>

#include "scene/model.h"

namespace welter {

/// Stands in for a joint across a cut in the skin. It is that joint until the two sides part, and from then on stays
/// with `carrier`.
struct StandIn {
    std::int32_t joint = 0;
    std::int32_t carrier = 0;

    friend auto operator<=>(const StandIn&, const StandIn&) = default;
};

/// All that is needed to draw agents of one asset and clip from the poses of their bodies, which are far fewer than
/// their joints. Each body drives one joint, and carries others as the clip poses them against that one.
struct Puppet {
    /// Its own clips are not used.
    std::shared_ptr<const Model> model;
    /// Poses the joints that are carried.
    Clip detail;
    /// For each body, the joint that it drives.
    std::vector<std::int32_t> driven_joints;
    /// For each joint, the body that drives or carries it.
    std::vector<std::int32_t> owners;
    /// The model's skin numbers these after the joints of its skeleton.
    std::vector<StandIn> stand_ins;
    /// The names of the asset's constraints.
    std::vector<std::string> constraints;
};

/// A body that has come off a puppet. Stored as it lies in memory.
struct LooseBody {
    std::int32_t body = 0;
    /// Above 0, and the same for bodies that are still together. What came off later has a higher one.
    std::int32_t piece = 0;
    /// For a body that was split from another as it came off: the joint that it drives, and that other. Else -1.
    std::int32_t joint = -1;
    std::int32_t host = -1;
    /// The time of the clip at which the joints that it carries stopped.
    double detail_time = 0;
};

/// What is left of an earlier clip in the joints that are carried. Stored as it lies in memory.
struct DetailFade {
    /// Where `Puppet::detail` is sampled for it; negative until the puppet first changes its clip. Seconds.
    double time = -1;
    /// 0 to 1.
    double weight = 0;
};

/// One puppet at one time.
struct PuppetPose {
    /// A point near the puppet, in world space.
    Vec3d origin;
    /// Where `Puppet::detail` is sampled. Seconds.
    double detail_time = 0;
    /// Each driven joint: its offset from `origin` in metres, and its rotation in the world. After the puppet's own
    /// come those of bodies that were split off.
    std::vector<Rigidf> joints;
    /// In order of body.
    std::vector<LooseBody> loose;
    /// One for each part of an agent that has any. They have none of their own.
    std::vector<PuppetPose> parts;
    DetailFade fade;

    /// Itself for 0, and else that part, counting from 1.
    [[nodiscard]] const PuppetPose& part(std::size_t index) const { return index == 0 ? *this : parts[index - 1]; }
};

/// The most that a constraint bore over any one step, and the frames at which those steps began. Stored as it lies in
/// memory.
struct PeakLoad {
    /// N.
    float force = 0;
    float force_frame = 0;
    /// N m.
    float torque = 0;
    float torque_frame = 0;

    /// Takes in a later one.
    void add(const PeakLoad& later) {
        if (later.force > force) *this = {later.force, later.force_frame, torque, torque_frame};
        if (later.torque > torque) *this = {force, force_frame, later.torque, later.torque_frame};
    }
};

/// Takes in later loads, constraint by constraint. Either list may be empty.
void add_loads(std::vector<PeakLoad>& loads, std::span<const PeakLoad> later);

/// Every joint and stand-in of a puppet that is `scale` times its model's size, with positions measured from `from` in
/// the world and divided by `scale`: what `SkinnedMesh::posed` takes.
[[nodiscard]] std::vector<Rigidf> joint_pose(const Puppet& puppet, const PuppetPose& pose, const Vec3d& from,
                                             double scale);

/// Gives `body` a joint, and those below it that go with the same body as it does.
void give_joints(const Skeleton& skeleton, int joint, std::int32_t body, std::vector<std::int32_t>& owners);

/// The pose at `t` of the way from one to a later one. Beyond 1 it carries on. `turns_evenly` costs more, and matters
/// where they are far apart.
[[nodiscard]] PuppetPose blended(PuppetPose a, const PuppetPose& b, double t, bool turns_evenly = false);

[[nodiscard]] bool same_bits(const PuppetPose& a, const PuppetPose& b);

}  // namespace welter
