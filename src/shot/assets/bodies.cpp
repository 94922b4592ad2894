#include "shot/assets/bodies.h"

#include <fmt/format.h>

#include <set>

#include "core/text.h"
#include "shot/values/keys.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

constexpr Limits any_size{1e-5, 1e5};
/// kg/m³.
constexpr double default_density = 1000;

/// A hull or a concave shape with no mesh of its own takes that of `body`.
Shape read_shape(const Value& table, const Value& body, BodyMeshes& meshes) {
    static const Keys kinds{"a shape", {"sphere", "capsule", "box", "cylinder", "hull", "concave"}};
    static const Keys common{"a shape", {"kind", "position", "rotation"}};
    static const Keys keys[] = {
        Keys{"a sphere", {"radius"}} + common, Keys{"a capsule", {"radius", "length"}} + common,
        Keys{"a box", {"size"}} + common,      Keys{"a cylinder", {"radius", "length"}} + common,
        Keys{"a hull", {"mesh"}} + common,     Keys{"a concave shape", {"mesh"}} + common};
    if (!table.is_table()) table.reject("use a table such as { kind = \"sphere\", radius = 0.5 }");
    if (table.find("kind") == nullptr) (common + keys[1] + keys[2] + keys[4]).check(table);
    const std::size_t kind = read_choice(
        required(table, "kind", "\"sphere\", \"capsule\", \"box\", \"cylinder\", \"hull\" or \"concave\""), kinds);
    keys[kind].check(table);
    Shape shape{.kind = ShapeKind(kind), .pose = read_pose(table)};
    if (keys[kind].has("size")) shape.size = read_extents(required(table, "size", "[1, 1, 1]"), any_size);
    if (keys[kind].has("radius")) shape.radius = read_number(required(table, "radius", "0.5"), any_size);
    if (keys[kind].has("length"))
        shape.length = read_number(required(table, "length", "1"),
                                   {shape.kind == ShapeKind::capsule ? 0 : any_size.low, any_size.high});
    if (keys[kind].has("mesh")) {
        const bool borrows = table.find("mesh") == nullptr && body.find("mesh") != nullptr;
        shape.mesh = meshes.polyhedron(required(borrows ? body : table, "mesh", "\"cab.obj\""),
                                       shape.kind == ShapeKind::concave);
    }
    return shape;
}

void read_mass(const Value& table, AssetBody& body) {
    const Value *mass = table.find("mass"), *density = table.find("density");
    if (mass != nullptr && density != nullptr) density->fail(body.name + " has both a mass and a density; keep one");
    body.mass = mass != nullptr
                    ? read_number(*mass, positive)
                    : read_number(table, "density", positive, default_density) * volume_of(body.shapes).size;
    if (const Value* center = table.find("center_of_mass")) body.center_of_mass = read_vector(*center);
    if (const Value* inertia = table.find("inertia")) body.inertia = read_extents(*inertia, {1e-15, 1e18});
}

/// Finds joints by name, and sees to it that each goes with one body.
class JointClaims {
public:
    explicit JointClaims(const Asset& asset) : has_model_(asset.model != nullptr) {
        if (has_model_) names_ = joint_names(asset.model->skeleton);
        owners_.resize(names_.size());
    }

    void read(const Value& table, AssetBody& body) {
        if (const Value* joint = table.find("joint")) body.joint = claim(*joint, body.name);
        if (const Value* joints = table.find("joints")) {
            for (const Value& name : joints->items()) {
                if (const int joint = claim(name, body.name); joint != body.joint) body.carried_joints.push_back(joint);
            }
        }
    }

private:
    int claim(const Value& name, const std::string& body) {
        if (!has_model_)
            name.reject("the asset has no model, so add model = \"rig.glb\" under [asset], or remove this");
        const std::size_t joint = index_of_name(name.text(), names_, "joint", name);
        if (!owners_[joint].empty() && owners_[joint] != body) {
            name.reject(fmt::format("the body '{}' has that joint already, so choose another", owners_[joint]));
        }
        owners_[joint] = body;
        return int(joint);
    }

    bool has_model_;
    std::vector<std::string> names_;
    std::vector<std::string> owners_;
};

AssetBody read_body(const Value& table, JointClaims& joints, BodyMeshes& meshes) {
    static const Keys keys{
        "a body",
        {"joint", "joints", "position", "rotation", "shape", "mesh", "mass", "density", "inertia", "center_of_mass",
         "friction", "rolling_friction", "restitution", "ignore", "group", "static", "velocity", "spin"}};
    keys.check(table);
    if (table.key().empty() || same_word(table.key(), "world")) {
        table.fail(fmt::format("a body cannot be called '{}'; give it another name", table.key()));
    }
    AssetBody body{.name = table.key(), .pose = read_pose(table)};
    joints.read(table, body);
    const Value& shapes = required(table, "shape", "{ kind = \"box\", size = [1, 1, 1] }");
    for (const Value& shape : shapes.items()) body.shapes.push_back(read_shape(shape, table, meshes));
    if (body.shapes.empty()) shapes.reject("give the body at least one");
    if (const Value* mesh = table.find("mesh")) body.mesh = meshes.mesh(*mesh);
    if (const Value* groups = table.find("group")) {
        for (const Value& group : groups->items()) body.groups.push_back(lower_case(group.text()));
    }
    read_mass(table, body);
    body.friction = read_number(table, "friction", not_negative, body.friction);
    body.rolling_friction = read_number(table, "rolling_friction", fraction, 0);
    body.restitution = read_number(table, "restitution", fraction, body.restitution);
    body.is_static = read_flag(table, "static", false);
    if (const Value* velocity = table.find("velocity")) body.velocity = read_vector(*velocity, {-1e4, 1e4});
    if (const Value* spin = table.find("spin")) body.spin = read_vector(*spin, {-1e5, 1e5}) * to_radians(1);
    return body;
}

/// What the names under `ignore` may stand for, in lower case.
struct Ignorable {
    std::multimap<std::string, int> own_bodies;
    std::set<std::string> groups;

    Ignorable(const PartFinder& finder, int part_count) {
        for (int part = 0; part <= part_count; ++part) {
            for (const AssetBody& body : finder.asset_of(part).bodies) {
                if (part == 0) own_bodies.emplace(lower_case(body.name), int(own_bodies.size()));
                groups.insert(body.groups.begin(), body.groups.end());
            }
        }
    }
};

/// A name may be that of a part, of a body, or of a group that bodies anywhere are in.
void add_ignored(const Value& name, const PartFinder& finder, const Ignorable& known, LoadedAsset& loaded,
                 AssetBody& body) {
    const std::string group = lower_case(name.text());
    const bool has_parts = !loaded.parts.empty() || !loaded.removed.empty();
    const std::optional<PartFinder::Lead> lead = has_parts ? finder.follow(name.text()) : PartFinder::Lead{};
    if (!lead) return;
    if (lead->part > 0 && !lead->rest.empty()) {
        body.ignored_in_parts.push_back(finder.body(name).value());
        return;
    }
    bool is_found = known.own_bodies.contains(group);
    for (auto [own, end] = known.own_bodies.equal_range(group); own != end; ++own) {
        if (&finder.asset_of(0).bodies[own->second] != &body) body.ignored_bodies.push_back(own->second);
    }
    for (int part = 1; part <= std::ssize(loaded.parts); ++part) {
        if (!(lower_case(loaded.parts[part - 1].path) + "/").starts_with(group + "/")) continue;
        for (int i = 0; i < std::ssize(finder.asset_of(part).bodies); ++i) {
            body.ignored_in_parts.push_back({part, i});
            is_found = true;
        }
    }
    const bool is_group = known.groups.contains(group);
    if (is_group || !is_found) body.ignored_groups.push_back(group);
    if (!is_group && !is_found) loaded.foreign_groups.push_back(name);
}

}  // namespace

std::vector<std::string> joint_names(const Skeleton& skeleton) {
    std::vector<std::string> names;
    names.reserve(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints) names.push_back(joint.name);
    return names;
}

void read_bodies(const Value& table, BodyMeshes& meshes, Asset& asset) {
    const std::span<const Value> tables = table.entries();
    if (tables.size() > most_asset_bodies) {
        table.fail(fmt::format("the asset has more than {} bodies; split it", most_asset_bodies));
    }
    JointClaims joints(asset);
    for (const Value& body : tables) asset.bodies.push_back(read_body(body, joints, meshes));
}

void read_ignored(const Value& table, const PartFinder& finder, LoadedAsset& loaded, Asset& asset) {
    const Ignorable known(finder, int(loaded.parts.size()));
    for (std::size_t i = 0; i < asset.bodies.size(); ++i) {
        const Value* names = table.entries()[i].find("ignore");
        if (names == nullptr) continue;
        for (const Value& name : names->items()) add_ignored(name, finder, known, loaded, asset.bodies[i]);
    }
}

}  // namespace welter
