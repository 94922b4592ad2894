#include <fmt/format.h>

#include "shot/assets/bodies.h"
#include "shot/values/keys.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

constexpr std::size_t most_constraints = 8 * most_asset_bodies;

/// [low, high], or one number for as far either way. Degrees.
AngleRange read_angles(const Value& value) {
    const auto radians = [](double degrees) { return std::clamp(to_radians(degrees), -pi, pi); };
    if (!value.is_list()) return {-radians(read_number(value, {0, 180})), radians(value.number())};
    const auto [low, high] = read_interval(value, {-180, 180});
    return {radians(low), radians(high)};
}

/// Reads the constraints of one asset.
class ConstraintReader {
public:
    explicit ConstraintReader(const Asset& asset) : asset_(asset) {
        for (const AssetBody& body : asset.bodies) names_.push_back(body.name);
        names_.emplace_back("world");
        if (asset.model) rest_ = asset.model->skeleton.rest_pose();
    }

    [[nodiscard]] AssetConstraint read(const Value& table) const {
        AssetConstraint constraint{.name = table.key(), .kind = read_kind(table), .bodies = read_pair(table)};
        const AssetBody& body = asset_.bodies[constraint.bodies[constraint.bodies[1] == world_body ? 0 : 1]];
        const Rigidd pose = body.joint >= 0 ? rest_[body.joint].as<double>() * body.pose : body.pose;
        constraint.anchor = read_vector(table, "anchor", pose.position);
        if (const Value* axis = table.find("axis")) {
            constraint.axis = read_direction(*axis);
        } else if (constraint.kind == ConstraintKind::ball) {
            const Vec3d reach = pose * volume_of(body.shapes).center - constraint.anchor;
            constraint.axis = length(reach) > 1e-6 ? normalized(reach) : Vec3d{0, 1, 0};
        }
        if (const Value* limits = table.find("limits")) constraint.limits = read_angles(*limits);
        if (const Value* twist = table.find("twist")) constraint.limits = read_angles(*twist);
        if (const Value* swing = table.find("swing")) constraint.swing = to_radians(read_number(*swing, {0, 180}));
        if (const Value* center = table.find("swing_center")) constraint.swing_center = read_direction(*center);
        constraint.friction = read_number(table, "friction", not_negative, 0);
        return constraint;
    }

private:
    static ConstraintKind read_kind(const Value& table) {
        static const Keys kinds{{"a constraint"}, {"fixed", "ball", "hinge"}};
        static const Keys common{{"a constraint"}, {"kind", "bodies", "anchor", "axis", "friction"}};
        static const Keys keys[] = {common, common + Keys{{}, {"swing", "twist", "swing_center"}},
                                    common + Keys{{}, {"limits"}}};
        static const Keys all = keys[1] + keys[2];
        if (table.find("kind") == nullptr) all.check(table);
        const std::size_t kind = read_choice(required(table, "kind", "\"fixed\", \"ball\" or \"hinge\""), kinds);
        all.check(table);
        for (const Value& entry : table.entries()) {
            if (keys[kind].has(entry.key())) continue;
            entry.fail(fmt::format("a {} constraint has no {}; a hinge takes limits, and a ball swing and twist",
                                   kinds.known[kind], entry.key()));
        }
        return ConstraintKind(kind);
    }

    [[nodiscard]] std::array<int, 2> read_pair(const Value& table) const {
        const Value& list = required(table, "bodies", "[\"parent\", \"child\"]");
        if (list.items().size() != 2) list.reject("name two bodies, of which one may be \"world\"");
        std::array<int, 2> pair{};
        for (std::size_t i = 0; i < 2; ++i) {
            const std::size_t index = index_of_name(list.items()[i].text(), names_, "body", list.items()[i]);
            pair[i] = index < asset_.bodies.size() ? int(index) : world_body;
        }
        if (pair[0] == pair[1]) list.reject("name two different bodies");
        return pair;
    }

    const Asset& asset_;
    std::vector<std::string> names_;
    std::vector<Rigidf> rest_;
};

}  // namespace

void read_constraints(const Value& table, Asset& asset) {
    if (table.entries().size() > most_constraints) {
        table.fail(fmt::format("the asset has more than {} constraints; split it", most_constraints));
    }
    const ConstraintReader reader(asset);
    for (const Value& constraint : table.entries()) asset.constraints.push_back(reader.read(constraint));
}

}  // namespace welter
