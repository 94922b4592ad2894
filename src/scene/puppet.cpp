#include "scene/puppet.h"

#include <map>

namespace welter {
namespace {

/// A puppet's clip in model space, sampled once for each time.
class Details {
public:
    explicit Details(const Puppet& puppet) : puppet_(puppet) {}

    const std::vector<Rigidf>& at(double time) {
        const auto [entry, is_new] = samples_.try_emplace(time);
        if (!is_new) return entry->second;
        entry->second = puppet_.detail.sample(time);
        puppet_.model->skeleton.to_model_space(entry->second);
        return entry->second;
    }

private:
    const Puppet& puppet_;
    std::map<double, std::vector<Rigidf>> samples_;
};

struct PosedBody {
    int joint = 0;
    int piece = 0;
    const std::vector<Rigidf>* detail = nullptr;
    Rigidd from_clip;
};

}  // namespace

void add_loads(std::vector<PeakLoad>& loads, std::span<const PeakLoad> later) {
    loads.resize(std::max(loads.size(), later.size()));
    for (std::size_t i = 0; i < later.size(); ++i) loads[i].add(later[i]);
}

void give_joints(const Skeleton& skeleton, int joint, std::int32_t body, std::vector<std::int32_t>& owners) {
    const std::int32_t host = owners[joint];
    owners[joint] = body;
    for (std::size_t i = std::size_t(joint) + 1; i < owners.size(); ++i) {
        const int parent = skeleton.joints[i].parent;
        if (owners[i] == host && parent >= 0 && owners[parent] == body) owners[i] = body;
    }
}

std::vector<Rigidf> joint_pose(const Puppet& puppet, const PuppetPose& pose, const Vec3d& from, double scale) {
    Details details(puppet);
    std::vector<PosedBody> bodies(pose.joints.size(), {.detail = &details.at(pose.detail_time)});
    for (std::size_t i = 0; i < puppet.driven_joints.size(); ++i) bodies[i].joint = puppet.driven_joints[i];
    std::vector<std::int32_t> owners = puppet.owners;
    for (const LooseBody& loose : pose.loose) {
        PosedBody& body = bodies[loose.body];
        body = {loose.joint >= 0 ? loose.joint : body.joint, loose.piece, &details.at(loose.detail_time)};
        if (loose.joint >= 0) give_joints(puppet.model->skeleton, loose.joint, loose.body, owners);
    }
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        Rigidd driven = pose.joints[i].as<double>();
        driven.position = (pose.origin - from + driven.position) / scale;
        bodies[i].from_clip = driven * inverse((*bodies[i].detail)[bodies[i].joint].as<double>());
    }
    std::vector<Rigidf> joints;
    joints.reserve(owners.size() + puppet.stand_ins.size());
    for (std::size_t i = 0; i < owners.size(); ++i) {
        const PosedBody& body = bodies[owners[i]];
        joints.push_back((body.from_clip * (*body.detail)[i].as<double>()).as<float>());
    }
    for (std::size_t i = 0; i < owners.size() && pose.fade.weight > 0; ++i) {
        const PosedBody& body = bodies[owners[i]];
        if (body.piece != 0 || body.joint == int(i)) continue;
        const std::vector<Rigidf>& earlier = details.at(pose.fade.time);
        joints[i] =
            nlerp(joints[i], joints[body.joint] * (inverse(earlier[body.joint]) * earlier[i]), float(pose.fade.weight));
    }
    for (const auto& [joint, carrier] : puppet.stand_ins) {
        const PosedBody &far = bodies[owners[joint]], &near = bodies[owners[carrier]];
        const std::vector<Rigidf>& parting = *(far.piece > near.piece ? far : near).detail;
        joints.push_back(far.piece == near.piece ? joints[joint]
                                                 : joints[carrier] * (inverse(parting[carrier]) * parting[joint]));
    }
    return joints;
}

PuppetPose blended(PuppetPose a, const PuppetPose& b, double t, bool turns_evenly) {
    a.origin = lerp(a.origin, b.origin, t);
    // The clip's time jumps where its loop starts over.
    const bool jumps = b.detail_time < a.detail_time;
    if (t > 0 && b.fade.time != a.fade.time) {
        // It takes up another clip on the way.
        a.fade = {b.fade.time, 1};
        a.detail_time = b.detail_time;
    }
    a.detail_time += (b.detail_time - a.detail_time) * (jumps ? double(t >= 0.5) : t);
    a.fade.weight = std::clamp(a.fade.weight + (b.fade.weight - a.fade.weight) * t, 0.0, 1.0);
    if (t > 0 && b.joints.size() >= a.joints.size()) a.loose = b.loose;
    for (const LooseBody& loose : a.loose) {
        // What is split off on the way starts out on the body that it was part of.
        if (loose.body == std::ssize(a.joints))
            a.joints.push_back(a.joints[loose.host] * inverse(b.joints[loose.host]) * b.joints[loose.body]);
    }
    for (std::size_t i = 0; i < std::min(a.joints.size(), b.joints.size()); ++i) {
        const Rigidf &from = a.joints[i], &to = b.joints[i];
        a.joints[i] = turns_evenly ? Rigidf{lerp(from.position, to.position, float(t)),
                                            slerp(from.rotation, to.rotation, float(t))}
                                   : nlerp(from, to, float(t));
    }
    for (std::size_t i = 0; i < a.parts.size(); ++i)
        a.parts[i] = blended(std::move(a.parts[i]), b.parts[i], t, turns_evenly);
    return a;
}

bool same_bits(const PuppetPose& a, const PuppetPose& b) {
    const auto same = [](const auto& x, const auto& y) {
        return std::ranges::equal(std::as_bytes(std::span(x)), std::as_bytes(std::span(y)));
    };
    const auto head = [](const PuppetPose& pose) {
        return std::array{pose.origin.x,    pose.origin.y,  pose.origin.z,
                          pose.detail_time, pose.fade.time, pose.fade.weight};
    };
    return same(head(a), head(b)) && same(a.joints, b.joints) && same(a.loose, b.loose) &&
           std::ranges::equal(a.parts, b.parts, same_bits);
}

}  // namespace welter
