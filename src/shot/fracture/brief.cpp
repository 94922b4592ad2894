#include "shot/fracture/brief.h"

#include <utility>

#include "geometry/facets.h"
#include "scene/memory_scene.h"
#include "shot/inputs/key.h"
#include "shot/inputs/prints.h"
#include "shot/soft/settings.h"
#include "solvers/fracture/world.h"
#include "solvers/surroundings/print.h"

namespace welter::fracture_layer {
namespace {

/// Turns a solid that is inside out as the solver will, since agents prefer to stand on faces that look up. A sheet,
/// whose faces' areas do not cancel, is left alone.
Mesh right_side_out(Mesh mesh) {
    const Facets facets = facets_of(mesh);
    if (facets.triangles.empty()) return mesh;
    const Vec3d origin(facets.points[0]);
    double volume = 0, area = 0;
    Vec3d opening;
    for (std::size_t i = 0; i < facets.triangles.size(); ++i) {
        const auto [a, b, c] = facets.corners(i);
        const Vec3d normal = cross(Vec3d(b - a), Vec3d(c - a));
        volume += dot(Vec3d(a) - origin, normal);
        area += length(normal);
        opening += normal;
    }
    if (volume < 0 && length(opening) <= 0.05 * area) reverse_faces(mesh);
    return mesh;
}

/// Times that stress is found in a second, at least.
constexpr double least_stress_rate = 48;
/// Pascals.
constexpr double usual_strength = 5e5;

void read_strength(const Value& table, const passes::RegionReader& region, fracture::Settings& settings) {
    const Value* value = table.find("strength");
    if (value == nullptr) {
        // With no pin it may have no stress at rest to keep a margin over.
        const Value* pin = table.find("pin");
        settings.is_margin = pin != nullptr && pin->as_flag() != false && !pin->items().empty();
        if (!settings.is_margin) settings.strength = usual_strength;
        return;
    }
    static const Keys keys{"a strength", {"margin", "keys", "value", "attribute", "region", "inside", "outside"}};
    if (value->is_table()) keys.check(*value);
    const Value* margin = value->find("margin");
    settings.is_margin = margin != nullptr;
    const Value rest = margin != nullptr ? value->without(std::span(keys.known).first(1)) : *value;
    const bool is_alone = margin != nullptr && rest.entries().empty();
    settings.strength =
        is_alone ? soft::Amount(1) : passes::read_amount(table.with(rest), "strength", {0, 1e15}, region).value();
    if (margin != nullptr) settings.strength.keyed.factors.push_back(read_keyed(*margin, not_negative));
}

/// All that may hold a region.
void read_direction(const Value& table, const passes::RegionReader& region, fracture::Settings& settings) {
    read_strength(table, region, settings);
    if (const Value* pin = table.find("pin")) settings.pin = passes::read_areas(*pin, region);
    static const Keys keys{"a load", {"mass", "crowd", "region", "attribute"}};
    for (const Value& load : table.items_of("loads")) {
        if (!load.is_table())
            load.reject("give tables, such as { box = [[0, -1, 0], [60, 1, 4]], mass = 2e5 } or { crowd = \"army\" }");
        if (load.find("crowd") != nullptr) continue;
        (keys + Keys{{}, region_keys().known}).check(load);
        const Keyed mass = read_keyed(required(load, "mass", "2e5"), {0, 1e15});
        const Value* inner = load.find("region");
        if (inner != nullptr && load.entries().size() > 2)
            load.reject("give its region once, either in `region` or beside its mass");
        settings.loads.push_back(
            {passes::read_areas(inner != nullptr ? *inner : load.without(std::span(keys.known).first(1)), region).at(0),
             mass});
    }
}

Input read_surfaces(const Value& value, const Keys& more, int frame, LayerGraph& graph) {
    if (value.is_table()) (source_keys() + more).check(value);
    Input input = graph.input_at(value, frame);
    if (objects_of_kind(*input.outline, ObjectKind::mesh).empty()) value.reject("name something that has a mesh");
    return input;
}

}  // namespace

Hash Job::print_of(const FrameRange& frames) const {
    ByteWriter all;
    for (int step = 0; step <= (frames.last - frames.first) * settings.steps; ++step) {
        const double frame = frames.first + double(step) / settings.steps;
        all.put(settings.strength.keyed.at(frame));
        for (const fracture::Load& load : settings.loads) all.put(load.mass.at(frame));
    }
    const TimeSpan span{settings.rate.time_of(frames.first), settings.rate.time_of(frames.last)};
    put_colliders(all, settings.colliders, span);
    const TimeScale& clock = settings.surroundings.time_scale;
    SurroundingsPrint(settings.surroundings, clock.moments(settings.rate, frames, settings.steps)).save(all);
    if (clock.haste() != 1) all.put(clock.haste());
    return hash_of(all.bytes());
}

Crowds::Crowds(std::span<const std::shared_ptr<Entry>> entries, const Job& job) {
    for (const std::shared_ptr<Entry>& entry : entries) crowds_.emplace_back(entry->layer->treads(), entry->scale);
    const Scene& solid = *job.shaping.solid;
    for (const ObjectId id : objects_of_kind(solid, ObjectKind::mesh))
        near_.add(transformed(solid.world(id, job.shaping.time), bounds_of(solid.positions(id, job.shaping.time)))
                      .grown(0.5));
}

std::vector<Tread> Crowds::at(int frame) {
    std::vector<Tread> all;
    for (const auto& [treads, scale] : crowds_) {
        for (const Tread& tread : treads(frame)) {
            if (near_.contains(tread.place) && scale.at(frame) > 0)
                all.push_back({tread.place, tread.mass * scale.at(frame)});
        }
    }
    std::ranges::sort(all, {}, [](const Tread& tread) {
        return std::array{tread.place.x, tread.place.y, tread.place.z, tread.mass};
    });
    return all;
}

Brief::Brief(const Value& new_table, const FrameRange& frames, LayerGraph& graph)
    : table(new_table),
      solid_(read_surfaces(required(table, "solid", "\"cliff.obj\""), {{}, {"depth"}}, frames.first, graph)) {
    const ShotSettings& shot = graph.settings();
    settings.rate = shot.rate;
    settings.first_frame = frames.first - shot.preroll;
    const Value* steps = table.find("steps");
    settings.steps =
        steps != nullptr
            ? read_integer(*steps, {1, 1000})
            : std::max(1, int(std::ceil(least_stress_rate * read_time_scale(table).haste() / shot.rate.fps() - 0.01)));
    settings.gravity = read_vector(table, "gravity", shot.gravity);
    settings.young = read_number(table, "young", {1, 1e13}, settings.young);
    settings.poisson = read_number(table, "poisson", {0, 0.49}, settings.poisson);
    settings.density = read_number(table, "density", {1e-3, 1e7}, settings.density);
    settings.variation = read_number(table, "variation", {0, 0.95}, settings.variation);
    settings.seam_strength = read_number(table, "seam_strength", fraction, settings.seam_strength);
    settings.brittleness = read_number(table, "brittleness", {0, 1e3}, settings.brittleness);
    if (const Value* speed = table.find("crack_speed")) settings.crack_speed = read_number(*speed, any_scale);
    settings.friction = read_number(table, "friction", {0, 1e3}, settings.friction);

    shaping_ = {.name = table.key(), .time = shot.rate.time_of(frames.first)};
    for (const Value* holder : {&std::as_const(table), table.find("solid")}) {
        if (const Value* depth = holder->find("depth")) shaping_.depth = read_number(*depth, any_scale);
    }
    if (const Value* size = table.find("cell_size")) shaping_.cell_size = read_number(*size, any_scale);
    if (const Value* seed = table.find("seed")) shaping_.seed = std::uint64_t(read_integer(*seed, any_number));
    if (const Value* seams = table.find("seams"); seams != nullptr && seams->as_flag() != false)
        seams_ = read_surfaces(*seams, {}, frames.first, graph);
    if (const Value* list = table.find("colliders")) colliders_ = ColliderSet(*list, frames, graph);
    surroundings_ = SurroundingSet(table, frames, settings.steps, graph);

    fracture::Settings ignored;
    read_direction(
        table,
        [&](const Value& region) {
            region_places_[region.identity()] = regions_.add(region, graph, frames);
            return Region(Boundsd{});
        },
        ignored);
    for (const Value& load : table.items_of("loads")) {
        const Value* name = load.find("crowd");
        if (name == nullptr) continue;
        Keys{"a crowd's load", {"crowd", "scale"}}.check(load);
        const Value* scale = load.find("scale");
        crowds.push_back(std::make_shared<Crowds::Entry>(
            nullptr, scale != nullptr ? read_keyed(*scale, not_negative) : Keyed::constant(1)));
        graph.link_later([entry = crowds.back(), name = *name, &graph] {
            entry->layer = graph.layer(name.text(), name).get();
            if (entry->layer->info.kind != "crowd") name.reject("name a layer of the kind \"crowd\"");
        });
    }
    Boundsd bounds;
    for (const ObjectId id : objects_of_kind(*solid_.outline, ObjectKind::mesh))
        bounds.add(transformed(solid_.outline->world(id, shaping_.time),
                               bounds_of(solid_.outline->positions(id, shaping_.time))));
    if (is_finite(bounds.size())) colliders_.mark_touched(bounds);
}

ScenePtr Brief::unsimulated() const {
    const ScenePtr given = solid_.unsimulated();
    if (!given) return nullptr;
    auto still = std::make_shared<MemoryScene>();
    const ObjectId top = still->add_transform(no_object, "surface");
    for (const ObjectId id : objects_of_kind(*given, ObjectKind::mesh)) {
        if (given->visible(id, shaping_.time))
            still->add_mesh(still->add_transform(top, "part", {given->world(id, shaping_.time)}), "surface",
                            {right_side_out(given->mesh(id, shaping_.time))});
    }
    return still;
}

std::optional<Job> Brief::job(LayerRun& run) const {
    const KeyedScene solid = solid_.resolve(run), seams = seams_ ? seams_->resolve(run) : KeyedScene{};
    const ColliderSet::Resolved colliders = colliders_.resolve(run);
    SurroundingSet::Resolved around = surroundings_.resolve(run);
    if (!solid.is_known || !seams.is_known || !colliders.key || !around.key) return std::nullopt;
    Job job{shaping_, settings};
    job.shaping.solid = solid.scene;
    job.shaping.seams = seams.scene;
    job.settings.colliders = colliders.sources;
    job.settings.surroundings = std::move(around.settings);
    const TimeSpan start{shaping_.time, shaping_.time};
    job.shape_print = key_of("fracture", fracture::World::version, shaping_.name, print_of_meshes(solid.scene, start),
                             print_of_meshes(seams.scene, start), shaping_.depth.value_or(0),
                             shaping_.cell_size.value_or(0), shaping_.seed);

    ByteWriter all;
    const std::vector<KeyedRegion> regions = regions_.resolve(run);
    read_direction(
        table,
        [&](const Value& own) {
            const KeyedRegion& region = regions[region_places_.at(own.identity())];
            all.put(std::array{region.key, region.print(start)});
            return region.region;
        },
        job.settings);
    const fracture::Settings& own = job.settings;
    const auto put_area = [&](const soft::Area& area) { all.put_list(area.attribute); };
    all.put(std::array{own.pin.size(), own.loads.size(), std::size_t(own.strength.area.has_value())});
    std::ranges::for_each(own.pin, put_area);
    std::ranges::for_each(own.loads, put_area, &fracture::Load::area);
    put_area(own.strength.area.value_or(soft::Area{}));
    all.put(std::array{own.young, own.poisson, own.density, own.variation, own.seam_strength,
                       own.crack_speed.value_or(0), own.brittleness, own.friction, own.strength.inside,
                       own.strength.outside});
    job.print = key_of(job.shape_print, hash_of(all.bytes()), own.strength.attribute, own.is_margin, own.gravity,
                       own.rate, own.first_frame, own.steps);
    return job;
}

}  // namespace welter::fracture_layer
