#include "formats/usd/shapes_out.h"
#include "shot/assets/agent_keys.h"
#include "shot/usd_physics/messages.h"
#include "shot/usd_physics/usd_physics.h"
#include "solvers/crowd/rig.h"

namespace welter {
namespace {

using usd::Message;

Message listed_xyz(const Vec3d& v) { return {v.x, v.y, v.z}; }
Message packed_pose(const Rigidd& pose) { return usd::packed<double>(std::array{Affine::from(pose)}); }

/// Any file that it names is given by its whole path.
Message message_of_value(const Value& value) {
    if (value.kind() == Value::Kind::flag) return value.flag();
    if (value.is_number()) return value.number();
    if (value.is_text()) {
        static const Keys file_keys{{}, {"file", "clip", "name", "path"}};
        std::error_code ignored;
        const bool is_file = file_keys.has(value.key()) && !value.text().empty() && value.path().has_extension() &&
                             std::filesystem::is_regular_file(value.path(), ignored);
        return is_file ? std::filesystem::absolute(value.path()).string() : value.text();
    }
    Message all = value.is_list() ? Message::array() : Message::object();
    if (value.is_list()) {
        for (const Value& item : value.items()) all.push_back(message_of_value(item));
        return all;
    }
    if (value.shorthand() != nullptr) all["name"] = message_of_value(*value.shorthand());
    for (const Value& entry : value.entries()) all[entry.key()] = message_of_value(entry);
    return all;
}

Message message_of_shape(const Shape& shape) {
    constexpr std::array kinds{"sphere", "capsule", "box", "cylinder", "hull", "concave"};
    Message message{{"kind", kinds[std::size_t(shape.kind)]},
                    {"pose", packed_pose(shape.pose)},
                    {"radius", shape.radius},
                    {"length", shape.length},
                    {"size", listed_xyz(shape.size)}};
    if (!shape.mesh) return message;
    Shape unplaced = shape;
    unplaced.pose = {};
    message["mesh"] = usd::message_of(mesh_of(std::span(&unplaced, 1)));
    return message;
}

/// Such as "horse/Chest", or "world".
std::string path_of_body(const LoadedAsset& loaded, int part, int body) {
    if (body == world_body) return "world";
    if (part == 0) return loaded.asset->bodies[body].name;
    const LoadedPart& holder = loaded.parts[part - 1];
    return holder.path + "/" + holder.loaded->asset->bodies[body].name;
}

Message message_of_body(const AssetBody& body, const Rigidd& space, const LoadedAsset& loaded) {
    Message message{{"name", body.name},
                    {"pose", packed_pose(space)},
                    {"mass", body.mass},
                    {"friction", body.friction},
                    {"restitution", body.restitution},
                    {"rolling_friction", body.rolling_friction},
                    {"static", body.is_static},
                    {"velocity", listed_xyz(body.velocity)},
                    {"spin", listed_xyz(body.spin)},
                    {"groups", body.groups},
                    {"ignored_groups", body.ignored_groups}};
    for (const Shape& shape : body.shapes) message["shapes"].push_back(message_of_shape(shape));
    if (body.mesh) message["mesh"] = usd::message_of(*body.mesh);
    if (body.center_of_mass) message["center_of_mass"] = listed_xyz(*body.center_of_mass);
    if (body.inertia) message["inertia"] = listed_xyz(*body.inertia);
    const auto joint_name = [&](int joint) { return loaded.asset->model->skeleton.joints[joint].name; };
    if (body.joint >= 0) message["joint"] = joint_name(body.joint);
    for (const int joint : body.carried_joints) message["joints"].push_back(joint_name(joint));
    for (const int other : body.ignored_bodies) message["ignored"].push_back(path_of_body(loaded, 0, other));
    for (const auto& [part, other] : body.ignored_in_parts)
        message["ignored"].push_back(path_of_body(loaded, part, other));
    return message;
}

Message message_of_constraint(const AssetConstraint& constraint, const LoadedAsset& loaded) {
    constexpr std::array kinds{"fixed", "ball", "hinge", "slider", "rope"};
    Message message{{"name", constraint.name},
                    {"kind", kinds[std::size_t(constraint.kind)]},
                    {"anchor", listed_xyz(constraint.anchor)},
                    {"far_anchor", listed_xyz(constraint.far_anchor)},
                    {"axis", listed_xyz(constraint.axis)},
                    {"swing_center", listed_xyz(constraint.swing_center.value_or(constraint.axis))},
                    {"friction", constraint.friction}};
    for (std::size_t side = 0; side < 2; ++side)
        message["bodies"].push_back(path_of_body(loaded, constraint.parts[side], constraint.bodies[side]));
    if (constraint.limits) message["limits"] = {constraint.limits->low, constraint.limits->high};
    if (constraint.swing) message["swing"] = *constraint.swing;
    if (constraint.slide) message["slide"] = *constraint.slide;
    if (const auto& drive = constraint.drive)
        message["drive"] = {drive->stiffness, drive->damping, drive->angle, drive->speed};
    return message;
}

void add_cue(const Cue& cue, Message& constraint) {
    for (const auto& [key, limit] : {std::pair("frame", cue.frame), {"force", cue.force}, {"torque", cue.torque}}) {
        if (limit < infinity) constraint["break"][key] = limit;
    }
    Message enabled;
    const auto add_keys = [&](const Keyed& keyed) {
        for (std::size_t i = 0; i < keyed.frames.size(); ++i) {
            if (i == 0 || keyed.values[i] != keyed.values[i - 1])
                enabled[keyed.after_trigger ? "after" : "keys"].push_back({keyed.frames[i], keyed.values[i] > 0.5});
        }
    };
    add_keys(cue.enabled);
    for (const Keyed& factor : cue.enabled.factors) add_keys(factor);
    constraint["enabled"] = enabled.is_null() ? Message(cue.enabled.values[0] > 0.5) : enabled;
}

Message message_of_asset(const LoadedAsset& loaded) {
    const Asset& asset = *loaded.asset;
    Message message{{"name", asset.name},
                    {"clips", message_of_value(loaded.clips)},
                    {"bodies", Message::array()},
                    {"constraints", Message::array()},
                    {"parts", Message::array()}};
    if (asset.model) message["model"] = usd_physics::message_of(*asset.model);
    if (loaded.joint_map) message["joint_map"] = message_of_value(*loaded.joint_map);
    const std::vector<Rigidd> spaces = rest_spaces(asset);
    for (std::size_t i = 0; i < spaces.size(); ++i)
        message["bodies"].push_back(message_of_body(asset.bodies[i], spaces[i], loaded));
    for (const AssetConstraint& each : asset.constraints)
        message["constraints"].push_back(message_of_constraint(each, loaded));
    for (const Cue& cue : loaded.cues) add_cue(cue, message["constraints"][cue.constraint]);
    // These have had their effect on the part's asset, or on its place.
    static const Keys applied = asset_override_keys() + Keys{{}, {"asset", "position", "rotation", "heading", "scale"}};
    for (const LoadedPart& part : loaded.parts) {
        if (part.mount.parent != 0) continue;
        message["parts"].push_back({{"name", part.path},
                                    {"pose", packed_pose(Rigidd{part.position, part.mount.rotation})},
                                    {"scale", part.scale},
                                    {"keys", message_of_value(part.table.without(applied.known))},
                                    {"asset", message_of_asset(*part.loaded)}});
    }
    return message;
}

}  // namespace

void write_usd_asset(const LoadedAsset& asset, const std::filesystem::path& output, const WriteOptions& options,
                     Reporter& reporter) {
    usd::Helper helper(output, reporter);
    helper.ask("physics.verbs.write",
               {{"draft", helper.draft().string()},
                {"unit", options.unit},
                {"up", options.up == UpAxis::z ? "z" : "y"},
                {"asset", message_of_asset(asset)}},
               reporter);
    helper.commit();
}

}  // namespace welter
