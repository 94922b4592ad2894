#include "solvers/crowd/role.h"

namespace welter {

Role::Role(const Physique& physique, std::shared_ptr<const Puppet> posed, const Acts& motions)
    : motion(motions[0]),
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
    const ActLayout layout(motions);
    for (std::size_t act = 0; act < motions.size(); ++act) {
        acts.push_back({motions[act], double(layout.starts[act]) / layout.rate});
        if (motions[act] == nullptr) continue;
        const std::size_t frames = layout.starts[act + 1] - layout.starts[act] - (motions.size() > 1 ? 1 : 0);
        const auto own = std::span(poses_).subspan(layout.starts[act] * body_count_, frames * body_count_);
        for (std::size_t first = 0; act == 0 && first < own.size(); first += body_count_) {
            const Vec3f offset = physique.rest[0].position - own[first].position;
            rest_offset += Vec3d{offset.x, 0, offset.z} / double(frames);
        }
        for (const Rigidf& body : own)
            acts.back().spread = std::max(acts.back().spread, length(Vec3f{body.position.x, 0, body.position.z}));
        std::vector<Leg> found = find_legs(physique, own);
        if (!found.empty()) acts.back().hover = std::ranges::min_element(found, {}, &Leg::hover)->hover;
        if (legs.empty()) legs = std::move(found);
    }
    if (acts.size() > 1) list_limbs(physique);
    for (const Leg& leg : legs) {
        for (const std::uint16_t body : leg.bodies) is_in_leg[body] = true;
    }
}

void Role::list_limbs(const Physique& physique) {
    const Linkage& linkage = *physique.blueprint->linkage;
    for (const Linkage::Tree& tree : linkage.trees) {
        for (const std::uint16_t body : tree.bodies) {
            if (body >= body_count_) continue;
            const int parent = linkage.bodies[body].parent;
            const bool hangs = parent >= 0 && parent < int(body_count_);
            limbs.push_back({body, hangs ? parent : -1, hangs ? socket(physique, body) : Vec3f{},
                             pads_of(physique, body, float_infinity)});
        }
    }
}

std::size_t Role::act_at(double clip_time) const {
    return std::size_t(std::ranges::upper_bound(acts, std::max(clip_time, 0.0) + 1e-9, {}, &Act::start) - acts.begin() -
                       1);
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
