// What a world does with the pieces that no pin holds.
#include <tbb/parallel_for.h>

#include "solvers/fracture/pieces.h"
#include "solvers/fracture/rubble.h"
#include "solvers/fracture/trial.h"

namespace welter::fracture {
namespace {

/// How far a crack runs at once, in cells.
constexpr double loose_reach = 16;

}  // namespace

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

}  // namespace welter::fracture
