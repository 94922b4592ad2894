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

bool looks_alike(const AssetBody& a, const AssetBody& b) {
    const auto solid = [](const Shape& s) {
        return std::tie(s.kind, s.pose, s.radius, s.length, s.size, s.mesh, s.mesh_scale);
    };
    const auto surface = [](const Mesh& m) {
        return std::tie(m.positions, m.face_sizes, m.corners, m.attributes, m.face_sets);
    };
    const auto place = [](const AssetBody& body) {
        return std::tie(body.name, body.joint, body.carried_joints, body.pose);
    };
    if (place(a) != place(b)) return false;
    if (a.mesh && b.mesh) return surface(*a.mesh) == surface(*b.mesh);
    return !a.mesh && !b.mesh && std::ranges::equal(a.shapes, b.shapes, {}, solid, solid);
}

/// In all that `make_puppet` reads.
bool looks_alike(const Asset& a, const Asset& b) {
    const auto link = [](const AssetConstraint& c) { return std::tie(c.name, c.kind, c.bodies, c.parts); };
    return a.model == b.model && std::ranges::equal(a.constraints, b.constraints, {}, link, link) &&
           std::ranges::equal(a.bodies, b.bodies,
                              [](const AssetBody& x, const AssetBody& y) { return looks_alike(x, y); });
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

const Asset& PuppetCache::first_alike(const Asset& asset) {
    constexpr std::size_t most_looks = 16;
    const Asset*& first = firsts_[&asset];
    if (first != nullptr) return *first;
    std::vector<const Asset*>& looks = looks_[asset.name];
    const auto found = std::ranges::find_if(looks, [&](const Asset* other) { return looks_alike(asset, *other); });
    first = found != looks.end() ? *found : &asset;
    if (first == &asset && looks.size() < most_looks) looks.push_back(first);
    return *first;
}

const std::shared_ptr<const Puppet>& PuppetCache::get(const Asset& asset, const Acts& acts,
                                                      const std::vector<int>& regions) {
    const Acts none{nullptr};
    std::shared_ptr<const Puppet>& puppet = puppets_[{&first_alike(asset), acts, regions}];
    if (puppet) return puppet;
    puppet = std::make_shared<const Puppet>(
        acts != none      ? with_clip(*get(asset, none, regions), clip_of(acts, asset.model->skeleton))
        : regions.empty() ? make_puppet(asset)
                          : with_cut_skin(*get(asset, none), regions));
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
        (i == 0 ? whole : whole.parts.emplace_back()) = PuppetAgent{part.name, get(*part.asset, part.acts(), regions),
                                                                    i == 0 ? agent.scale : agent.scale * part.scale};
    }
    return whole;
}

}  // namespace welter
