#include "solvers/crowd/rig.h"

namespace welter {
namespace {

/// Gives a joint to each body that has none. On a clip it rides a body that it is constrained to, if there is one.
std::vector<std::int32_t> add_missing_joints(const Asset& asset, Skeleton& skeleton) {
    const std::vector<Rigidd> spaces = rest_spaces(asset);
    std::vector<Rigidf> rest = skeleton.rest_pose();
    std::vector<std::int32_t> joints;
    joints.reserve(asset.bodies.size());
    for (const AssetBody& body : asset.bodies) joints.push_back(body.joint);
    const auto add = [&](int body, int parent) {
        const Rigidf space = spaces[body].as<float>();
        joints[body] = std::int32_t(skeleton.joints.size());
        skeleton.joints.push_back(
            {asset.bodies[body].name, parent, parent < 0 ? space : inverse(rest[parent]) * space});
        rest.push_back(space);
    };
    for (bool grew = asset.model != nullptr; grew;) {
        grew = false;
        for (const AssetConstraint& constraint : asset.constraints) {
            const auto [a, b] = constraint.bodies;
            if (!constraint.binds_own_bodies() || (joints[a] < 0) == (joints[b] < 0)) continue;
            add(joints[a] < 0 ? a : b, std::max(joints[a], joints[b]));
            grew = true;
        }
    }
    for (int body = 0; body < std::ssize(joints); ++body) {
        if (joints[body] < 0) add(body, -1);
    }
    return joints;
}

}  // namespace

std::vector<Rigidd> rest_spaces(const Asset& asset) {
    const std::vector<Rigidf> joints = asset.model ? asset.model->skeleton.rest_pose() : std::vector<Rigidf>{};
    std::vector<Rigidd> spaces;
    spaces.reserve(asset.bodies.size());
    for (const AssetBody& body : asset.bodies) {
        spaces.push_back(body.joint < 0 ? body.pose : joints[body.joint].as<double>() * body.pose);
    }
    return spaces;
}

Rig::Rig(const Asset& asset)
    : skeleton(asset.model ? asset.model->skeleton : Skeleton{}),
      driven_joints(add_missing_joints(asset, skeleton)),
      owners(skeleton.joints.size(), -1) {
    for (std::int32_t i = 0; i < std::ssize(asset.bodies); ++i) {
        for (const int joint : asset.bodies[i].carried_joints) owners[joint] = i;
    }
    for (std::int32_t i = 0; i < std::ssize(asset.bodies); ++i) owners[driven_joints[i]] = i;
    for (std::size_t joint = 0; joint < owners.size(); ++joint) {
        const int parent = skeleton.joints[joint].parent;
        if (owners[joint] < 0) owners[joint] = parent < 0 ? 0 : owners[parent];
    }
}

}  // namespace welter
