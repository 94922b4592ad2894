#include "solvers/crowd/puppet_maker.h"

#include "scene/skin_cut.h"
#include "solvers/crowd/rig.h"

namespace welter {
namespace {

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
    Rig rig(asset);
    Model model{std::move(rig.skeleton), asset.model ? asset.model->meshes : std::vector<SkinnedMesh>{}};
    const bool has_skin = !model.meshes.empty();
    for (std::size_t i = 0; i < asset.bodies.size(); ++i) {
        const AssetBody& body = asset.bodies[i];
        if (!body.mesh && has_skin) continue;
        const SkinnedMesh::Binding binding{rig.driven_joints[i], body.joint < 0 ? Affine{} : Affine::from(body.pose)};
        model.meshes.push_back(SkinnedMesh::rigid(body.name, body.mesh ? *body.mesh : mesh_of(body.shapes), binding));
    }
    Puppet puppet{nullptr, Clip::at_rest(model.skeleton), std::move(rig.driven_joints), std::move(rig.owners)};
    puppet.model = std::make_shared<const Model>(std::move(model));
    for (const AssetConstraint& constraint : asset.constraints) puppet.constraints.push_back(constraint.name);
    return puppet;
}

const std::shared_ptr<const Puppet>& PuppetCache::get(const Asset& asset, const Motion* motion,
                                                      const std::vector<int>& regions) {
    std::shared_ptr<const Puppet>& puppet = puppets_[{&asset, motion, regions}];
    if (puppet) return puppet;
    puppet = std::make_shared<const Puppet>(motion != nullptr
                                                ? with_clip(*get(asset, nullptr, regions), motion->on_the_spot())
                                            : regions.empty() ? make_puppet(asset)
                                                              : with_cut_skin(*get(asset, nullptr), regions));
    return puppet;
}

PuppetAgent PuppetCache::look_of(const AgentSettings& agent) {
    PuppetAgent whole;
    for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
        const AgentSettings& part = agent.part(i);
        std::vector<int> cued, regions;
        for (const Cue& cue : part.cues) cued.push_back(cue.constraint);
        if (part.asset->model && !(cued.empty() && part.detachments.empty()))
            regions = parting_regions(*part.asset, part.detachments, cued);
        (i == 0 ? whole : whole.parts.emplace_back()) = PuppetAgent{
            part.name, get(*part.asset, part.motion.get(), regions), i == 0 ? agent.scale : agent.scale * part.scale};
    }
    return whole;
}

}  // namespace welter
