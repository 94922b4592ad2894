#include "shot/layers/crowd_recording.h"

#include "scene/memory_scene.h"

namespace welter {

CrowdRecording::CrowdRecording(const Crowd& crowd, const CrowdSettings& settings, std::vector<double> samples,
                               std::map<std::string, FollowedJoint> followed, std::unique_ptr<PuppetRecorder> recorder)
    : crowd_(crowd),
      settings_(settings),
      samples_(std::move(samples)),
      followed_(std::move(followed)),
      recorder_(std::move(recorder)) {}

void CrowdRecording::add_frame() {
    const int frame = crowd_.frame();
    recorder_->add_events(crowd_.events());
    while (times_.size() < samples_.size() && samples_[times_.size()] <= frame) {
        const double sample = samples_[times_.size()];
        recorder_->add_sample(sample, [&](std::size_t agent) { return crowd_.pose(agent, frame - sample); });
        for (const auto& [part, joint] : followed_) tracks_[part].push_back(transform_of(joint, frame - sample));
        times_.push_back(settings_.rate.time_of(sample));
    }
    if (!empty() && (starts_block(frame) || frame >= last_frame())) {
        recorder_->add_checkpoints(frame, [&](std::size_t agent) { return crowd_.checkpoint(agent); });
    }
}

LayerOutput CrowdRecording::finish() {
    const CrowdQuality quality = crowd_.quality();
    const Quality figures{{"joint_frames", double(quality.joint_frames)},
                          {"joint_frames_over_5mm", double(quality.joint_frames_over_5mm)},
                          {"worst_joint_gap", quality.worst_joint_gap}};
    LayerOutput output{recorder_->finish(figures), {}};
    const auto joints = std::make_shared<MemoryScene>();
    for (const auto& [part, track] : tracks_) {
        output.followed[part] = {joints, joints->add_transform(no_object, part, track, times_)};
    }
    return output;
}

Affine CrowdRecording::transform_of(const FollowedJoint& followed, double frames_ago) const {
    const std::shared_ptr<const Puppet> puppet = crowd_.puppet(followed.agent);
    const PuppetPose pose = crowd_.pose(followed.agent, frames_ago);
    const double scale = settings_.agents[followed.agent].scale;
    const int joint = followed.joint >= 0 ? followed.joint : puppet->driven_joints[followed.body];
    Affine transform = Affine::from(joint_pose(*puppet, pose, pose.origin, scale)[joint]);
    transform.position = pose.origin + transform.position * scale;
    return transform;
}

}  // namespace welter
