#include "scene/puppet.h"

namespace welter {

std::vector<Rigidf> joint_pose(const Puppet& puppet, const PuppetPose& pose, const Vec3d& from, double scale) {
    std::vector<Rigidf> joints = puppet.detail.sample(pose.detail_time);
    puppet.model->skeleton.to_model_space(joints);
    std::vector<Rigidd> from_clip;
    from_clip.reserve(pose.joints.size());
    for (std::size_t body = 0; body < pose.joints.size(); ++body) {
        Rigidd driven = pose.joints[body].as<double>();
        driven.position = (pose.origin - from + driven.position) / scale;
        from_clip.push_back(driven * inverse(joints[puppet.driven_joints[body]].as<double>()));
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        joints[i] = (from_clip[puppet.owners[i]] * joints[i].as<double>()).as<float>();
    }
    return joints;
}

}  // namespace welter
