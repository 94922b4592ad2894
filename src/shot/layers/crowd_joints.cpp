#include "shot/layers/crowd_joints.h"

#include "core/error.h"
#include "scene/memory_scene.h"

namespace welter {

Region::Attachment follow_joint(const PuppetCrowd& crowd, const FollowedJoint& followed) {
    const auto agent = std::ranges::find(crowd.agents, followed.agent, &PuppetAgent::name);
    const Puppet& puppet = *agent->puppet;
    const int driven = followed.body < puppet.driven_joints.size() ? puppet.driven_joints[followed.body] : -1;
    const int joint = followed.joint.empty() ? driven : puppet.model->skeleton.find(followed.joint);
    if (joint < 0) {
        throw InputError({}, followed.agent +
                                 " is locked to a take in which it has no such part; unlock it, or name "
                                 "another part");
    }
    std::vector<Affine> track;
    for (std::size_t sample = 0; sample < crowd.times.size(); ++sample) {
        const PuppetPose pose = crowd.poses->pose(agent - crowd.agents.begin(), sample);
        Affine& transform =
            track.emplace_back(Affine::from(joint_pose(puppet, pose, pose.origin, agent->scale)[joint]));
        transform.position = pose.origin + transform.position * agent->scale;
    }
    auto scene = std::make_shared<MemoryScene>();
    const ObjectId id = scene->add_transform(no_object, followed.agent, std::move(track), crowd.times);
    return {scene, id};
}

}  // namespace welter
