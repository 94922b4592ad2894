#include "solvers/crowd/puppet_maker.h"

#include "solvers/crowd/physique.h"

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
            if (a == world_body || b == world_body || (joints[a] < 0) == (joints[b] < 0)) continue;
            add(joints[a] < 0 ? a : b, std::max(joints[a], joints[b]));
            grew = true;
        }
    }
    for (int body = 0; body < std::ssize(joints); ++body) {
        if (joints[body] < 0) add(body, -1);
    }
    return joints;
}

Puppet with_clip(Puppet puppet, const Clip& clip) {
    const std::vector<Rigidf> rest = std::move(puppet.detail.poses);
    puppet.detail = {clip.name, clip.rate, rest.size(), {}};
    for (std::size_t i = 0; i < clip.frame_count(); ++i) {
        std::ranges::copy(clip.frame(i), std::back_inserter(puppet.detail.poses));
        std::ranges::copy(std::span(rest).subspan(clip.joint_count), std::back_inserter(puppet.detail.poses));
    }
    return puppet;
}

}  // namespace

Puppet make_puppet(const Asset& asset) {
    Model model;
    if (asset.model) model = {asset.model->skeleton, asset.model->meshes, {}};
    Puppet puppet{.driven_joints = add_missing_joints(asset, model.skeleton)};

    const bool has_skin = !model.meshes.empty();
    puppet.owners.assign(model.skeleton.joints.size(), -1);
    for (std::int32_t i = 0; i < std::ssize(asset.bodies); ++i) {
        const AssetBody& body = asset.bodies[i];
        for (const int joint : body.carried_joints) puppet.owners[joint] = i;
        if (!body.mesh && has_skin) continue;
        const SkinnedMesh::Binding binding{puppet.driven_joints[i],
                                           body.joint < 0 ? Affine{} : Affine::from(body.pose)};
        model.meshes.push_back(SkinnedMesh::rigid(body.name, body.mesh ? *body.mesh : mesh_of(body.shapes), binding));
    }
    for (std::int32_t i = 0; i < std::ssize(asset.bodies); ++i) puppet.owners[puppet.driven_joints[i]] = i;
    for (std::size_t joint = 0; joint < puppet.owners.size(); ++joint) {
        const int parent = model.skeleton.joints[joint].parent;
        if (puppet.owners[joint] < 0) puppet.owners[joint] = parent < 0 ? 0 : puppet.owners[parent];
    }
    puppet.detail = Clip::at_rest(model.skeleton);
    puppet.model = std::make_shared<const Model>(std::move(model));
    return puppet;
}

const std::shared_ptr<const Puppet>& PuppetCache::get(const Asset& asset, const Motion* motion) {
    std::shared_ptr<const Puppet>& puppet = puppets_[{&asset, motion}];
    if (!puppet) {
        puppet = std::make_shared<const Puppet>(
            motion != nullptr ? with_clip(*get(asset, nullptr), motion->on_the_spot()) : make_puppet(asset));
    }
    return puppet;
}

}  // namespace welter
