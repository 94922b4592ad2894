#include "solvers/fracture/world.h"

#include <fmt/format.h>

#include "core/hash.h"
#include "solvers/fracture/cracks.h"
#include "solvers/fracture/pieces.h"
#include "solvers/fracture/trial.h"

namespace welter::fracture {
namespace {

/// A collider or a loose piece presses on a cell with at most so many times the strength, at which rock crushes.
constexpr double crushing_ratio = 10;
/// For colliders, while it settles.
constexpr int most_looks = 300;
/// While nothing much happens to the pinned piece, it takes one step in so many.
constexpr int quiet_steps = 4;
/// How far a crack runs at once, in cells: at least, and by default.
constexpr double least_reach = 3, usual_reach = 7;

}  // namespace

World::World(const Rock& rock, const Settings& settings, Reporter& reporter)
    : rock_(rock),
      settings_(settings),
      direction_(rock, settings, reporter),
      collider_(settings.colliders),
      surroundings_(settings.surroundings),
      finder_(rock, settings, collider_),
      numbers_(rock.nodes.members.size()) {}

double World::strength() const {
    return std::max(settings_.strength.keyed.at(frame()) * (settings_.is_margin ? state_.peak : 1), 1e-6);
}

Snapshot World::snapshot() const {
    Snapshot snapshot = snapshot_of(rock_, state_);
    const double scale = moment_.is_frozen ? 0 : moment_.time_scale;
    for (Snapshot::Motion& motion : snapshot.motions) {
        motion.velocity *= scale;
        motion.spin *= scale;
    }
    return snapshot;
}

void World::set_collider(double from, double to) {
    time_ = settings_.rate.time_of(to);
    collider_.set_step(settings_.rate.time_of(from), time_, 1);
}

double World::start(std::span<const Tread> treads) {
    state_ = first_state(rock_, settings_, direction_);
    leaders_ = rock_.nodes.leaders(state_.broken);
    set_collider(frame(), frame());
    finder_.forgive(state_);
    const std::vector<Indices> grains = state_.grains();
    double worst = 0;
    for (const bool is_loaded : {false, true}) {
        if (is_loaded) burdens_ = direction_.burdens(frame(), treads);
        if (is_loaded && std::ranges::none_of(burdens_, [](double mass) { return mass > 0; })) break;
        worst = 0;
        const auto note = [&](const Cracker& cracker) {
            if (!is_loaded) state_.peak = std::max(state_.peak, cracker.peak());
            worst = std::max({worst, cracker.worst(1), cracker.worst_on_seams(settings_.seam_strength)});
        };
        const std::vector<Mat3d> stresses = settle_pinned(grains[0]);
        note(Cracker(rock_, direction_, grains[0], stresses,
                     touched_grains(finder_.of_pinned(state_, direction_.pinned_grains, 0), {}), state_));
        settle_loose();
        for (Trial& trial : trials()) note(try_loose(trial, grains[trial.piece]));
    }
    check_finite();
    if (settings_.is_margin && std::ranges::count(direction_.pinned_grains, false) == 0)
        throw InputError({}, fmt::format("every grain of {} touches its pin, so nothing can break; pin less of it, or "
                                         "use a cell_size under {:.2g}",
                                         rock_.rind.name, rock_.cell_size));
    if (settings_.is_margin && !(state_.peak > 1e-6 * settings_.density * rock_.cell_size))
        throw InputError(
            {}, fmt::format(
                    "{} has no stress at rest for its strength to be a margin over; pin a part of it, stand it on a "
                    "collider, or give the strength in pascals, as in strength = 2e5",
                    rock_.rind.name));
    return worst / strength();
}

void World::resume(int frame, std::span<const std::byte> checkpoint) {
    state_ = State::from(checkpoint, rock_);
    leaders_ = rock_.nodes.leaders(state_.broken);
    steps_taken_ = std::int64_t(frame - settings_.first_frame) * settings_.steps;
}

std::vector<Mat3d> World::settle_pinned(const Indices& grains) {
    const Body body(rock_, settings_, grains, leaders_, direction_.pins, numbers_);
    // What droops far looks again and again for colliders to come down on.
    const double reach = settings_.colliders.empty() ? infinity : 0.7 * rock_.cell_size;
    for (int look = 1;; ++look) {
        const std::vector<Meeting> props = finder_.of_pinned(state_, direction_.pinned_grains, reach);
        Pinned pinned(rock_, settings_, body, grains, {burdens_, props}, state_, tally);
        std::vector<Mat3d> stresses = pinned.settle(reach);
        if (pinned.has_gone_far() && look < most_looks) continue;
        tally.unconverged += double(pinned.has_gone_far());
        return stresses;
    }
}

void World::step(std::span<const Tread> treads) {
    const double from = frame();
    const TimeScale& clock = settings_.surroundings.time_scale;
    moment_ = clock.moment(settings_.rate, settings_.first_frame + int(steps_taken_ / settings_.steps),
                           int(steps_taken_ % settings_.steps), settings_.steps);
    ++steps_taken_;
    if (moment_.is_frozen) return;
    const double to = frame(), longest = settings_.rate.time_of(1.0 / settings_.steps) * clock.haste();
    surroundings_.set_step(moment_);
    burdens_ = direction_.burdens(to, treads);
    // Loose pieces go first, so that one which comes off has not moved twice in the step.
    const int parts = std::max(1, int(std::ceil(longest * contact_rate - 0.01)));
    state_.pushes.clear();
    for (int part = 0; part < parts && state_.pieces.size() > 1; ++part) {
        set_collider(from + (to - from) * part / parts, from + (to - from) * (part + 1) / parts);
        step_loose(part, parts);
    }
    relax();
    set_collider(from, to);
    step_pinned();
    check_finite();
}

void World::step_pinned() {
    const Indices grains = std::move(state_.grains()[0]);
    if (grains.empty()) return;
    const std::vector<Meeting> props = finder_.of_pinned(state_, direction_.pinned_grains, 0);
    ByteWriter loads;
    loads.put(strength());
    loads.put_list(burdens_);
    const auto is_moving = [](const Meeting& prop) { return prop.move != Vec3d{}; };
    loads.put(std::ranges::any_of(props, is_moving) ? steps_taken_ : 0);
    const std::uint64_t steady_print = hash_of(loads.bytes()).low;
    loads.put_list(props);
    loads.put_list(state_.pushes);
    const std::uint64_t print = hash_of(loads.bytes()).low;
    if (print == state_.rest_print) return;
    // Rubble that shifts against it changes its loads in every step, but seldom by enough to matter.
    double push = 0;
    for (const Push& each : state_.pushes) push += length(each.force);
    if (steady_print == state_.quiet_print && push <= 1.3 * state_.quiet_push && steps_taken_ % quiet_steps != 0)
        return;

    const Body body(rock_, settings_, grains, leaders_, direction_.pins, numbers_);
    Pinned pinned(rock_, settings_, body, grains,
                  {burdens_, props, crushing_ratio * strength() * squared(rock_.cell_size)}, state_, tally);
    const double duration = moment_.duration;
    const std::vector<Mat3d> stresses = pinned.step(duration);
    // A slow crack saves up its way, until that would cross a grain.
    const double way = settings_.crack_speed ? *settings_.crack_speed * duration
                                             : usual_reach * rock_.cell_size * std::min(moment_.time_scale, 1.0);
    const double wait = std::ceil(least_reach * rock_.cell_size / way);
    state_.rest_print = state_.quiet_print = 0;
    if (steps_taken_ % std::int64_t(wait) != 0) return;
    const Indices blows = touched_grains(props, state_.pushes);
    const std::vector<Crack> cracks = Cracker(rock_, direction_, grains, stresses, blows, state_)
                                          .crack(strength(), settings_.seam_strength, way * wait);
    state_.rest_print = pinned.is_at_rest() && cracks.empty() ? print : 0;
    const auto is_slow = [&](const Vec3d& speed) { return length(speed) * duration < 1e-3 * rock_.cell_size; };
    if (cracks.empty() && std::ranges::all_of(state_.speeds, is_slow))
        std::tie(state_.quiet_print, state_.quiet_push) = std::tie(steady_print, push);
    if (cracks.empty()) return;
    record(cracks, "load");
    split(rock_, settings_, direction_, grains, state_);
    leaders_ = rock_.nodes.leaders(state_.broken);
}

void World::record(std::span<const Crack> cracks, const char* cause) {
    for (const Crack& crack : cracks) {
        events.push_back({time_, "crack", rock_.rind.name, crack.is_seam ? "seam" : cause,
                          rock_.rind.center + state_.pose_of(crack.grain) * crack.place, crack.stress,
                          fmt::format("piece_{}", state_.piece_of[crack.grain])});
    }
}

void World::check_finite() const {
    const auto is_sound = [](const Piece& piece) { return length(piece.position + piece.spin) < 1e15; };
    if (std::ranges::all_of(state_.pieces, is_sound) &&
        std::ranges::all_of(state_.shifts, [](const Vec3d& shift) { return length(shift) < 1e15; }))
        return;
    throw SolveError(
        fmt::format("the motion of {} stopped being finite at frame {:g}; look for an extreme young, density or load, "
                    "or raise its steps",
                    rock_.rind.name, frame()));
}

}  // namespace welter::fracture
