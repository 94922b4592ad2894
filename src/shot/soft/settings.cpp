#include "shot/soft/settings.h"

#include <fmt/format.h>

#include <set>

#include "core/text.h"
#include "shot/layers/regions.h"
#include "shot/values/quantities.h"

namespace welter::passes {
namespace {

soft::Area read_area(const Value& table, const RegionReader& region) {
    if (!table.is_table())
        table.reject("give a region, such as { box = [[0, 0, 0], [1, 1, 1]] } or { attribute = \"painted\" }");
    const Value* attribute = table.find("attribute");
    if (attribute == nullptr) return {region(table)};
    if (table.entries().size() > 1) table.reject("give a painted region its attribute and nothing else");
    return {std::nullopt, attribute->text()};
}

Keyed read_ramp(const Value& list) {
    if (!list.is_list() || list.items().empty())
        list.reject("list shares of the way from root to tip with their values, as in [[0, 8.0], [1, 0.5]]");
    Keyed ramp{{}, {}};
    for (const Value& key : list.items()) {
        if (!key.is_list() || key.items().size() != 2) key.reject("give pairs, as in [[0, 8.0], [1, 0.5]]");
        const double share = read_number(key.items()[0], fraction);
        if (!ramp.frames.empty() && share <= ramp.frames.back())
            key.reject("list each place once, from the root at 0 to the tip at 1");
        ramp.frames.push_back(share);
        ramp.values.push_back(read_number(key.items()[1], {0, 1e12}));
    }
    return ramp;
}

}  // namespace

std::optional<soft::Amount> read_amount(const Value& table, std::string_view key, const Limits& limits,
                                        const RegionReader& region) {
    const Value* value = table.find(key);
    if (value == nullptr) return std::nullopt;
    soft::Amount amount(1);
    static const Keys keys{"a value", {"keys", "value", "attribute", "ramp", "region", "inside", "outside"}};
    if (!value->is_table()) {
        amount.keyed = read_keyed(*value, limits);
        return amount;
    }
    keys.check(*value);
    if (value->entries().empty()) value->reject("give it keys, an attribute, a ramp, a region or a value");
    if (const Value timed = value->without(std::span(keys.known).subspan(2)); !timed.entries().empty())
        amount.keyed = read_keyed(timed, limits);
    if (const Value* attribute = value->find("attribute")) amount.attribute = attribute->text();
    if (const Value* ramp = value->find("ramp")) amount.ramp = read_ramp(*ramp);
    const Value* area = value->find("region");
    if ((area != nullptr) != (value->find("inside") != nullptr || value->find("outside") != nullptr))
        value->reject("give a region together with the factor inside or outside it");
    if (area != nullptr) amount.area = read_area(*area, region);
    amount.inside = read_number(*value, "inside", {0, 1e12}, 1);
    amount.outside = read_number(*value, "outside", {0, 1e12}, 1);
    return amount;
}

namespace {

std::optional<double> read_optional(const Value& table, std::string_view key, const Limits& limits) {
    const Value* value = table.find(key);
    return value != nullptr ? std::optional(read_number(*value, limits)) : std::nullopt;
}

std::optional<soft::Sticky> read_sticky(const Value* value, const RegionReader& region) {
    if (value == nullptr) return std::nullopt;
    soft::Sticky sticky;
    if (!value->is_table()) return value->flag() ? sticky : soft::Sticky{0};
    static const Keys keys{
        "sticky",
        {"stiffness", "attach_distance", "release_distance", "release_energy", "release_frame", "reattach_delay"}};
    keys.check(*value);
    sticky.stiffness = read_amount(*value, "stiffness", not_negative, region).value_or(sticky.stiffness);
    sticky.attach_distance = read_optional(*value, "attach_distance", {0, 1e3});
    soft::GripRules& rules = sticky.rules;
    rules.release_distance = read_number(*value, "release_distance", positive, infinity);
    rules.release_energy = read_number(*value, "release_energy", positive, infinity);
    rules.release_frame = read_number(*value, "release_frame", any_frame, infinity);
    rules.reattach_delay = read_number(*value, "reattach_delay", not_negative, rules.reattach_delay);
    return sticky;
}

}  // namespace

const Keys& element_keys(Kind kind) {
    static const Keys common{"a soft layer",
                             {"colliders", "lock", "follow", "damping", "thickness", "friction", "sticky", "root",
                              "tolerance", "seed", "gravity"}};
    static const Keys solid = common + Keys{{}, {"pin", "density", "self_collide"}};
    static const std::array all{
        solid + Keys{{},
                     {"animation", "rest_shape", "chain", "width", "bend_stiffness", "stretch_stiffness",
                      "shear_stiffness"}},
        solid + Keys{{}, {"envelope", "skeleton", "bind_frame", "young", "poisson", "cell_size"}},
        common + Keys{{}, {"on", "mesh", "count", "size", "region", "model", "bind_frame"}}};
    return all[std::size_t(kind)];
}

std::vector<soft::Area> read_areas(const Value& list, const RegionReader& region) {
    std::vector<soft::Area> areas;
    if (list.as_flag() == false) return areas;
    for (const Value& table : list.items()) areas.push_back(read_area(table, region));
    return areas;
}

soft::Settings read_settings(const Value& table, const RegionReader& region) {
    soft::Settings settings;
    settings.follow = read_amount(table, "follow", {0, 1e4}, region);
    settings.damping = read_amount(table, "damping", {0, 1e3}, region).value_or(settings.damping);
    settings.density = read_amount(table, "density", {1e-6, 1e7}, region);
    if (settings.density && !settings.density->keyed.frames.empty())
        table.find("density")->reject("use a density that is not keyed");
    settings.thickness = read_optional(table, "thickness", {0, 1e3});
    settings.friction = read_number(table, "friction", {0, 1e3}, settings.friction);
    settings.self_collide = read_flag(table, "self_collide", true);
    settings.sticky = read_sticky(table.find("sticky"), region);
    if (const Value* pin = table.find("pin")) settings.pin = read_areas(*pin, region);
    if (const Value* root = table.find("root")) settings.root = read_areas(*root, region);
    settings.tolerance = read_number(table, "tolerance", {1e-6, 10}, settings.tolerance);
    settings.stretch_stiffness = read_amount(table, "stretch_stiffness", positive, region);
    settings.shear_stiffness = read_amount(table, "shear_stiffness", {0, 1e12}, region);
    settings.bend_stiffness = read_amount(table, "bend_stiffness", {0, 1e12}, region);
    settings.width = read_optional(table, "width", any_scale);
    settings.young = read_amount(table, "young", {1e-3, 1e12}, region).value_or(settings.young);
    settings.poisson = read_number(table, "poisson", {0, 0.499}, settings.poisson);
    settings.cell_size = read_optional(table, "cell_size", any_scale);
    return settings;
}

std::string lasting_identity(const Value& table) {
    static const std::set<std::string> passing{"keys", "release_frame"};
    static const std::set<std::string> elsewhere{"lock",     "colliders", "animation", "rest_shape", "envelope",
                                                 "skeleton", "on",        "model",     "mesh"};
    static const std::set<std::string> keyable{"follow",          "damping",       "young", "stretch_stiffness",
                                               "shear_stiffness", "bend_stiffness"};
    static const std::vector<std::string> timing{"keys", "value"};
    const auto text = [&](const auto& again, const Value& value, bool is_top) -> std::string {
        if (!value.is_table()) return value.identity();
        std::set<std::string> entries;
        for (const Value& entry : value.entries()) {
            const std::string key = lower_case(entry.key());
            // A number that is the same all over is among the values at each frame, so it can be given keys at no cost.
            const bool is_even = !entry.is_table() || entry.without(timing).entries().empty();
            if (!(is_top && (elsewhere.contains(key) || (is_even && keyable.contains(key)))))
                entries.insert(passing.contains(key) ? key : key + "=" + again(again, entry, false));
        }
        std::string all = "{";
        for (const std::string& entry : entries) all += entry + ",";
        return all + "}";
    };
    return text(text, table, true);
}

std::vector<double> values_at(const soft::Settings& settings, double frame) {
    std::vector<double> values{settings.damping.keyed.at(frame), settings.young.keyed.at(frame)};
    for (const auto* amount :
         {&settings.follow, &settings.stretch_stiffness, &settings.shear_stiffness, &settings.bend_stiffness})
        values.push_back(*amount ? (*amount)->keyed.at(frame) : -1);
    if (const auto& sticky = settings.sticky)
        values.insert(values.end(), {sticky->stiffness.keyed.at(frame), sticky->stiffness.keyed.values.front(),
                                     std::min(sticky->rules.release_frame, frame + 1)});
    return values;
}

}  // namespace welter::passes
