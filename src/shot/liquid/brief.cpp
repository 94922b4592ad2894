#include "shot/liquid/brief.h"

#include "geometry/winding.h"
#include "shot/inputs/key.h"
#include "shot/inputs/prints.h"
#include "shot/liquid/sizing.h"
#include "shot/values/quantities.h"
#include "solvers/liquid/cloud.h"
#include "solvers/liquid/world.h"
#include "solvers/surroundings/print.h"

namespace welter::liquid_layer {
namespace {

constexpr std::size_t most_sources = 1000;
constexpr Limits stream_speeds{-1e4, 1e4};
/// Of a cell, the width of a drop of spray.
constexpr double usual_spray_size = 0.3;

liquid::Source read_stream(const Value& table) {
    liquid::Source source;
    if (const Value* velocity = table.find("velocity")) source.velocity = read_keyed_vector(*velocity, stream_speeds);
    if (const Value* frames = table.find("frames")) {
        const FrameRange range = read_frame_range(*frames);
        source.first_frame = range.first;
        source.last_frame = range.last + 1;
    }
    for (const char* key : {"strength", "spread", "noise"}) {
        if (const Value* value = table.find(key); value != nullptr && !source.velocity)
            value->reject("give the emitter a velocity for it to act on, or remove it");
    }
    if (const Value* strength = table.find("strength")) source.strength = read_shared(*strength, {0, 1e3});
    source.spread = to_radians(read_number(table, "spread", {0, 80}, 0));
    source.noise = read_number(table, "noise", {0, 10}, source.noise);
    source.inherit = read_number(table, "inherit", {-10, 10}, source.inherit);
    return source;
}

/// Whether a scene's meshes together have faces, and yet bound no solid however those are wound.
bool is_open_surface(const Scene& scene, double time) {
    std::vector<Vec3f> points;
    std::vector<std::int32_t> sizes, corners;
    std::optional<Vec3d> origin;
    for (const ObjectId id : objects_of_kind(scene, ObjectKind::mesh)) {
        if (!scene.visible(id, time)) continue;
        const Mesh mesh = scene.mesh(id, time);
        const Affine world = scene.world(id, time);
        if (!origin) origin = world.position;
        sizes.insert(sizes.end(), mesh.face_sizes.begin(), mesh.face_sizes.end());
        for (const std::int32_t corner : mesh.corners) corners.push_back(std::int32_t(points.size()) + corner);
        for (const Vec3f& point : mesh.positions) points.emplace_back(world * Vec3d(point) - *origin);
    }
    const Facets facets =
        facets_of({.positions = std::move(points), .face_sizes = std::move(sizes), .corners = std::move(corners)});
    return !facets.triangles.empty() && !is_closed(facets) && !is_closed(wound_outward(facets));
}

void warn_if_open(const Value& item, const liquid::Source& source, const FrameRange& frames, LayerGraph& graph) {
    const auto* scene = std::get_if<ScenePtr>(&source.shape);
    const double frame = std::clamp<double>(source.first_frame, frames.first, frames.last);
    if (scene == nullptr || !is_open_surface(**scene, graph.settings().rate.time_of(frame))) return;
    graph.reporter().warn(item.place().text() +
                          ": this mesh is open, so it may give too little liquid, or none; close its holes");
}

Vec3f read_color(const Value& table, const Vec3f& fallback) {
    const Value* color = table.find("color");
    return color != nullptr ? Vec3f(read_vector(*color, fraction)) : fallback;
}

/// Adds all that a value is during some frames.
void put_keyed(ByteWriter& out, const Keyed& keyed, const FrameRange& frames) {
    out.put(std::array{keyed.at(frames.first), keyed.at(frames.last)});
    for (const double frame : keyed.frames) {
        if (frame > frames.first && frame < frames.last) out.put(std::array{frame, keyed.at(frame)});
    }
    for (const Keyed& factor : keyed.factors) put_keyed(out, factor, frames);
}

}  // namespace

Hash Job::print_of(const FrameRange& frames) const {
    ByteWriter all;
    const TimeSpan span{settings.rate.time_of(frames.first), settings.rate.time_of(frames.last)};
    put_colliders(all, settings.colliders, span);
    if (particles) {
        // Velocities may come from the frames on either side.
        const TimeSpan wider{settings.rate.time_of(frames.first - 1), settings.rate.time_of(frames.last + 1)};
        for (const ObjectId id : liquid::cloud_objects(*particles))
            all.put(welter::print_of(*particles, id, wider, true));
    }
    const TimeScale& clock = settings.surroundings.time_scale;
    for (const Keyed* keyed : {&settings.viscosity, &settings.surface_tension, &settings.spray.amount, &clock.keyed()})
        put_keyed(all, *keyed, frames);
    for (std::size_t i = 0; i < settings.emitters.size(); ++i) {
        const liquid::Source& source = settings.emitters[i];
        if (source.first_frame > frames.last || source.last_frame <= frames.first) continue;
        all.put(std::array{double(i), std::max<double>(source.first_frame, frames.first),
                           std::min<double>(source.last_frame, frames.last), source.spread, source.noise,
                           source.inherit});
        all.put(emitter_prints[i](span));
        put_keyed(all, source.strength, frames);
        for (int axis = 0; axis < 3 && source.velocity; ++axis) put_keyed(all, (*source.velocity)[axis], frames);
    }
    // Steps fall anywhere, and so see keys between the moments that are printed.
    for (const Force& force : settings.surroundings.forces) {
        for (const Keyed* keyed : {&force.velocity[0], &force.velocity[1], &force.velocity[2], &force.density,
                                   &force.turbulence, &force.rate}) {
            if (!keyed->frames.empty()) put_keyed(all, *keyed, frames);
        }
    }
    SurroundingsPrint(settings.surroundings, clock.moments(settings.rate, frames, 4)).save(all);
    return hash_of(all.bytes());
}

void Brief::read_bounds() {
    if (const Value* bounds = table.find("bounds")) {
        const Boundsd box = *(settings.bounds = read_box(*bounds));
        if (std::min({box.size().x, box.size().y, box.size().z}) <= 0)
            bounds->reject("give corners that differ along all three axes");
    }
    static const Keys sides{"a side", {"-x", "+x", "-y", "+y", "-z", "+z"}};
    for (const Value& side : table.items_of("open")) {
        if (!settings.bounds) side.reject("give the layer bounds to open, or remove it: with none there are no walls");
        settings.open.at(read_choice(side, sides)) = true;
    }
}

void Brief::read_sources(const FrameRange& frames, LayerGraph& graph) {
    static const Keys shapes{{}, {"box", "sphere", "radius", "mesh", "attach"}}, fill{"a fill", {"velocity"}};
    static const Keys emitter{"an emitter", {"velocity", "frames", "strength", "spread", "noise", "inherit"}};
    for (const auto& [key, keys, sources] :
         {std::tuple("fill", &fill, &settings.fills), {"emitters", &emitter, &settings.emitters}}) {
        if (table.items_of(key).size() > most_sources)
            table.find(key)->fail(fmt::format("{} has over {} entries; join them into one mesh", key, most_sources));
        for (const Value& item : table.items_of(key)) {
            if (!item.is_table())
                item.reject("give tables, such as { box = [[0, 0, 0], [2, 1, 2]] } or { mesh = \"pool.obj\" }");
            (*keys + shapes).check(item);
            region_numbers_.push_back(regions_.add(item.without(keys->known), graph, frames));
            sources->push_back(read_stream(item));
            sources->back().shape = regions_.outline(region_numbers_.back());
            warn_if_open(item, sources->back(), frames, graph);
        }
    }
    if (region_numbers_.empty() && !particles_)
        table.fail(
            fmt::format("{} has no liquid; give it a fill, emitters, or another program's particles", table.key()));
}

void Brief::read_spray() {
    const Value* spray = table.find("spray");
    if (spray == nullptr || (spray->kind() == Value::Kind::flag && !spray->flag())) return;
    settings.spray.amount = Keyed::constant(1);
    if (spray->kind() == Value::Kind::flag) return;
    Keys{"spray", {"amount", "life", "size", "color"}}.check(*spray);
    if (const Value* amount = spray->find("amount")) settings.spray.amount = read_shared(*amount, {0, 1e3});
    settings.spray.life = read_number(*spray, "life", {1e-6, 1e4}, settings.spray.life);
    finish.spray_size = float(read_number(*spray, "size", any_scale, 0));
    finish.spray_color = read_color(*spray, finish.spray_color);
}

Brief::Brief(const Value& new_table, const FrameRange& frames, LayerGraph& graph) : table(new_table), frames_(frames) {
    const ShotSettings& shot = graph.settings();
    settings.name = table.key();
    settings.rate = shot.rate;
    settings.first_frame = frames.first - shot.preroll;
    const Value* size = table.find("cell_size");
    settings.cell_size = size != nullptr ? read_number(*size, any_scale) : 0;
    if (const Value* steps = table.find("steps")) settings.steps = read_integer(*steps, {1, 1000});
    if (const Value* detail = table.find("detail")) settings.detail = read_integer(*detail, {1, 4});
    if (const Value* seed = table.find("seed")) settings.seed = std::uint64_t(read_integer(*seed, any_number)) << 40;
    settings.gravity = read_vector(table, "gravity", shot.gravity);
    settings.density = read_number(table, "density", {1e-3, 1e5}, settings.density);
    if (const Value* value = table.find("viscosity")) settings.viscosity = read_shared(*value, not_negative);
    if (const Value* value = table.find("surface_tension")) settings.surface_tension = read_shared(*value, {0, 1e6});
    settings.friction = read_number(table, "friction", {0, 1e3}, settings.friction);
    settings.splash = read_number(table, "splash", fraction, settings.splash);
    finish.color = read_color(table, finish.color);
    finish.density = float(settings.density);
    read_bounds();
    read_spray();
    if (const Value* source = table.find("particles")) {
        if (source->is_table()) source_keys().check(*source);
        particles_ = graph.input(*source, frames);
        if (liquid::cloud_objects(*particles_->outline).empty()) source->reject("name something that has points");
    }
    read_sources(frames, graph);
    if (const Value* list = table.find("colliders")) colliders_ = ColliderSet(*list, frames, graph);
    surroundings_ = SurroundingSet(table, frames, 1, graph);
    settings.surroundings.time_scale = read_time_scale(table);
    const Boundsd reach = liquid::reach_of_sources(settings);
    if (is_finite(reach.size())) colliders_.mark_touched(reach);
}

std::optional<Job> Brief::job(LayerRun& run) const {
    const KeyedScene particles = particles_ ? particles_->resolve(run) : KeyedScene{};
    const ColliderSet::Resolved colliders = colliders_.resolve(run);
    const SurroundingSet::Resolved around = surroundings_.resolve(run);
    const std::vector<KeyedRegion> regions = regions_.resolve(run);
    const bool are_regions_known =
        std::ranges::all_of(regions, [](const KeyedRegion& region) { return bool(region.bounds); });
    if (!particles.is_known || !colliders.key || !around.key || !are_regions_known) return std::nullopt;
    Job job{.settings = settings, .particles = particles.scene, .finish = finish};
    liquid::Settings& own = job.settings;
    own.colliders = colliders.sources;
    own.surroundings = around.settings;
    own.most_particles = most_particles();
    for (Force& force : own.surroundings.forces) force.frame = std::ceil(force.frame - 1e-6);

    ByteWriter all;
    const double start = own.rate.time_of(own.first_frame);
    for (std::size_t i = 0; i < region_numbers_.size(); ++i) {
        const KeyedRegion& region = regions[region_numbers_[i]];
        const bool is_fill = i < own.fills.size();
        liquid::Source& source = is_fill ? own.fills[i] : own.emitters[i - own.fills.size()];
        source.shape = region.shape;
        source.ride = region.ride;
        if (is_fill) {
            all.put(key_of(region.key, region.print({start, start}), source.velocity_at(own.first_frame)));
        } else {
            job.emitter_prints.emplace_back(
                [region](const TimeSpan& span) { return key_of(region.key, region.print(span)); });
        }
    }
    job.frame = job.particles ? frame_for_particles(*job.particles, frames_, own) : frame_for_sources(table, own);
    own.cell_size = job.frame.cell_size;
    if (job.finish.spray_size == 0) job.finish.spray_size = float(usual_spray_size * own.cell_size);
    job.shape_print = key_of("liquid", liquid::World::version, job.frame);
    all.put(std::array{own.density, own.friction, own.splash, own.spray.life});
    job.print =
        key_of(job.shape_print, hash_of(all.bytes()), liquid::limits_of(own, job.frame), own.bounds.has_value(),
               own.open, own.gravity, own.rate, own.first_frame, own.steps, own.detail, own.seed, bool(job.particles));
    return job;
}

}  // namespace welter::liquid_layer
