#include "cli/input.h"
#include "cli/json.h"
#include "cli/lines.h"
#include "core/text.h"
#include "scene/memory_scene.h"
#include "shot/lone_agent.h"
#include "solvers/crowd/physique.h"

namespace welter::cli {
namespace {

constexpr std::array shape_words{"sphere", "capsule", "box", "cylinder", "hull", "concave"};
constexpr std::array constraint_words{"fixed", "ball", "hinge", "slider", "rope"};

/// The skin and the bodies' own meshes, at rest.
MemoryScene looks_at_rest(const Shown& shown) {
    MemoryScene scene;
    for (const auto& [path, asset, placing] : shown.parts) {
        const ObjectId top = scene.add_transform(no_object, path.empty() ? asset->name : path, {placing});
        for (std::size_t i = 0; asset->model && i < asset->model->meshes.size(); ++i) {
            const SkinnedMesh& skin = asset->model->meshes[i];
            Mesh mesh = skin.mesh;
            mesh.positions = skin.posed(asset->model->skeleton.rest_pose());
            std::erase_if(mesh.attributes, [](const Attribute& attribute) { return attribute.name == "N"; });
            scene.add_mesh(top, skin.name, {mesh});
        }
        const std::vector<Rigidd> spaces = rest_spaces(*asset);
        for (std::size_t i = 0; i < spaces.size(); ++i) {
            const AssetBody& body = asset->bodies[i];
            if (body.mesh)
                scene.add_mesh(scene.add_transform(top, body.name, {Affine::from(spaces[i])}), body.name, {*body.mesh});
        }
    }
    return scene;
}

Json rows_of(const Affine& m) {
    Json rows = Json::array();
    for (int row = 0; row < 3; ++row)
        rows.push_back({m.linear.x[row], m.linear.y[row], m.linear.z[row], m.position[row]});
    rows.push_back({0, 0, 0, 1});
    return rows;
}

Json shape_json(const Shape& shape) {
    Json json{{"kind", shape_words.at(std::size_t(shape.kind))}, {"matrix", rows_of(Affine::from(shape.pose))}};
    const bool is_long = shape.kind == ShapeKind::capsule || shape.kind == ShapeKind::cylinder;
    json["radius"] = is_long || shape.kind == ShapeKind::sphere ? Json(shape.radius) : Json();
    json["length"] = is_long ? Json(shape.length) : Json();
    json["size"] = shape.kind == ShapeKind::box ? json_of(shape.size) : Json();
    Shape centred = shape;
    centred.pose = {};
    const Mesh mesh = mesh_of({&centred, 1});
    json["positions"] = list_of(mesh.positions, [](const Vec3f& position) { return json_of(Vec3d(position)); });
    json["face_sizes"] = mesh.face_sizes.copy();
    json["corners"] = mesh.corners.copy();
    return json;
}

Json bodies_json(const Asset& asset) {
    const std::vector<Rigidd> spaces = rest_spaces(asset);
    return list_of(asset.bodies, [&](const AssetBody& body) {
        return Json{{"name", body.name},
                    {"joint", body.joint < 0 ? Json() : Json(asset.model->skeleton.joints[body.joint].name)},
                    {"matrix", rows_of(Affine::from(spaces[&body - asset.bodies.data()]))},
                    {"mass", body.mass},
                    {"center_of_mass", json_of(body.center_of_mass.value_or(volume_of(body.shapes).center))},
                    {"shapes", list_of(body.shapes, shape_json)}};
    });
}

/// The paths of a constraint's bodies from the whole asset.
std::array<std::string, 2> tied_bodies(const Shown& shown, std::size_t part, const AssetConstraint& constraint) {
    std::array<std::string, 2> names{"world", "world"};
    for (const int side : {0, 1}) {
        if (constraint.bodies[side] == world_body) continue;
        const Shown::Part& within = shown.parts[part + constraint.parts[side]];
        names[side] =
            within.path + (within.path.empty() ? "" : "/") + within.asset->bodies[constraint.bodies[side]].name;
    }
    return names;
}

Json constraint_json(const AssetConstraint& constraint, const std::array<std::string, 2>& bodies) {
    const auto& [limits, swing, center] = std::tie(constraint.limits, constraint.swing, constraint.swing_center);
    return {{"name", constraint.name},
            {"kind", constraint_words.at(std::size_t(constraint.kind))},
            {"bodies", bodies},
            {"anchor", json_of(constraint.anchor)},
            {"far_anchor", constraint.kind == ConstraintKind::rope ? json_of(constraint.far_anchor) : Json()},
            {"axis", json_of(constraint.axis)},
            {"limits",
             limits ? Json::array({to_degrees(limits->low), to_degrees(limits->high)}) : or_null(constraint.slide)},
            {"swing", swing ? Json(to_degrees(*swing)) : Json()},
            {"swing_center", center ? json_of(*center) : Json()},
            {"friction", constraint.friction}};
}

}  // namespace

Shown show_asset(const Arguments& arguments, Reporter& reporter) {
    if (!arguments.output.empty()) {
        check_output_place(arguments.output);
        check_writable_format(arguments.output);
    }
    const LoneAgent lone(arguments.input, Library(arguments.library), reporter);
    const AgentSettings& agent = lone.settings();
    Shown shown{.file = arguments.output};
    for (const Physique::Member& member : members_of(agent)) {
        const AgentSettings& part = shown.parts.empty() ? agent : agent.parts[shown.parts.size() - 1];
        shown.parts.push_back({shown.parts.empty() ? "" : part.name, part.asset,
                               Affine::from(member.pose) * Affine::scaling(member.scale)});
    }
    if (!shown.file.empty()) write_scene(looks_at_rest(shown), shown.file, {}, reporter);
    return shown;
}

Json json_of(const Shown& shown) {
    const auto part_json = [&](const Shown::Part& part) {
        const auto constraint = [&](const AssetConstraint& each) {
            return constraint_json(each, tied_bodies(shown, &part - shown.parts.data(), each));
        };
        return Json{{"path", part.path},
                    {"matrix", rows_of(part.placing)},
                    {"bodies", bodies_json(*part.asset)},
                    {"constraints", list_of(part.asset->constraints, constraint)}};
    };
    return {{"name", shown.parts.front().asset->name},
            {"output", shown.file.empty() ? Json() : Json(shown.file.string())},
            {"parts", list_of(shown.parts, part_json)}};
}

void add(Lines& lines, const Shown& shown) {
    for (std::size_t part = 0; part < shown.parts.size(); ++part) {
        const Asset& asset = *shown.parts[part].asset;
        lines.add("{}: {}, {}", part == 0 ? asset.name : shown.parts[part].path,
                  counted(asset.bodies.size(), "body", "bodies"), counted(asset.constraints.size(), "constraint"));
        for (const AssetBody& body : asset.bodies) {
            std::vector<std::string> kinds;
            kinds.reserve(body.shapes.size());
            for (const Shape& shape : body.shapes) kinds.emplace_back(shape_words.at(std::size_t(shape.kind)));
            lines.add("  {}: {:.4g} kg, {}", body.name, body.mass, listed(kinds, 4));
        }
        for (const AssetConstraint& constraint : asset.constraints) {
            lines.add("  {}: {} between {}", constraint.name, constraint_words.at(std::size_t(constraint.kind)),
                      fmt::join(tied_bodies(shown, part, constraint), " and "));
        }
    }
    if (!shown.file.empty()) lines.add("wrote {}", shown.file.string());
}

}  // namespace welter::cli
