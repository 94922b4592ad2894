#include <fmt/format.h>

#include "shot/assets/bodies.h"
#include "shot/values/keys.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

/// [low, high], or one number for as far either way. Degrees.
AngleRange read_angles(const Value& value) {
    const auto radians = [](double degrees) { return std::clamp(to_radians(degrees), -pi, pi); };
    if (!value.is_list()) return {-radians(read_number(value, {0, 180})), radians(value.number())};
    const auto [low, high] = read_interval(value, {-180, 180});
    return {radians(low), radians(high)};
}

/// The same for a slider. Metres.
std::array<double, 2> read_slide(const Value& value) {
    constexpr double longest = 1e5;
    return value.is_list() ? read_interval(value, {-longest, longest})
                           : std::array{-read_number(value, {0, longest}), value.number()};
}

ConstraintKind read_kind(const Value& table) {
    static const Keys kinds{"a constraint", {"fixed", "ball", "hinge", "slider", "rope"}};
    static const Keys common{"a constraint", {"kind", "bodies", "anchor", "enabled", "break"}};
    static const Keys rigid = common + Keys{{}, {"axis", "friction"}};
    static const Keys keys[] = {rigid, rigid + Keys{{}, {"swing", "twist", "swing_center", "drive"}},
                                rigid + Keys{{}, {"limits", "drive"}}, rigid + Keys{{}, {"limits"}},
                                common + Keys{{}, {"anchors", "length"}}};
    static const Keys all = keys[1] + keys[2] + keys[4];
    if (table.find("kind") == nullptr) all.check(table);
    const std::size_t kind =
        read_choice(required(table, "kind", "\"fixed\", \"ball\", \"hinge\", \"slider\" or \"rope\""), kinds);
    all.check(table);
    for (const Value& entry : table.entries()) {
        if (keys[kind].has(entry.key())) continue;
        entry.fail(
            fmt::format("a {} constraint has no {}; a hinge or a slider takes limits, a ball swing and twist, and a "
                        "rope anchors and length{}",
                        kinds.known[kind], entry.key(),
                        same_word(entry.key(), "drive") ? "; only a hinge or a ball is driven" : ""));
    }
    return ConstraintKind(kind);
}

/// Nothing if either is in a part that was removed.
std::optional<std::array<BodyPlace, 2>> read_pair(const Value& table, const PartFinder& finder) {
    const Value& list = required(table, "bodies", "[\"parent\", \"child\"]");
    if (list.items().size() != 2) list.reject("name two bodies, of which one may be \"world\"");
    std::array<std::optional<BodyPlace>, 2> pair;
    for (std::size_t i = 0; i < 2; ++i)
        pair[i] = same_word(list.items()[i].text(), "world") ? BodyPlace{0, world_body} : finder.body(list.items()[i]);
    const auto& [parent, child] = pair;
    if (!parent || !child) return std::nullopt;
    if (parent == child) list.reject("name two different bodies");
    return std::array{*parent, *child};
}

void read_rope(const Value& table, const std::array<BodyPlace, 2>& pair, const PartFinder& finder,
               AssetConstraint& rope) {
    const Value *anchors = table.find("anchors"), *anchor = table.find("anchor");
    if (anchors != nullptr && anchor != nullptr)
        anchor->fail(table.key() + " has both anchor and anchors; keep anchors");
    if (anchors != nullptr && anchors->items().size() != 2)
        anchors->reject("give a point on each body, as in [[0, 2, 0], [0, 1, 0]]");
    std::array<Vec3d, 2> ends;
    for (std::size_t i = 0; i < 2; ++i) {
        const bool is_on_world = pair[i].body == world_body;
        // One anchor is on the world if that is named, and else on the first body.
        const bool takes_anchor = anchor != nullptr && (is_on_world || (i == 0 && pair[1].body != world_body));
        ends[i] = anchors != nullptr ? read_vector(anchors->items()[i])
                  : takes_anchor     ? read_vector(*anchor)
                  : is_on_world      ? Vec3d{}
                                     : finder.space_of(pair[i]).position;
    }
    rope.anchor = ends[0];
    rope.far_anchor = ends[1];
    rope.slide = {0, read_number(table, "length", {1e-4, 1e5}, length(ends[1] - ends[0]))};
    if ((*rope.slide)[1] < 1e-4)
        table.fail(table.key() + " has both its ends in one place; give it anchors or a length");
}

/// Nothing for `false`, or for one that has no strength.
std::optional<Drive> read_drive(const Value& table) {
    if (!table.is_number() && table.as_flag() == false) return std::nullopt;
    if (!table.is_table()) table.reject("use a table such as { speed = 90, damping = 50 }, or false");
    static const Keys keys{"a drive", {"stiffness", "damping", "angle", "speed"}};
    keys.check(table);
    constexpr Limits any_strength{0, 1e12};
    const Drive drive{read_number(table, "stiffness", any_strength, 0), read_number(table, "damping", any_strength, 0),
                      to_radians(read_number(table, "angle", {-180, 180}, 0)),
                      to_radians(read_number(table, "speed", {-1e5, 1e5}, 0))};
    if (drive.angle != 0 && drive.stiffness == 0) table.reject("give it a stiffness with which to reach its angle");
    if (drive.speed != 0 && drive.damping == 0) table.reject("give it a damping with which to reach its speed");
    return drive.stiffness > 0 || drive.damping > 0 ? std::optional(drive) : std::nullopt;
}

AssetConstraint read_constraint(const Value& table, ConstraintKind kind, const std::array<BodyPlace, 2>& pair,
                                const PartFinder& finder) {
    AssetConstraint constraint{.name = table.key(),
                               .kind = kind,
                               .bodies = {pair[0].body, pair[1].body},
                               .parts = {pair[0].part, pair[1].part}};
    if (kind == ConstraintKind::rope) {
        read_rope(table, pair, finder, constraint);
        return constraint;
    }
    const BodyPlace& child = pair[pair[1].body == world_body ? 0 : 1];
    const Affine space = finder.space_of(child);
    constraint.anchor = read_vector(table, "anchor", space.position);
    if (const Value* axis = table.find("axis")) {
        constraint.axis = read_direction(*axis);
    } else if (kind == ConstraintKind::ball) {
        const Vec3d reach =
            space * volume_of(finder.asset_of(child.part).bodies[child.body].shapes).center - constraint.anchor;
        constraint.axis = length(reach) > 1e-6 ? normalized(reach) : Vec3d{0, 1, 0};
    }
    if (const Value* limits = table.find("limits")) {
        if (kind == ConstraintKind::slider) constraint.slide = read_slide(*limits);
        if (kind == ConstraintKind::hinge) constraint.limits = read_angles(*limits);
    }
    if (const Value* twist = table.find("twist")) constraint.limits = read_angles(*twist);
    if (const Value* swing = table.find("swing")) constraint.swing = to_radians(read_number(*swing, {0, 180}));
    if (const Value* center = table.find("swing_center")) constraint.swing_center = read_direction(*center);
    constraint.friction = read_number(table, "friction", not_negative, 0);
    if (const Value* drive = table.find("drive")) constraint.drive = read_drive(*drive);
    return constraint;
}

/// `false` takes away an asset's `break`, or one limit of it.
std::optional<Cue> read_cue(const Value& table, int constraint) {
    const auto is_off = [](const Value* value) {
        return value == nullptr || (!value->is_number() && value->as_flag() == false);
    };
    const Value *enabled = table.find("enabled"), *limits = table.find("break");
    Cue cue{constraint};
    if (enabled != nullptr) cue.enabled = read_keyed_flag(*enabled);
    if (!is_off(limits)) {
        static const Keys keys{"a break", {"force", "torque", "frame"}};
        if (!limits->is_table()) limits->reject("use a table such as { force = 20000 } or { frame = 1024 }, or false");
        keys.check(*limits);
        if (!is_off(limits->find("frame"))) cue.frame = read_number(*limits->find("frame"), any_frame);
        if (!is_off(limits->find("force"))) cue.force = read_number(*limits->find("force"), positive);
        if (!is_off(limits->find("torque"))) cue.torque = read_number(*limits->find("torque"), positive);
    }
    const bool is_always_on = enabled == nullptr || enabled->as_flag() == true;
    if (is_always_on && std::min({cue.frame, cue.force, cue.torque}) == infinity) return std::nullopt;
    return cue;
}

}  // namespace

std::vector<Cue> read_constraints(const Value& table, const PartFinder& finder, Asset& asset) {
    if (table.entries().size() > most_constraints) {
        table.fail(fmt::format("the asset has more than {} constraints; split it", most_constraints));
    }
    std::vector<Cue> cues;
    for (const Value& constraint : table.entries()) {
        const ConstraintKind kind = read_kind(constraint);
        const std::optional<Cue> cue = read_cue(constraint, int(asset.constraints.size()));
        const auto pair = read_pair(constraint, finder);
        if (!pair) continue;
        asset.constraints.push_back(read_constraint(constraint, kind, *pair, finder));
        if (cue) cues.push_back(*cue);
    }
    return cues;
}

}  // namespace welter
