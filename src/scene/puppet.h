#pragma once

#include <memory>

#include "scene/model.h"

namespace welter {

/// All that is needed to draw agents of one asset and clip from the poses of their bodies, which are far fewer than
/// their joints. Each body drives one joint, and carries others as the clip poses them against that one.
struct Puppet {
    /// Has at least one mesh. Its own clips are not used.
    std::shared_ptr<const Model> model;
    /// Poses the joints that are carried.
    Clip detail;
    /// For each body, the joint that it drives.
    std::vector<std::int32_t> driven_joints;
    /// For each joint, the body that drives or carries it.
    std::vector<std::int32_t> owners;
};

/// One puppet at one time.
struct PuppetPose {
    /// A point near the puppet, in world space.
    Vec3d origin;
    /// Where `Puppet::detail` is sampled. Seconds.
    double detail_time = 0;
    /// Each driven joint: its offset from `origin` in metres, and its rotation in the world.
    std::vector<Rigidf> joints;
};

/// Every joint of a puppet that is `scale` times its model's size, with positions measured from `from` in the world
/// and divided by `scale`: what `SkinnedMesh::posed` takes.
[[nodiscard]] std::vector<Rigidf> joint_pose(const Puppet& puppet, const PuppetPose& pose, const Vec3d& from,
                                             double scale);

}  // namespace welter
