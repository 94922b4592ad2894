#include "shot/layers/crowd_joints.h"

#include "core/error.h"
#include "scene/memory_scene.h"
#include "shot/assets/bodies.h"
#include "shot/values/keys.h"

namespace welter {

FollowedJoint find_followed_joint(const AgentSettings& agent, const std::string& path, const Value& where) {
    std::vector<std::string> names;
    std::vector<FollowedJoint> joints;
    for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
        const Asset& asset = *agent.part(i).asset;
        const std::string part = i == 0 ? "" : agent.part(i).name;
        const auto add = [&](const std::string& name, const std::string& joint, std::size_t body) {
            names.emplace_back(part).append(part.empty() || name.empty() ? "" : "/").append(name);
            joints.push_back({agent.name, joint, body, part});
        };
        if (asset.bodies.empty()) continue;
        if (path.empty()) return {.agent = agent.name, .part = part};
        if (i > 0) add("", "", 0);
        for (const std::string& joint : asset.model ? joint_names(asset.model->skeleton) : std::vector<std::string>{})
            add(joint, joint, 0);
        for (std::size_t body = 0; body < asset.bodies.size(); ++body) add(asset.bodies[body].name, "", body);
    }
    return joints[index_of_name(path, names, "joint or body", where)];
}

Region::Attachment follow_joint(const PuppetCrowd& crowd, const FollowedJoint& followed) {
    const auto agent = std::ranges::find(crowd.agents, followed.agent, &PuppetAgent::name);
    const auto inner = std::ranges::find(agent->parts, followed.part, &PuppetAgent::name);
    const std::size_t part = inner != agent->parts.end() ? inner - agent->parts.begin() + 1 : 0;
    const Puppet& puppet = *agent->part(part).puppet;
    const double scale = agent->part(part).scale;
    const int driven = followed.body < puppet.driven_joints.size() ? puppet.driven_joints[followed.body] : -1;
    const int joint = followed.joint.empty() ? driven : puppet.model->skeleton.find(followed.joint);
    if (joint < 0 || (part == 0 && !followed.part.empty())) {
        throw InputError({}, followed.agent +
                                 " is locked to a take in which it has no such part; unlock it, or name "
                                 "another part");
    }
    std::vector<Affine> track;
    for (std::size_t sample = 0; sample < crowd.times.size(); ++sample) {
        const PuppetPose pose = crowd.poses->pose(agent - crowd.agents.begin(), sample).part(part);
        Affine& transform = track.emplace_back(Affine::from(joint_pose(puppet, pose, pose.origin, scale)[joint]));
        transform.position = pose.origin + transform.position * scale;
    }
    auto scene = std::make_shared<MemoryScene>();
    const ObjectId id = scene->add_transform(no_object, followed.agent, std::move(track), crowd.times);
    return {scene, id};
}

}  // namespace welter
