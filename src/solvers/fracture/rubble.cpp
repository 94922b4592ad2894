// Rigid pieces, by soft constraints in substeps that start from the last one's impulses.
#include "solvers/fracture/rubble.h"

#include <utility>

#include "core/disjoint_sets.h"

namespace welter::fracture {
namespace {

constexpr int substeps = 6;
/// A heap sleeps once all of it has been calm for so many seconds.
constexpr double sleeping_time = 0.4;
/// Rock crushes at a blow over this share of a piece's girth, which sets how hard the blow is.
constexpr double crushing_share = 0.035;
/// Its edges crumble as it rolls, which resists as if it stood on a foot this share of its girth, or of five cells, to
/// each side.
constexpr double rolling_share = 0.15;

/// A collider sends a piece off at no more than so many times its own speed, and presses it with so many m/s².
constexpr double wedging = 1.5, lifting_acceleration = 100;

/// That of a fall through one cell. Other speeds are shares of it, so that pebbles and cliffs behave alike.
double pace_of(const Rock& rock) { return std::sqrt(2 * 9.81 * rock.cell_size); }
constexpr double calm_pace = 0.006, parting_pace = 0.1;

struct Mover {
    Vec3d velocity, spin;
    /// How far it has gone in the step.
    Vec3d shift, turn;
    /// Zero for what does not move.
    double inverse_mass = 0;
    Mat3d inverse_inertia = zero_matrix;
    /// What meetings have given it in the latest substep. N s.
    double pressing = 0;
    bool is_touched = false;
    /// How many colliders that move it meets, and the speed to which all that it meets could bring it.
    double driver_count = 0;
    double top_speed = 0;
    /// What wind and liquid do to it in a substep, and how much speed they have given it in all.
    std::optional<PullResponse> draught;
    double blown_speed = 0;

    void take_draught(double radius) {
        if (!draught) return;
        const auto change = [&](std::size_t i) {
            return draught->push[i] - draught->by_velocity[i] * velocity - draught->by_spin[i] * spin;
        };
        const Vec3d gain = change(0), turn = change(1);
        velocity += gain;
        spin += turn;
        blown_speed += length(gain) + length(turn) * radius;
    }
};

struct Constraint {
    Meeting* meeting = nullptr;
    std::array<Mover*, 2> movers{};
    std::array<Vec3d, 2> arms;
    /// That of a collider.
    Vec3d velocity;
    /// Against an impulse along the normal, and at most against one across it. Kilograms.
    double mass = 0;
    double sliding_mass = 0;
    /// How fast it closed at first, and all that it has given.
    double closing = 0;
    Vec3d total;
    /// That it may give in one substep. N s.
    double most = infinity;

    [[nodiscard]] Vec3d parting() const {
        return movers[0]->velocity + cross(movers[0]->spin, arms[0]) - movers[1]->velocity -
               cross(movers[1]->spin, arms[1]) - velocity;
    }
    [[nodiscard]] double softness_along(const Vec3d& direction) const {
        double softness = 0;
        for (int i = 0; i < 2; ++i) {
            const Vec3d lever = cross(arms[i], direction);
            softness += movers[i]->inverse_mass + dot(lever, movers[i]->inverse_inertia * lever);
        }
        return softness;
    }
    void apply(const Vec3d& impulse) const {
        for (int i = 0; i < 2; ++i) {
            if (movers[i]->inverse_mass == 0) continue;
            const Vec3d own = i == 0 ? impulse : -impulse;
            movers[i]->velocity += own * movers[i]->inverse_mass;
            movers[i]->spin += movers[i]->inverse_inertia * cross(arms[i], own);
        }
    }
};

class Stepper {
public:
    Stepper(const Rock& rock, const Settings& settings, State& state, double strength, double duration,
            std::span<const std::optional<Draught>> draughts)
        : settings_(settings),
          state_(state),
          duration_(duration),
          substep_(duration / substeps),
          pace_(pace_of(rock)),
          cell_size_(rock.cell_size),
          movers_(state.pieces.size()) {
        for (std::size_t i = 1; i < movers_.size(); ++i) {
            const Piece& piece = state.pieces[i];
            if (piece.is_asleep != 0) continue;
            const Mat3d turn = Mat3d::from(piece.rotation);
            movers_[i] = {
                piece.velocity, piece.spin, {}, {}, 1 / piece.mass, turn * inverse(piece.inertia) * transposed(turn)};
            if (i < draughts.size() && draughts[i])
                movers_[i].draught = draughts[i]->pull.response(piece.mass, turn * piece.inertia * transposed(turn),
                                                                draughts[i]->drag_rate, substep_);
        }
        for (Meeting& meeting : state.meetings) add_constraint(meeting);
        for (Constraint& each : constraints_) limit_collider(each, rock, strength);
    }

    void step() {
        for (int substep = 0; substep < substeps; ++substep) {
            for (std::size_t i = 1; i < movers_.size(); ++i) {
                Mover& mover = movers_[i];
                if (mover.inverse_mass == 0) continue;
                mover.velocity += (settings_.gravity + state_.pieces[i].push * mover.inverse_mass) * substep_;
                mover.spin += mover.inverse_inertia * state_.pieces[i].torque * substep_;
            }
            for (const Constraint& each : constraints_) {
                if (each.meeting->impulse > 0)
                    each.apply(each.meeting->normal * each.meeting->impulse + each.meeting->grip);
            }
            for (std::size_t i = 1; i < movers_.size(); ++i) movers_[i].take_draught(state_.pieces[i].radius);
            for (const Constraint& each : constraints_) solve(each, substep * substep_, true);
            for (Mover& mover : movers_) {
                mover.shift += mover.velocity * substep_;
                mover.turn += mover.spin * substep_;
            }
            for (Constraint& each : constraints_) {
                solve(each, (substep + 1) * substep_, false);
                each.total += each.meeting->normal * each.meeting->impulse + each.meeting->grip;
                for (Mover* mover : each.movers) mover->pressing += each.meeting->impulse;
            }
            for (std::size_t i = 1; i < movers_.size(); ++i) resist_rolling(movers_[i], state_.pieces[i]);
        }
        for (const Constraint& each : constraints_) find_force(each);
        for (std::size_t i = 1; i < movers_.size(); ++i) {
            if (movers_[i].inverse_mass > 0) arrive(movers_[i], state_.pieces[i]);
        }
    }

private:
    [[nodiscard]] std::uint32_t piece_at(std::uint32_t grain) const {
        return grain == none ? 0 : state_.piece_of[grain];
    }

    void add_constraint(Meeting& meeting) {
        const std::uint32_t first = piece_at(meeting.grain), second = piece_at(meeting.other);
        if (movers_[first].inverse_mass + movers_[second].inverse_mass == 0) return;
        Constraint each{&meeting,
                        {&movers_[first], &movers_[second]},
                        {meeting.place - state_.pieces[first].position, meeting.place - state_.pieces[second].position},
                        meeting.move / duration_};
        const Vec3d across = perpendicular(meeting.normal);
        each.mass = 1 / each.softness_along(meeting.normal);
        each.sliding_mass =
            1 / std::max(each.softness_along(across), each.softness_along(cross(meeting.normal, across)));
        each.closing = std::max(0.0, -dot(each.parting(), meeting.normal));
        constraints_.push_back(each);
        if (meeting.move != Vec3d{}) ++movers_[first].driver_count;
        for (int i = 0; i < 2; ++i) {
            const Mover& other = *each.movers[1 - i];
            const double speed =
                length(other.velocity + cross(other.spin, each.arms[1 - i])) + wedging * length(each.velocity);
            each.movers[i]->top_speed = std::max(each.movers[i]->top_speed, speed);
        }
    }

    /// Nothing stops a collider, so what it presses against the ground would be shot out or driven under. It gets the
    /// force to sweep a piece along, and to crack one that has more grains than one; past that it goes into the piece.
    void limit_collider(Constraint& each, const Rock& rock, double strength) const {
        Meeting& meeting = *each.meeting;
        if (meeting.move == Vec3d{}) return;
        const Piece& piece = state_.pieces[piece_at(meeting.grain)];
        const double sweeping = lifting_acceleration * substep_ + (meeting.steady == 0 ? each.closing : 0);
        const bool can_crack = piece.radius > 1.01 * rock.grains[meeting.grain].radius;
        const double cracking = can_crack ? strength * piece.hardiness * squared(cell_size_) * substep_ : 0;
        each.most = piece.mass * sweeping / each.movers[0]->driver_count +
                    std::min(cracking, 10 * piece.mass * lifting_acceleration * substep_);
        meeting.impulse = std::min(meeting.impulse, each.most);
    }

    /// With `closes_overlaps` it is a stiff, damped spring. Without, it takes back the speed that this left behind.
    void solve(const Constraint& each, double elapsed, bool closes_overlaps) const {
        Meeting& meeting = *each.meeting;
        const Mover &first = *each.movers[0], &second = *each.movers[1];
        const Vec3d moved = first.shift + cross(first.turn, each.arms[0]) - second.shift -
                            cross(second.turn, each.arms[1]) - each.velocity * elapsed;
        const double gap = meeting.gap + dot(moved, meeting.normal), parting = dot(each.parting(), meeting.normal);
        double change = -each.mass * (parting + std::max(gap, 0.0) / substep_);
        if (gap < 0 && closes_overlaps) {
            // A sixth of the rate of substeps, at five times critical damping.
            constexpr double angle = 2 * pi / 6, damping = 10 + angle,
                             firmness = angle * damping / (1 + angle * damping);
            const double pushing =
                std::max(std::min(gap + 1e-3 * cell_size_, 0.0) * angle / (damping * substep_), -parting_pace * pace_);
            change = -each.mass * firmness * (parting + pushing) - (1 - firmness) * meeting.impulse;
        }
        change = std::clamp(change, -meeting.impulse, each.most - meeting.impulse);
        if (change == 0 && meeting.impulse == 0) return;
        meeting.impulse += change;
        each.apply(meeting.normal * change);

        const Vec3d sliding = each.parting();
        Vec3d grip = meeting.grip - (sliding - meeting.normal * dot(sliding, meeting.normal)) * each.sliding_mass;
        const double most = meeting.friction * meeting.impulse;
        if (length_squared(grip) > most * most) grip *= most / length(grip);
        each.apply(grip - meeting.grip);
        meeting.grip = grip;
    }

    void resist_rolling(Mover& mover, const Piece& piece) const {
        const double pressing = std::exchange(mover.pressing, 0);
        if (pressing == 0 || mover.spin == Vec3d{}) return;
        const Vec3d spin = inverse(piece.rotation) * mover.spin;
        const double most = rolling_share * std::min(settings_.friction, 1.0) * std::min(piece.girth, 5 * cell_size_) *
                            std::min(pressing, 3 * piece.mass * length(settings_.gravity) * substep_);
        mover.spin *= std::max(0.0, 1 - most / length(piece.inertia * spin));
    }

    /// A blow does not stop a rock within a step, but over the way in which it crushes. What lasts is taken whole.
    void find_force(const Constraint& each) {
        Meeting& meeting = *each.meeting;
        const double whole = std::max(0.0, dot(each.total, meeting.normal) / duration_);
        double girth = infinity;
        for (const std::uint32_t piece : {piece_at(meeting.grain), piece_at(meeting.other)}) {
            if (piece != 0) girth = std::min(girth, state_.pieces[piece].girth);
            movers_[piece].is_touched |= whole > 0;
        }
        meeting.steady = std::min(whole, 1.2 * meeting.steady + 0.1 * each.mass * length(settings_.gravity));
        const double blow = (whole - meeting.steady) * std::min(1.0, settings_.brittleness * each.closing * duration_ /
                                                                         (2 * crushing_share * girth));
        meeting.force = whole > 0 ? each.total * ((meeting.steady + blow) / (whole * duration_)) : Vec3d{};
    }

    /// Contacts give a piece no more energy than the speed of what it meets, whatever they squeeze it between.
    void limit_speed(Mover& mover, const Piece& piece) const {
        const auto speed_of = [&](const Vec3d& velocity, const Vec3d& spin) {
            const Vec3d own = inverse(piece.rotation) * spin;
            return std::sqrt(length_squared(velocity) + dot(own, piece.inertia * own) / piece.mass);
        };
        const double most = std::max(speed_of(piece.velocity, piece.spin), mover.top_speed) +
                            (length(settings_.gravity) + 2 * length(piece.push) / piece.mass) * duration_ +
                            mover.blown_speed;
        const double now = speed_of(mover.velocity, mover.spin);
        if (now <= most || !mover.is_touched) return;
        mover.velocity *= most / now;
        mover.spin *= most / now;
    }

    void arrive(Mover& mover, Piece& piece) const {
        limit_speed(mover, piece);
        const Mat3d before = Mat3d::from(piece.rotation);
        const Vec3d momentum = before * (piece.inertia * (transposed(before) * mover.spin));
        piece.position += mover.shift;
        piece.rotation = normalized(Quatd::from_turn(mover.turn) * piece.rotation);
        // It keeps its angular momentum as it turns, and gains no energy by that.
        const Vec3d spin = piece.rotation * (inverse(piece.inertia) * (inverse(piece.rotation) * momentum));
        const double energy = dot(spin, momentum);
        piece.spin = energy > 0 ? spin * std::min(1.0, std::sqrt(dot(mover.spin, momentum) / energy)) : Vec3d{};
        piece.velocity = mover.velocity;
        const double speed = (length(mover.shift) + length(mover.turn) * piece.radius) / duration_;
        const bool is_held = mover.is_touched || settings_.gravity == Vec3d{};
        piece.calm_time = speed < calm_pace * pace_ && is_held ? piece.calm_time + duration_ : 0;
    }

    const Settings& settings_;
    State& state_;
    double duration_, substep_, pace_, cell_size_;
    /// As the pieces. The first stands for colliders too.
    std::vector<Mover> movers_;
    std::vector<Constraint> constraints_;
};

}  // namespace

void sort_out_sleep(const Rock& rock, State& state) {
    // A piece that lies wholly in the ground where it started, or has nothing to show, has nothing to land on either.
    std::vector<bool> is_lodged(state.pieces.size(), true);
    for (std::size_t grain = 0; grain < rock.grains.size(); ++grain) {
        if (state.forgiven[grain] < infinity) is_lodged[state.piece_of[grain]] = false;
    }
    DisjointSets heaps;
    heaps.reset(state.pieces.size());
    for (const Meeting& meeting : state.meetings) {
        if (meeting.other == none || meeting.impulse == 0) continue;
        const auto [first, second] = std::minmax(state.piece_of[meeting.grain], state.piece_of[meeting.other]);
        if (first != 0 && !is_lodged[first] && !is_lodged[second]) heaps.join(first, second);
        const Grain& under = rock.grains[state.piece_of[meeting.grain] == 0 ? meeting.grain : meeting.other];
        if (first == 0 && length(state.speeds[under.members[0]]) > calm_pace * pace_of(rock))
            state.pieces[second].calm_time = 0;
    }
    std::vector<bool> is_restless(state.pieces.size());
    for (std::uint32_t i = 1; i < state.pieces.size(); ++i) {
        if (state.pieces[i].calm_time < sleeping_time && !is_lodged[i]) is_restless[heaps.find(i)] = true;
    }
    for (std::uint32_t i = 1; i < state.pieces.size(); ++i) {
        Piece& piece = state.pieces[i];
        piece.is_asleep = is_restless[heaps.find(i)] ? 0 : 1;
        if (piece.is_asleep != 0) piece.velocity = piece.spin = {};
    }
}

void move_rubble(const Rock& rock, const Settings& settings, State& state, double strength, double duration,
                 std::span<const std::optional<Draught>> draughts) {
    Stepper(rock, settings, state, strength, duration, draughts).step();
}

}  // namespace welter::fracture
