#include "shot/assets/bodies.h"

#include <fmt/format.h>

#include <map>

#include "shot/values/keys.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

constexpr Limits any_size{1e-5, 1e5};
/// kg/m³.
constexpr double default_density = 1000;

Shape read_shape(const Value& table) {
    static const Keys kinds{{"a shape"}, {"sphere", "capsule", "box"}};
    static const Keys common{{"a shape"}, {"kind", "position", "rotation"}};
    static const Keys keys[] = {Keys{{"a sphere"}, {"radius"}} + common,
                                Keys{{"a capsule"}, {"radius", "length"}} + common, Keys{{"a box"}, {"size"}} + common};
    if (!table.is_table()) table.reject("use a table such as { kind = \"sphere\", radius = 0.5 }");
    if (table.find("kind") == nullptr) (common + keys[1] + keys[2]).check(table);
    const std::size_t kind = read_choice(required(table, "kind", "\"sphere\", \"capsule\" or \"box\""), kinds);
    keys[kind].check(table);
    Shape shape{.kind = ShapeKind(kind), .pose = read_pose(table)};
    if (shape.kind == ShapeKind::box) {
        shape.size = read_extents(required(table, "size", "[1, 1, 1]"), any_size);
    } else {
        shape.radius = read_number(required(table, "radius", "0.5"), any_size);
    }
    if (shape.kind == ShapeKind::capsule)
        shape.length = read_number(required(table, "length", "1"), {0, any_size.high});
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

AssetBody read_body(const Value& table, JointClaims& joints) {
    static const Keys keys{{"a body"},
                           {"joint", "joints", "position", "rotation", "shape", "mesh", "mass", "density", "inertia",
                            "center_of_mass", "friction", "restitution", "ignore", "group"}};
    keys.check(table);
    if (table.key().empty() || same_word(table.key(), "world")) {
        table.fail(fmt::format("a body cannot be called '{}'; give it another name", table.key()));
    }
    AssetBody body{.name = table.key(), .pose = read_pose(table)};
    joints.read(table, body);
    const Value& shapes = required(table, "shape", "{ kind = \"box\", size = [1, 1, 1] }");
    for (const Value& shape : shapes.items()) body.shapes.push_back(read_shape(shape));
    if (body.shapes.empty()) shapes.reject("give the body at least one");
    read_mass(table, body);
    body.friction = read_number(table, "friction", not_negative, body.friction);
    body.restitution = read_number(table, "restitution", fraction, body.restitution);
    return body;
}

void read_ignored(std::span<const Value> tables, std::vector<AssetBody>& bodies) {
    std::map<std::string, std::vector<int>> members;
    for (int i = 0; i < int(bodies.size()); ++i) {
        members[bodies[i].name].push_back(i);
        const Value* groups = tables[i].find("group");
        if (groups == nullptr) continue;
        for (const Value& group : groups->items()) members[group.text()].push_back(i);
    }
    std::vector<std::string> names;
    names.reserve(members.size());
    for (const auto& [name, indices] : members) names.push_back(name);
    for (int i = 0; i < int(bodies.size()); ++i) {
        const Value* ignore = tables[i].find("ignore");
        if (ignore == nullptr) continue;
        std::vector<int>& ignored = bodies[i].ignored_bodies;
        for (const Value& name : ignore->items()) {
            for (const int other : members[names[index_of_name(name.text(), names, "body or group", name)]]) {
                if (other != i && std::ranges::count(ignored, other) == 0) ignored.push_back(other);
            }
        }
    }
}

}  // namespace

std::vector<std::string> joint_names(const Skeleton& skeleton) {
    std::vector<std::string> names;
    names.reserve(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints) names.push_back(joint.name);
    return names;
}

void read_bodies(const Value& table, Asset& asset) {
    const std::span<const Value> tables = table.entries();
    if (tables.empty()) table.fail("the asset has no bodies; add a table [bodies.NAME] with a shape");
    if (tables.size() > most_asset_bodies) {
        table.fail(fmt::format("the asset has more than {} bodies; split it", most_asset_bodies));
    }
    JointClaims joints(asset);
    for (const Value& body : tables) asset.bodies.push_back(read_body(body, joints));
    read_ignored(tables, asset.bodies);
}

}  // namespace welter
