#include "solvers/crowd/role.h"

namespace welter {

Role::Role(const Physique& physique, std::shared_ptr<const Puppet> posed, std::shared_ptr<const Motion> clip)
    : motion(std::move(clip)),
      puppet(std::move(posed)),
      is_in_leg(physique.rest.size()),
      size(rest_bounds(physique).size()),
      body_count_(physique.rest.size()) {
    std::vector<Rigidf> joints;
    for (std::size_t frame = 0; frame < puppet->detail.frame_count(); ++frame) {
        joints.assign(puppet->detail.frame(frame).begin(), puppet->detail.frame(frame).end());
        puppet->model->skeleton.to_model_space(joints);
        for (std::size_t body = 0; body < body_count_; ++body) {
            poses_.push_back(joints[puppet->driven_joints[body]] * physique.in_joint[body]);
        }
    }
    for (std::size_t first = 0; motion && first < poses_.size(); first += body_count_) {
        const Vec3f offset = physique.rest[0].position - poses_[first].position;
        rest_offset += Vec3d{offset.x, 0, offset.z} / double(puppet->detail.frame_count());
    }
    if (motion) legs = find_legs(physique, poses_);
    for (const Leg& leg : legs) {
        for (const std::uint16_t body : leg.bodies) is_in_leg[body] = true;
    }
}

Bracket Role::frames_at(double clip_time) const {
    const std::size_t last = poses_.size() / body_count_ - 1;
    const double position = std::clamp(clip_time * puppet->detail.rate, 0.0, double(last));
    const auto before = std::size_t(position);
    return {before * body_count_, std::min(before + 1, last) * body_count_, position - double(before)};
}

void Role::sample(double clip_time, float scale, std::span<Rigidf> pose) const {
    const Bracket at = frames_at(clip_time);
    for (std::size_t body = 0; body < body_count_; ++body) {
        pose[body] = nlerp(poses_[at.before + body], poses_[at.after + body], float(at.weight));
        pose[body].position *= scale;
    }
}

Quatf Role::rotation(double clip_time, std::size_t body) const {
    const Bracket at = frames_at(clip_time);
    return nlerp(poses_[at.before + body].rotation, poses_[at.after + body].rotation, float(at.weight));
}

}  // namespace welter
