#include "shot/soft/roles.h"

#include <fmt/format.h>

#include "core/text.h"
#include "shot/inputs/inputs.h"
#include "shot/values/globs.h"
#include "shot/values/quantities.h"

namespace welter::passes {
namespace {

Boundsd middles_of(const Scene& scene, double time) {
    Boundsd bounds;
    for (const ObjectId id : objects_of_kind(scene, ObjectKind::mesh))
        bounds.add(scene.world(id, time) * bounds_of(scene.positions(id, time)).center());
    return bounds;
}

}  // namespace

std::vector<NamedShape> named_shapes(const ScenePtr& scene, ObjectKind kind, double time, bool takes_hidden) {
    const std::vector<Object>& objects = scene->objects();
    std::map<ObjectId, int> shown_under;
    for (const ObjectId id : objects_of_kind(*scene, kind))
        shown_under[objects[id].parent] += int(scene->visible(id, time));
    std::vector<NamedShape> shapes;
    SiblingNames names;
    for (const ObjectId id : objects_of_kind(*scene, kind)) {
        if (!takes_hidden && !scene->visible(id, time)) continue;
        const ObjectId parent = objects[id].parent;
        const std::string& name = objects[parent != no_object && shown_under[parent] <= 1 ? parent : id].name;
        const std::size_t count = kind == ObjectKind::curves ? scene->curves(id, time).counts.size() : 1;
        for (std::size_t i = 0; i < count; ++i)
            shapes.push_back({count > 1 ? fmt::format("{}_{}", name, i + 1) : name, {scene, id}, i});
    }
    for (NamedShape& shape : shapes) {
        if (!takes_hidden) shape.name = names.claim(no_object, shape.name);
    }
    return shapes;
}

const char* main_key(Kind kind) { return std::array{"animation", "envelope", "on"}[std::size_t(kind)]; }

Input Roles::input(const Value& value, const FrameRange& frames, LayerGraph& graph) {
    const std::string key = fmt::format("{} {} {}", frames.first, frames.last, value.identity());
    if (const auto known = inputs_.find(key); known != inputs_.end()) return known->second;
    if (value.is_table()) source_keys().check(value);
    return inputs_.emplace(key, graph.input(value, frames)).first->second;
}

std::vector<std::string> Roles::names_in(const Value& layer, LayerGraph& graph) {
    std::vector<std::string> names;
    const Value* tables = layer.find("elements");
    const std::span<const Value> own = tables != nullptr ? tables->entries() : std::span<const Value>();
    const auto has_chain = [](const Value& table) { return table.find("chain") != nullptr; };
    const Value* source = layer.find(main_key(kind_));
    if (source != nullptr && std::ranges::none_of(own, has_chain)) {
        const ScenePtr scene = input(*source, frames_, graph).outline;
        const double time = graph.settings().rate.time_of(frames_.first);
        std::vector<NamedShape> shapes =
            kind_ == Kind::strip ? named_shapes(scene, ObjectKind::curves, time) : std::vector<NamedShape>();
        if (shapes.empty()) shapes = named_shapes(scene, ObjectKind::mesh, time);
        if (has_chain(layer) && shapes.size() != 1) shapes = {{layer.key()}};
        if (shapes.empty())
            source->reject(kind_ == Kind::strip ? "name something with a mesh or a curve, or give a chain of its joints"
                                                : "name something that has a mesh");
        for (const NamedShape& shape : shapes) names.push_back(shape.name);
    }
    std::set<std::string> known;
    for (const std::string& name : names) known.insert(lower_case(name));
    for (const Value& table : own) {
        if (is_glob(table.key()) || known.contains(lower_case(table.key())) ||
            (!has_chain(table) && table.find(main_key(kind_)) == nullptr))
            continue;
        if (table.key().empty() || table.key().find('/') != std::string::npos)
            table.fail(fmt::format("an element cannot be called '{}'; give it a name without /", table.key()));
        names.push_back(table.key());
        known.insert(lower_case(table.key()));
    }
    if (names.empty())
        std::ignore = required(layer, main_key(kind_), kind_ == Kind::suckers ? "\"flesh\"" : "\"arms.abc\"");
    const std::vector<std::vector<std::size_t>> fitted = globs_in(own, &Value::key).fitted_by(names);
    for (const Value& table : own) {
        element_keys(kind_).check(table);
        if (!is_glob(table.key())) {
            if (!known.contains(lower_case(table.key()))) fail_unknown_name(table.key(), names, "element", table);
        } else if (has_chain(table)) {
            table.fail("a chain makes one element; give its table a name that is no glob");
        } else if (fitted[&table - own.data()].empty()) {
            graph.reporter().warn(
                fmt::format("{}: no element fits '{}'; they are {}", table.place().text(), table.key(), listed(names)));
        }
    }
    std::ranges::sort(names);
    return names;
}

Role Roles::read_role(const std::string& name, const Value& table, LayerGraph& graph) {
    Role role{name, table};
    std::ignore = required(table, main_key(kind_), "\"arms.abc\"");
    FrameRange frames = frames_;
    if (const Value* bind = table.find("bind_frame")) {
        const int frame = read_integer(*bind, any_frame);
        frames = {std::min(frames.first, frame), std::max(frames.last, frame)};
    }
    for (const char* key : {"animation", "rest_shape", "envelope", "skeleton", "on", "mesh", "model"}) {
        const Value* value = table.find(key);
        if (value != nullptr && value->as_flag() != false) role.inputs.emplace(key, input(*value, frames, graph));
    }
    if (const Value* list = table.find("colliders")) {
        if (!colliders_.contains(list->identity())) colliders_[list->identity()] = ColliderSet(*list, frames_, graph);
        role.colliders = colliders_[list->identity()];
    }
    const RegionReader note = [&](const Value& region) {
        region_places_[region.identity()] = regions_.add(region, graph, frames_);
        return Region(Boundsd{});
    };
    std::ignore = read_settings(table, note);
    if (const Value* region = table.find("region")) std::ignore = read_areas(*region, note);

    const Input& main = role.inputs.at(main_key(kind_));
    if (main.feed) {
        const auto [entry, is_new] = middles_.try_emplace(main.outline);
        Boundsd& bounds = entry->second;
        if (is_new) bounds = middles_of(*main.outline, graph.settings().rate.time_of(frames_.first));
        if (is_finite(bounds.size())) role.colliders.mark_touched(bounds);
    }
    if (table.find("chain") != nullptr && main.feed && main.feed->span && is_rig_format(main.source.name().path())) {
        const Value& file = main.source.name();
        const ReadOptions options{main.source.options().unit, main.source.options().up};
        role.rig = graph.inputs().model(file, key_of_options(options), [&](Reporter& reporter) {
            return file.blamed([&] { return read_model(file.path(), options, reporter); });
        });
    }
    return role;
}

Roles::Roles(Kind kind, const Value& layer, const FrameRange& frames, LayerGraph& graph)
    : kind_(kind), frames_(frames) {
    static const std::vector<std::string> layers_own{"kind",   "export", "elements", "order",  "steps",
                                                     "frames", "lock",   "liquids",  "forces", "time_scale"};
    const Value* tables = layer.find("elements");
    const std::span<const Value> entries = tables != nullptr ? tables->entries() : std::span<const Value>();
    const GlobSet globs = globs_in(entries, &Value::key);
    for (const std::string& name : names_in(layer, graph)) {
        Value table = layer.without(layers_own);
        for (const std::size_t i : globs.fitting(name)) {
            if (is_glob(entries[i].key())) table = table.merged(entries[i]);
        }
        if (const Value* own = tables != nullptr ? tables->find(name) : nullptr) table = table.merged(*own);
        roles_.push_back(read_role(name, table, graph));
    }
}

RegionReader Roles::regions(const std::vector<KeyedRegion>& resolved, double time, ByteWriter& prints) const {
    return [&, time](const Value& table) {
        const KeyedRegion& region = resolved[region_places_.at(table.identity())];
        prints.put(region.print({time, time}));
        return region.region;
    };
}

}  // namespace welter::passes
