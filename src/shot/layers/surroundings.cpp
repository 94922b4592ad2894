#include "shot/layers/surroundings.h"

#include <fmt/format.h>

#include "shot/inputs/key.h"
#include "shot/values/quantities.h"
#include "solvers/surroundings/liquid_sample.h"

namespace welter {
namespace {

constexpr Limits wind_speeds{-1e4, 1e4};

Force read_force(const Value& table) {
    static const Keys kinds{"a force", {"wind", "drag", "blast"}}, common{{}, {"kind", "region"}};
    static const std::array keys{
        Keys{"a wind", {"velocity", "density", "coefficient", "turbulence", "gust_size"}} + common,
        Keys{"a drag", {"rate"}} + common, Keys{"a blast", {"position", "radius", "frame", "speed"}} + common};
    if (!table.is_table()) table.reject("use a table such as { kind = \"wind\", velocity = [10, 0, 0] }");
    const std::size_t kind = read_choice(required(table, "kind", "\"wind\""), kinds);
    keys.at(kind).check(table);
    Force force{Force::Kind(kind)};
    if (force.kind == Force::Kind::wind) {
        force.velocity = read_keyed_vector(required(table, "velocity", "[10, 0, 0]"), wind_speeds);
        if (const Value* density = table.find("density")) force.density = read_shared(*density, {0, 1e5});
        const double coefficient = read_number(table, "coefficient", {0, 100}, 1);
        for (double& density : force.density.values) density *= coefficient;
        if (const Value* gusts = table.find("turbulence")) force.turbulence = read_shared(*gusts, {0, 10});
        force.gust_size = read_number(table, "gust_size", {1e-3, 1e5}, force.gust_size);
    } else if (force.kind == Force::Kind::drag) {
        force.rate = read_shared(required(table, "rate", "0.5"), {0, 1e5});
    } else {
        force.position = read_vector(required(table, "position", "[0, 0, 0]"));
        force.radius = read_number(required(table, "radius", "10"), {1e-6, 1e6});
        force.frame = read_number(required(table, "frame", "1010"), any_frame);
        force.speed = read_number(required(table, "speed", "15"), wind_speeds);
    }
    return force;
}

}  // namespace

const Keys& surrounding_keys() {
    static const Keys keys{{}, {"liquids", "forces", "time_scale"}};
    return keys;
}

TimeScale read_time_scale(const Value& layer) {
    const Value* value = layer.find("time_scale");
    return value != nullptr ? TimeScale(read_shared(*value, {0, 16})) : TimeScale();
}

SurroundingSet::SurroundingSet(const Value& layer, const FrameRange& frames, int steps, LayerGraph& graph)
    : time_scale_(read_time_scale(layer)), span_(graph.span_of(frames)) {
    if (!time_scale_.is_plain()) identity_ = layer.find("time_scale")->identity();
    if (const Value* list = layer.find("liquids")) {
        for (const Value& value : list->items()) add_liquid(value, frames, graph);
    }
    if (const Value* list = layer.find("forces")) {
        for (const Value& table : list->items()) add_force(table, frames, steps, graph);
    }
}

void SurroundingSet::add_liquid(const Value& value, const FrameRange& frames, LayerGraph& graph) {
    static const Keys keys = Keys{"a liquid", {"density", "width"}} + source_keys();
    if (value.is_table()) keys.check(value);
    PlannedLiquid liquid{graph.input(value, frames)};
    if (liquid.input.surface().floor) value.reject("a plane is only a floor, so name a mesh or a point cache");
    if (liquid_objects(*liquid.input.outline).empty()) value.reject("name something that has a mesh or points");
    liquid.source.density = read_number(value, "density", {1e-3, 1e5}, liquid.source.density);
    if (const Value* width = value.find("width")) liquid.source.width = read_number(*width, any_scale);
    liquids_.push_back(std::move(liquid));
}

void SurroundingSet::add_force(const Value& table, const FrameRange& frames, int steps, LayerGraph& graph) {
    PlannedForce& planned = forces_.emplace_back(PlannedForce{read_force(table)});
    if (const Value* region = table.find("region")) planned.region = regions_.add(*region, graph, frames);
    identity_ += table.identity();
    if (planned.force.kind != Force::Kind::blast) return;
    if (const int first = frames.first - graph.settings().preroll; planned.force.frame < first) {
        graph.reporter().warn(fmt::format("{}: a blast at frame {:g} has no effect on a layer that starts at {}",
                                          table.place().text(), planned.force.frame, first));
    }
    planned.force.frame = time_scale_.thawed(planned.force.frame, steps);
}

SurroundingSet::Resolved SurroundingSet::resolve(LayerRun& run) const {
    Resolved resolved{{.time_scale = time_scale_}};
    Hash key = key_of(identity_);
    for (const auto& [input, source] : liquids_) {
        const KeyedScene liquid = input.resolve(run);
        resolved.settings.liquids.emplace_back(source).scene = liquid.scene;
        key = key_of(key, liquid.key, source.density, source.width.value_or(0));
        if (!liquid.is_known) resolved.unknown.push_back(input.source.name().text());
    }
    const std::vector<KeyedRegion> regions = regions_.resolve(run);
    for (const auto& [force, index] : forces_) {
        Force& added = resolved.settings.forces.emplace_back(force);
        if (!index) continue;
        const KeyedRegion& region = regions[*index];
        if (!region.bounds) resolved.unknown.emplace_back("the region of a force");
        const auto print = [of_span = region.print](double first, double last) { return of_span({first, last}); };
        added.zone = Zone{region.region, region.key, print, region.bounds};
        key = key_of(key, region.print(span_));
    }
    if (resolved.unknown.empty()) resolved.key = resolved.settings.is_plain() ? Hash{} : key;
    return resolved;
}

}  // namespace welter
