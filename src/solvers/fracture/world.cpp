#include "solvers/fracture/world.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "core/hash.h"
#include "solvers/fracture/cracks.h"
#include "solvers/fracture/pieces.h"
#include "solvers/fracture/rubble.h"

namespace welter::fracture {
namespace {

/// Loose pieces find their contacts at least so many times a second.
constexpr double contact_rate = 96;
/// A collider or a loose piece presses on a cell with at most so many times the strength, at which rock crushes.
constexpr double crushing_ratio = 10;
/// For colliders, while it settles.
constexpr int most_looks = 300;
/// While nothing much happens to the pinned piece, it takes one step in so many.
constexpr int quiet_steps = 4;
/// How far a crack runs at once, in cells: in the pinned piece at least and by default, and in a loose one.
constexpr double least_reach = 3, usual_reach = 7, loose_reach = 16;

/// In order.
Indices touched_grains(std::span<const Meeting> props, std::span<const Push> pushes) {
    Indices grains;
    std::ranges::transform(props, std::back_inserter(grains), &Meeting::grain);
    for (const Push& push : pushes) grains.push_back(std::uint32_t(push.grain));
    std::ranges::sort(grains);
    return grains;
}

}  // namespace

struct World::Trial {
    std::uint32_t piece = 0;
    /// Along its axes at rest.
    std::vector<Push> pushes;
    /// Newtons: the sum of their sizes, and the part of that which lasts.
    double load = 0;
    double steady = 0;
    /// The greatest ratio of stress to strength.
    double worst = 0;
    Tally tally;
    std::vector<Crack> cracks;
};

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

/// Lets loose pieces find their supports. Any that has none is put back, to fall in the shot.
void World::settle_loose() {
    const std::vector<Piece> before = state_.pieces;
    for (int step = 0; step < 48 && before.size() > 1; ++step) {
        carry_burdens();
        finder_.renew(state_, 1 / contact_rate);
        move_rubble(rock_, settings_, state_, 0, 1 / contact_rate);
    }
    std::vector<bool> has_fallen(before.size());
    for (std::size_t i = 1; i < before.size(); ++i) {
        Piece& piece = state_.pieces[i];
        const double moved = length(piece.position - before[i].position) + length(piece.rotation.turn()) * piece.radius;
        has_fallen[i] = moved > 0.03 * rock_.cell_size;
        if (has_fallen[i]) piece = before[i];
        piece.velocity = piece.spin = {};
    }
    std::erase_if(state_.meetings, [&](const Meeting& meeting) {
        return has_fallen[state_.piece_of[meeting.grain]] ||
               (meeting.other != none && has_fallen[state_.piece_of[meeting.other]]);
    });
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

void World::step_loose(int part, int parts) {
    const double duration = moment_.duration / parts, share = 1.0 / parts;
    // Between steps, impulses are kept as they would be at the shot's rate.
    const auto scale_impulses = [&](double factor) {
        for (Meeting& meeting : state_.meetings) {
            meeting.impulse *= factor;
            meeting.grip *= factor;
        }
    };
    carry_burdens();
    const std::vector<std::optional<Draught>> draughts =
        expose(rock_, settings_, surroundings_, part > 0, duration, state_);
    sort_out_sleep(rock_, state_);
    finder_.renew(state_, duration);
    const std::vector<Piece> before = state_.pieces;
    scale_impulses(moment_.time_scale);
    move_rubble(rock_, settings_, state_, strength(), duration, draughts);
    scale_impulses(1 / moment_.time_scale);
    for (const Meeting& meeting : state_.meetings) {
        if (meeting.other == none || meeting.force == Vec3d{}) continue;
        if (state_.piece_of[meeting.grain] == 0)
            state_.pushes.push_back({meeting.grain, meeting.rest_places[0], meeting.force * share});
        if (state_.piece_of[meeting.other] == 0)
            state_.pushes.push_back({meeting.other, meeting.rest_places[1], meeting.force * -share});
    }
    break_loose(before);
}

/// Loads stay on a loose piece for as long as it stays in its place, and something holds it there.
void World::carry_burdens() {
    if (burdens_.empty() &&
        std::ranges::all_of(state_.pieces, [](const Piece& piece) { return piece.push == Vec3d{}; }))
        return;
    std::vector<bool> carries(state_.pieces.size());
    for (const Meeting& meeting : state_.meetings) {
        for (const std::uint32_t grain : {meeting.grain, meeting.other}) {
            if (grain != none && meeting.impulse > 0) carries[state_.piece_of[grain]] = true;
        }
    }
    for (std::size_t i = 0; i < carries.size(); ++i) {
        const Piece& piece = state_.pieces[i];
        if (i == 0 || length(piece.position - piece.center) + length(piece.rotation.vector()) * piece.radius >
                          0.2 * rock_.cell_size)
            carries[i] = false;
    }
    Vectors pushes(carries.size()), torques(carries.size());
    for (std::uint32_t member = 0; member < burdens_.size(); ++member) {
        const std::uint32_t piece = state_.piece_of[rock_.nodes.members[member].grain];
        if (!carries[piece] || burdens_[member] == 0) continue;
        pushes[piece] += settings_.gravity * burdens_[member];
        torques[piece] +=
            cross(rock_.place_of(member) - state_.pieces[piece].center, settings_.gravity * burdens_[member]);
    }
    for (std::size_t i = 1; i < carries.size(); ++i) {
        Piece& piece = state_.pieces[i];
        if (piece.push != pushes[i] || piece.torque != torques[i]) piece.calm_time = 0;
        std::tie(piece.push, piece.torque) = std::tie(pushes[i], torques[i]);
    }
}

std::vector<World::Trial> World::trials() const {
    std::vector<Trial> all(state_.pieces.size());
    for (const Meeting& meeting : state_.meetings) {
        for (int side = 0; side < (meeting.other == none ? 1 : 2) && meeting.force != Vec3d{}; ++side) {
            const std::uint32_t grain = side == 0 ? meeting.grain : meeting.other, piece = state_.piece_of[grain];
            Trial& trial = all[piece];
            trial.piece = piece;
            trial.pushes.push_back(
                {grain, meeting.rest_places[side],
                 inverse(state_.pieces[piece].rotation) * (side == 0 ? meeting.force : -meeting.force)});
            trial.load += length(meeting.force);
            trial.steady += meeting.steady;
        }
    }
    std::erase_if(all, [](const Trial& trial) { return trial.piece == 0; });
    return all;
}

Cracker World::try_loose(Trial& trial, const Indices& grains) {
    const Body body(rock_, settings_, grains, leaders_, direction_.pins, numbers_);
    const Piece& piece = state_.pieces[trial.piece];
    Vectors forces(body.members.size());
    for (const Push& push : trial.pushes) spread_force(rock_, body, push, forces);
    const Indices blows = touched_grains({}, trial.pushes);
    for (std::size_t i = 0; i < grains.size() && piece.push != Vec3d{}; ++i) {
        for (const std::uint32_t member : rock_.grains[grains[i]].members)
            forces[body.node_of(member)] += settings_.gravity * burdens_[member];
    }
    return {rock_, direction_, grains, loose_stresses(body, settings_, piece, std::move(forces), trial.tally),
            blows, state_};
}

void World::break_loose(std::span<const Piece> before) {
    const std::vector<Indices> grains = state_.grains();
    const double pascals = strength();
    for (Piece& piece : state_.pieces) {
        // Its loads shift as it moves, so it is tried again from time to time.
        if (piece.is_asleep == 0 && piece.calm_time == 0) piece.proven_load *= 0.97;
    }
    std::vector<Trial> due = trials();
    std::erase_if(due, [&](const Trial& trial) {
        return grains[trial.piece].size() == 1 || trial.load / pascals <= state_.pieces[trial.piece].proven_load;
    });
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, due.size(), 1), [&](const auto& range) {
        for (Trial& trial : std::span(due).subspan(range.begin(), range.size())) {
            Cracker cracker = try_loose(trial, grains[trial.piece]);
            const double own = pascals * state_.pieces[trial.piece].hardiness;
            trial.cracks = cracker.crack(own, settings_.seam_strength, loose_reach * rock_.cell_size);
            trial.worst = cracker.worst(own);
            const double spare = std::clamp(
                0.8 / std::max({trial.worst, cracker.worst_on_seams(own * settings_.seam_strength), 1e-3}), 1.05, 3.0);
            state_.pieces[trial.piece].proven_load = trial.cracks.empty() ? spare * trial.load / pascals : 0;
        }
    });
    bool has_cracked = false;
    for (const Trial& trial : due) {
        tally.add(trial.tally);
        if (trial.cracks.empty()) continue;
        has_cracked = true;
        const bool is_blow = trial.steady < 0.7 * trial.load;
        record(trial.cracks, is_blow ? "impact" : "load");
        const Piece stopped = state_.pieces[trial.piece];
        const Indices parts = split(rock_, settings_, direction_, grains[trial.piece], state_);
        if (is_blow) scatter(before[trial.piece], stopped, parts, rock_.seed, state_);
        harden(stopped, parts, trial.worst, rock_.seed, state_);
    }
    if (has_cracked) leaders_ = rock_.nodes.leaders(state_.broken);
}

void World::record(std::span<const Crack> cracks, const char* cause) {
    for (const Crack& crack : cracks) {
        events.push_back({time_, "crack", rock_.rind.name, crack.is_seam ? "seam" : cause,
                          rock_.rind.center + state_.pose_of(crack.grain) * crack.place, crack.stress,
                          fmt::format("piece_{}", state_.piece_of[crack.grain])});
    }
}

/// A piece that has come off springs back to its shape at rest within a few steps.
void World::relax() {
    const double kept = 1 / (1 + 20 * moment_.duration), least = 1e-4 * rock_.cell_size;
    for (std::uint32_t grain = 0; grain < rock_.grains.size(); ++grain) {
        if (state_.piece_of[grain] == 0) continue;
        Quatd& bend = state_.bends[grain];
        bend = length(bend.vector()) > 1e-3 ? nlerp({}, bend, kept) : Quatd{};
        for (const std::uint32_t member : rock_.grains[grain].members) {
            Vec3d& shift = state_.shifts[member];
            shift = length(shift) > least ? shift * kept : Vec3d{};
        }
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
