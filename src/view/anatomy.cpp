#include "view/anatomy.h"

#include "shot/reuse/parts.h"
#include "shot/reuse/recipe.h"
#include "solvers/crowd/rig.h"
#include "view/triangles.h"

namespace welter::view {
namespace {

/// Linear. Neighbouring bodies take different ones.
constexpr std::array<Vec3f, 4> shape_colors{
    {{0.05F, 0.55F, 0.7F}, {0.1F, 0.25F, 0.8F}, {0.1F, 0.65F, 0.3F}, {0.45F, 0.2F, 0.8F}}};

/// An asset with every body that will be split from it, which until then lies against its host.
Asset asset_in_pieces(const Recipe& recipe, Parts& parts, const Chunks& chunks) {
    Asset asset = *parts.asset(recipe.asset, chunks);
    for (const Detachment& detachment : recipe.detachments) {
        if (detachment.split) asset = with_split(std::move(asset), *detachment.split);
    }
    return asset;
}

Json packed_build(const PuppetAgent& agent, const Recipe& recipe, Parts& parts, const Chunks& chunks, Packet& packet) {
    const std::vector<std::uint32_t> starts = joint_starts(agent);
    std::vector<Asset> assets;
    std::vector<std::size_t> first_bodies;
    std::vector<SkinnedMesh> shapes;
    Json bodies = Json::array(), constraints = Json::array();
    for (std::size_t part = 0; part <= recipe.parts.size(); ++part) {
        const Asset& asset = assets.emplace_back(asset_in_pieces(recipe.part(part), parts, chunks));
        const Rig rig(asset);
        first_bodies.push_back(bodies.size());
        for (std::size_t i = 0; i < asset.bodies.size(); ++i) {
            const AssetBody& body = asset.bodies[i];
            const SkinnedMesh::Binding binding{int(starts[part]) + rig.driven_joints[i],
                                               body.joint < 0 ? Affine{} : Affine::from(body.pose)};
            const Vec3f& color = shape_colors[bodies.size() % shape_colors.size()];
            Mesh mesh = mesh_of(body.shapes);
            mesh.attributes = {{"Cd", Scope::object, Meaning::color, 3, Array<float>{color.x, color.y, color.z}}};
            shapes.push_back(SkinnedMesh::rigid(body.name, std::move(mesh), binding));
            const Vec3d center = binding.to_joint * body.center_of_mass.value_or(volume_of(body.shapes).center);
            bodies.push_back({{"joint", binding.joint}, {"center", json_of(center)}, {"mass", body.mass}});
        }
    }
    for (std::size_t part = 0; part < assets.size(); ++part) {
        // From a part's space to the agent's, at rest.
        const auto placing = [&](std::size_t of) {
            const Recipe& own = recipe.part(of);
            return of == 0 ? Affine{}
                           : Affine::from(Rigidd{own.position, own.mount.rotation}) * Affine::scaling(own.scale);
        };
        for (const AssetConstraint& constraint : assets[part].constraints) {
            const bool is_rope = constraint.kind == ConstraintKind::rope;
            Json ends = Json::array();
            for (const int side : {0, 1}) {
                const std::size_t within = part + constraint.parts[side];
                const int index = constraint.bodies[side];
                if (index == world_body || within >= assets.size()) continue;
                const AssetBody& body = assets[within].bodies[index];
                const Rigidd joint =
                    rest_spaces(assets[within])[index] * (body.joint < 0 ? Rigidd{} : inverse(body.pose));
                const Affine to_joint = inverse(placing(within) * Affine::from(joint)) * placing(part);
                const Vec3d& anchor = is_rope && side == 1 ? constraint.far_anchor : constraint.anchor;
                ends.push_back({{"body", first_bodies[within] + index},
                                {"anchor", json_of(to_joint * anchor)},
                                {"axis", json_of(normalized(to_joint.linear * constraint.axis))}});
            }
            constraints.push_back(
                {{"name", (part == 0 ? "" : recipe.part(part).name + "/") + constraint.name},
                 {"hasAxis", constraint.kind == ConstraintKind::hinge || constraint.kind == ConstraintKind::slider},
                 {"ends", ends}});
        }
    }
    return {{"shapes", packed_skin(shapes, packet)}, {"bodies", bodies}, {"constraints", constraints}};
}

}  // namespace

std::vector<std::uint32_t> joint_starts(const PuppetAgent& agent) {
    std::vector<std::uint32_t> starts{0};
    for (std::size_t part = 0; part <= agent.parts.size(); ++part) {
        const Puppet& puppet = *agent.part(part).puppet;
        starts.push_back(starts.back() + std::uint32_t(puppet.owners.size() + puppet.stand_ins.size()));
    }
    return starts;
}

Json packed_anatomy(const PuppetCrowd& crowd, const History& history, Packet& packet) {
    Parts parts;
    std::map<Hash, std::size_t> places;
    Json builds = Json::array();
    for (std::size_t agent = 0; agent < crowd.agents.size(); ++agent) {
        const std::optional<std::size_t> member = history.find(crowd.agents[agent].name);
        if (!member) continue;
        const Recipe recipe = read_recipe(history.cast()[*member].recipe);
        if (recipe.parts.size() != crowd.agents[agent].parts.size()) continue;
        ByteWriter key;
        key.put_list(joint_starts(crowd.agents[agent]));
        for (std::size_t part = 0; part <= recipe.parts.size(); ++part) {
            const Recipe& own = recipe.part(part);
            key.put(own.asset);
            for (const Detachment& detachment : own.detachments) key.put(detachment.joint);
            if (part == 0) continue;
            key.put(own.position);
            key.put(own.mount.rotation);
            key.put(own.scale);
        }
        const auto [place, is_new] = places.try_emplace(hash_of(key.bytes()), builds.size());
        if (is_new) builds.push_back(packed_build(crowd.agents[agent], recipe, parts, *history.chunks(), packet));
        builds[place->second]["agents"].push_back(agent);
    }
    return builds;
}

}  // namespace welter::view
