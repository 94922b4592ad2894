#include "solvers/liquid/world.h"

#include <fmt/format.h>

#include <utility>

#include "solvers/liquid/pressure.h"
#include "solvers/liquid/surface.h"
#include "solvers/liquid/transfer.h"

namespace welter::liquid {
namespace {

/// How far the fastest particle and the fastest collider go in a step. Cells.
constexpr double stride_of_liquid = 3, stride_of_walls = 1.5;
/// The shortest ripples, of gravity and of surface tension, are stable up to about these shares of their time scales.
constexpr double gravity_step = 0.7, tension_step = 0.7;
constexpr int most_steps = 2000;
/// Viscosity that evens out less than this in a full step is lost under the grid's own.
constexpr float least_thickness = 1e-3F;
constexpr double earth_gravity = 9.81;
constexpr std::size_t particles_in_part = 1 << 15;

}  // namespace

Frame frame_of(const Settings& settings) {
    Frame frame{settings.bounds ? settings.bounds->low : Vec3d{}, settings.cell_size};
    Boundsd reach = reach_of_sources(settings);
    if (settings.bounds) reach = {max(reach.low, settings.bounds->low), min(reach.high, settings.bounds->high)};
    if (!is_finite(reach.center())) return frame;
    // In great strides, so that moving a source seldom moves the grid.
    const double stride = 1024 * settings.cell_size;
    for (int axis = 0; axis < 3; ++axis)
        frame.origin[axis] += std::round((reach.center() - frame.origin)[axis] / stride) * stride;
    return frame;
}

World::World(const Settings& settings)
    : settings_(settings),
      frame_(frame_of(settings)),
      scenery_(settings, frame_),
      surroundings_(settings.surroundings),
      clock_{settings.first_frame},
      travels_(settings.emitters.size()) {}

std::vector<Filling> World::start() {
    const double first = settings_.first_frame, time = settings_.rate.time_of(first);
    scenery_.set_step(time, time);
    std::vector<Filling> fillings;
    fillings.reserve(settings_.fills.size());
    for (std::size_t i = 0; i < settings_.fills.size(); ++i)
        fillings.push_back(pour(settings_, i, frame_, scenery_, parcels_));
    // An emitter that is on starts full. Its stream moves on only in steps.
    const std::vector<Vec3d> travels = travels_;
    emit(first, first + 1e-3, std::max(seconds_between(first, first + 1e-3), 1e-9));
    travels_ = travels;
    return fillings;
}

double World::seconds_between(double from, double to) const {
    return settings_.rate.time_of(to - from) * settings_.surroundings.time_scale.at((from + to) / 2);
}

std::optional<Nozzle> World::nozzle(std::size_t emitter, double from, double to, double seconds) const {
    const Source& source = settings_.emitters[emitter];
    if (to <= source.first_frame || from >= source.last_frame || source.strength.at((from + to) / 2) == 0)
        return std::nullopt;
    return Nozzle(source, settings_.rate, frame_, from, to, seconds);
}

void World::emit(double from, double to, double seconds) {
    bool has_any = false;
    for (std::size_t i = 0; i < travels_.size(); ++i) {
        const std::optional<Nozzle> own = nozzle(i, from, to, seconds);
        if (own) own->emit(scenery_, settings_.seed + 2 * i + 1, travels_[i], parcels_);
        has_any = has_any || own;
    }
    if (has_any) migrate(parcels_);
}

double World::longest_step() {
    const double from = double(clock_.frame), to = from + 1, seconds = seconds_between(from, to),
                 size = frame_.cell_size;
    const double tension = std::max(settings_.surface_tension.at(from), settings_.surface_tension.at(to));
    double longest = std::min({gravity_step * std::sqrt(size / length(settings_.gravity)),
                               tension_step * std::sqrt(settings_.density * size * size * size / tension),
                               std::max(seconds, settings_.rate.time_of(1))});
    std::vector<BlockKey> keys;
    for (const Parcel& parcel : parcels_) keys.push_back(parcel.key);
    Boundsd emitters;
    for (std::size_t i = 0; i < travels_.size(); ++i) {
        const std::optional<Nozzle> own = nozzle(i, from, to, seconds);
        if (!own || own->zone().bounds().empty()) continue;
        emitters.add(own->zone().bounds());
        // A stream that cleared its emitter within a step would come out in slices.
        const double width = std::max(own->zone().width() / size, 1.0);
        longest = std::min({longest, stride_of_liquid / length(own->velocity()), 0.5 * width / own->outflow()});
        std::ranges::copy(own->zone().keys(frame_, scenery_.limits()), std::back_inserter(keys));
    }
    scenery_.make_room(emitters, settings_.rate.time_of(to));
    scenery_.set_step(settings_.rate.time_of(from), settings_.rate.time_of(to));
    return std::min(longest, seconds * stride_of_walls / scenery_.farthest_move(keys));
}

double World::fastest_speed() const {
    std::vector<float> speeds(parcels_.size() + 1);
    tbb::parallel_for(std::size_t(0), parcels_.size(), [&](std::size_t i) {
        // A sum, unlike a comparison, lets no NaN by.
        float fastest = 0, sum = 0;
        for (const Particle& particle : parcels_[i].particles) {
            fastest = std::max(fastest, length_squared(particle.velocity));
            sum += length_squared(particle.velocity);
        }
        speeds[i] = std::isfinite(sum) ? fastest : float_infinity;
    });
    return std::sqrt(std::ranges::max(speeds));
}

Step World::plan(double from, double to, double longest) const {
    const double middle = (from + to) / 2, seconds = seconds_between(from, to), size = frame_.cell_size;
    const double share = std::min(seconds / longest, 1.0);
    const double thickness = settings_.viscosity.at(middle) / settings_.density * seconds / squared(size);
    const double between = (clock_.seconds + seconds) / 2;
    const double tension = settings_.surface_tension.at(middle) / settings_.density / squared(size);
    const double fall_time = std::sqrt(size / earth_gravity);
    return {.seconds = float(seconds),
            .share = float(share),
            .kick = Vec3f(settings_.gravity * (between / size)),
            // What particles do within a cell is beyond the grid, and viscosity stills it as well.
            .keep = float((1 - (1 - settings_.splash) * share) / (1 + 20 * thickness)),
            .thickness = thickness >= least_thickness * share ? float(thickness) : 0,
            .tension = float(tension * between / size),
            .cohesion = float(tension > 0 ? tension / (tension + length(settings_.gravity)) : 0),
            .spray_speed = float(0.4 / fall_time),
            .spray_chance = float(0.4 * settings_.spray.amount.at(middle) * seconds / fall_time),
            .seed = settings_.seed ^ clock_.steps << 20};
}

void World::take_step(double from, double to, double longest, Grid& grid) {
    Step step = plan(from, to, longest);
    if (step.seconds <= 0) return;
    // Steps differ in length, so this one must not seem to be the first of its frame unless it is.
    const double since = from - double(clock_.frame), length = settings_.rate.time_of(to - from);
    surroundings_.set_step({from, settings_.rate.time_of(from), since > 0 ? std::min(since, to - from) : to - from,
                            step.seconds, step.seconds / length});
    const Exposure exposure(surroundings_, settings_, frame_, step.seconds);
    if (!surroundings_.is_idle()) step.exposure = &exposure;
    scenery_.set_step(settings_.rate.time_of(from), settings_.rate.time_of(to));
    emit(from, to, step.seconds);
    const std::size_t count = count_of(parcels_);
    if (count + drops_.size() / 2 > settings_.most_particles)
        fail(
            fmt::format("it has grown to {} particles and {} drops of spray, which is all that the memory holds; "
                        "raise its cell_size, emit less, or open a side of its bounds",
                        count, drops_.size()));
    to_grid(parcels_, scenery_, step, grid);
    const auto note = [&](const Multigrid::Outcome& outcome) {
        tally.iterations += outcome.iterations;
        tally.unconverged += outcome.has_converged ? 0 : 1;
    };
    const Field<float> tension = step.tension > 0 ? tension_of(grid, step) : Field<float>();
    // Viscosity acts on what is left once the pressure has borne the weight, or a pool would never be still.
    if (step.is_thick()) note(project(grid, step, tension, false));
    if (step.thickness > 0) note(diffuse(grid, step));
    note(project(grid, step, tension, true));
    for (Drop& drop : from_grid(grid, scenery_, step, parcels_)) {
        drop.id = clock_.drops++;
        drops_.push_back(drop);
    }
    fly(drops_, grid, scenery_, step, float(settings_.spray.life));
    migrate(parcels_);
    ++clock_.steps;
    clock_.seconds = step.seconds;
    tally.steps += 1;
    tally.particle_steps += double(count);
    step_lengths.push_back(step.seconds);
}

void World::advance() {
    const double start = double(clock_.frame), end = start + 1;
    step_lengths.clear();
    if (seconds_between(start, end) > 0) {
        const double at_rest = longest_step(), pull = length(settings_.gravity) / frame_.cell_size;
        Grid grid;
        for (double at = start; at < end;) {
            const double speed = fastest_speed();
            if (!std::isfinite(speed)) fail("its velocity has blown up; look for a collider or an emitter that jumps");
            const double longest = std::min(at_rest, stride_of_liquid / (speed + pull * std::min(at_rest, 1 / speed)));
            const double left =
                std::ceil(std::max(seconds_between(at, end) / longest, (end - at) * settings_.steps) - 1e-6);
            if (left + double(step_lengths.size()) > most_steps)
                fail(fmt::format(
                    "it would take over {} steps, as it moves at {:.3g} m/s; raise its cell_size, or look for a "
                    "collider or an emitter that jumps",
                    most_steps, stride_of_liquid * frame_.cell_size / longest));
            const double next = left > 1 ? at + (end - at) / left : end;
            take_step(at, next, longest, grid);
            at = next;
        }
    }
    ++clock_.frame;
}

void World::fail(const std::string& message) const {
    throw SolveError(fmt::format("{} stopped on its way to frame {}, in step {}: {}", settings_.name, clock_.frame + 1,
                                 step_lengths.size() + 1, message));
}

void World::save(const std::function<void(std::span<const std::byte>, std::size_t)>& put) const {
    ByteWriter head;
    head.put(clock_);
    head.put_list(travels_);
    head.put_list(drops_);
    for (const Parcel& parcel : parcels_) head.put(std::array<std::uint64_t, 2>{parcel.key, parcel.particles.size()});
    put(head.bytes(), 0);
    ByteWriter part;
    for (const Parcel& parcel : parcels_) {
        part.append(std::span(parcel.particles));
        if (part.bytes().size() >= particles_in_part * sizeof(Particle) || &parcel == &parcels_.back())
            put(std::exchange(part, {}).bytes(), sizeof(Particle));
    }
}

void World::resume(const std::function<Bytes()>& get) {
    const Place place{"the checkpoint of " + settings_.name};
    const Bytes head_bytes = get();
    ByteReader head(head_bytes, place);
    clock_ = head.get<Clock>();
    travels_ = head.get_list<Vec3d>();
    // A lock may be carried on from with other emitters.
    travels_.resize(settings_.emitters.size());
    drops_ = head.get_list<Drop>();
    parcels_.clear();
    Bytes bytes;
    for (ByteReader part({}, place); head.remaining() > 0;) {
        const auto [key, count] = head.get<std::array<std::uint64_t, 2>>();
        if (part.remaining() == 0) part = ByteReader(bytes = get(), place);
        const std::span<const std::byte> own = part.take(count, sizeof(Particle));
        parcels_.push_back({key, std::vector<Particle>(count)});
        if (count > 0) std::memcpy(static_cast<void*>(parcels_.back().particles.data()), own.data(), own.size());
    }
}

Mesh World::surface() {
    const double time = settings_.rate.time_of(double(clock_.frame));
    scenery_.set_step(time, time);
    return surface_of(parcels_,
                      {frame_.cell_size, settings_.detail, settings_.surroundings.time_scale.at(double(clock_.frame)),
                       [&](BlockKey key) { return scenery_.panels(key); }});
}

Points World::spray() const {
    std::vector<Drop> drops = drops_;
    std::ranges::sort(drops, {}, &Drop::id);
    std::vector<Vec3f> positions, velocities;
    std::vector<std::uint64_t> ids;
    std::vector<float> widths, ages, lives;
    const double speed = frame_.cell_size * settings_.surroundings.time_scale.at(double(clock_.frame));
    for (const Drop& drop : drops) {
        const float life = drop.life * float(settings_.spray.life);
        positions.emplace_back((corner_of(drop.key) + Vec3d(drop.place)) * frame_.cell_size);
        velocities.push_back(drop.velocity * float(speed));
        ids.push_back(drop.id);
        // It dwindles at the end of its life, and does not pop.
        widths.push_back(drop.size * std::min(1.0F, 4 * (1 - drop.age / life)));
        ages.push_back(drop.age);
        lives.push_back(life);
    }
    const auto attribute = [](const char* name, std::vector<float>& values) {
        return Attribute{.name = name, .scope = Scope::point, .values = Array(std::move(values))};
    };
    return {std::move(positions),
            std::move(velocities),
            std::move(ids),
            {attribute("widths", widths), attribute("age", ages), attribute("life", lives)}};
}

}  // namespace welter::liquid
