#include "solvers/fracture/stress.h"

#include <map>
#include <utility>

#include "solvers/soft/shape.h"

namespace welter::fracture {
namespace {

/// Forces that would change the strain's energy by less than this share of it are in balance.
/// It is less strict once settled, or rounding in the gaps of props would stir it for ever.
constexpr double settled_balance = 1e-10, balance = 1e-7;
/// In cells.
constexpr double unseen_move = 0.05;
/// Radians in one solve.
constexpr double gentle_turn = 0.01;

double dot_all(const Vectors& a, const Vectors& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += dot(a[i], b[i]);
    return sum;
}

}  // namespace

void spread_force(const Rock& rock, const Body& body, const Push& push, Vectors& forces) {
    const Element& element = rock.elements[rock.element_near(std::uint32_t(push.grain), push.place)];
    const Element::Weights shares = element.shares_at(push.place);
    for (std::size_t k = 0; k < element.count; ++k) {
        if (const std::uint32_t node = body.node_of(element.corners[k]); node != none)
            forces[node] += push.force * shares[k];
    }
}

Pinned::Pinned(const Rock& rock, const Settings& settings, const Body& body, const Indices& grains,
               const Bearing& bearing, State& state, Tally& tally)
    : rock_(rock),
      body_(body),
      grains_(grains),
      state_(state),
      tally_(tally),
      slight_force_(bearing.crushing_force < infinity ? 0.01 * bearing.crushing_force : 0) {
    for (std::size_t node = 0; node < body.members.size(); ++node) {
        shifts_.push_back(state.shifts[body.members[node]]);
        loads_.push_back(settings.gravity * body.masses[node]);
    }
    for (std::uint32_t member = 0; member < bearing.burdens.size(); ++member) {
        if (state.piece_of[rock.nodes.members[member].grain] == 0 && body.node_of(member) != none)
            loads_[body.node_of(member)] += settings.gravity * bearing.burdens[member];
    }
    std::map<std::uint64_t, double> totals;
    for (const Push& push : state.pushes) totals[push.grain] += length(push.force);
    for (Push push : state.pushes) {
        push.force *= std::min(1.0, bearing.crushing_force / totals[push.grain]);
        if (state.piece_of[push.grain] == 0) spread_force(rock, body, push, loads_);
    }
    for (const Meeting& meeting : bearing.props) {
        const Vec3d& rest = meeting.rest_places[0];
        const Element& element = rock.elements[rock.element_near(meeting.grain, rest)];
        const std::uint32_t member =
            *std::ranges::min_element(std::span(element.corners).first(element.count), {},
                                      [&](std::uint32_t own) { return length_squared(rock.place_of(own) - rest); });
        const double gap = meeting.gap - dot(meeting.move, meeting.normal);
        const double stiffness =
            std::min(settings.young * rock.cell_size, bearing.crushing_force / std::max(-gap, 1e-12));
        props_.push_back(
            {{body.node_of(member), meeting.normal, stiffness}, gap - dot(meeting.place - rest, meeting.normal)});
    }
}

Vectors Pinned::respond(const Body::Strain& strain, const Vectors& forces, double inertia, const Vectors& expected,
                        const Accuracy& shares) {
    Vectors change = expected;
    std::vector<bool> were_pressed;
    // Props only push, so which of them do is guessed, and then guessed again from the result.
    for (int guess = 0; guess < 4; ++guess) {
        std::vector<bool> are_pressed;
        std::vector<Body::Spring> springs;
        Vectors all = forces;
        double worst_mistake = 0;
        for (const auto& [spring, rest_gap] : props_) {
            const double gap = rest_gap + dot(shifts_[spring.node], spring.direction);
            const double force = -spring.stiffness * (gap + dot(change[spring.node], spring.direction));
            if (guess > 0 && were_pressed[are_pressed.size()] != (force > 0))
                worst_mistake = std::max(worst_mistake, std::abs(force));
            are_pressed.push_back(force > 0);
            if (!are_pressed.back()) continue;
            springs.push_back(spring);
            all[spring.node] -= spring.direction * (spring.stiffness * gap);
        }
        if (guess > 0 && worst_mistake <= slight_force_) break;
        were_pressed = std::move(are_pressed);
        for (std::size_t node = 0; node < all.size(); ++node) all[node] += strain.forces[node];
        const int iterations = solve_elastic(body_.stiffness(strain.turns, inertia, springs), body_.places, all,
                                             {shares.share, shares.energy * strain.energy});
        tally_.add(iterations);
        is_at_rest_ = iterations == 0;
        change = std::move(all);
    }
    return change;
}

std::vector<Mat3d> Pinned::settle(double reach) {
    const double size = length(soft::bounds_of(body_.places).size());
    const Vectors still(shifts_.size());
    Vectors last = still;
    // The stiffness leaves out how weight resists a swing, as in a pendulum. This much inertia stands in for that.
    double weight = 0, mass = 1e-300;
    for (std::size_t node = 0; node < loads_.size(); ++node) {
        weight += length(loads_[node]);
        mass += body_.masses[node];
    }
    const double swing = shifts_.empty() ? 0 : 3 * weight / (mass * size);
    double boldness = 1;
    for (int round = 0; round < 150 && !has_gone_far_; ++round) {
        Vectors change = respond(body_.strain(shifts_, true), loads_, round < 2 ? 0 : swing, still,
                                 {round < 2 ? 1e-8 : 1e-4, settled_balance});
        if (is_at_rest_) break;
        boldness = dot_all(change, last) < -0.3 * dot_all(last, last) ? 0.6 * boldness : std::min(1.0, 1.1 * boldness);
        double farthest = 0;
        for (const Vec3d& move : change) farthest = std::max(farthest, length(move));
        const double share = std::min(boldness * std::min(1.0, 0.2 * size / farthest), reach / farthest);
        double gone = 0;
        for (std::size_t node = 0; node < change.size(); ++node)
            gone = std::max(gone, length(shifts_[node] + change[node] * share - state_.shifts[body_.members[node]]));
        has_gone_far_ = gone > reach / 2;
        for (std::size_t node = 0; node < change.size(); ++node) shifts_[node] += change[node] * share;
        last = std::move(change);
    }
    if (!is_at_rest_ && !has_gone_far_) ++tally_.unconverged;
    return keep(body_.strain(shifts_, true), still);
}

std::vector<Mat3d> Pinned::step(double duration) {
    const Vectors start = shifts_;
    Vectors coasted = shifts_, forces(shifts_.size()), expected(shifts_.size());
    for (std::size_t node = 0; node < coasted.size(); ++node)
        coasted[node] += expected[node] = state_.speeds[body_.members[node]] * duration;
    Body::Strain strain = body_.strain(shifts_, true);
    // One solve takes turns to be straight moves, which would stretch what swings fast. That takes more.
    for (int round = 0; round < 5; ++round) {
        for (std::size_t node = 0; node < forces.size(); ++node)
            forces[node] = loads_[node] + (coasted[node] - shifts_[node]) * (body_.masses[node] / squared(duration));
        const Vectors change = respond(strain, forces, 1 / squared(duration),
                                       std::exchange(expected, Vectors(shifts_.size())), {1e-4, balance});
        for (std::size_t node = 0; node < change.size(); ++node) shifts_[node] += change[node];
        const Body::Strain before = std::exchange(strain, body_.strain(shifts_, true));
        const auto is_near = [](const Mat3d& a, const Mat3d& b) {
            return trace(transposed(a) * b) > 3 - squared(gentle_turn);
        };
        if (std::ranges::equal(before.turns, strain.turns, is_near)) break;
    }
    Vectors speeds(shifts_.size());
    for (std::size_t node = 0; node < speeds.size(); ++node) speeds[node] = (shifts_[node] - start[node]) / duration;
    is_at_rest_ = shifts_ == start;
    return keep(std::move(strain), speeds);
}

std::vector<Mat3d> Pinned::keep(Body::Strain strain, const Vectors& speeds) {
    std::size_t next = 0;
    for (const std::uint32_t index : grains_) {
        const Grain& grain = rock_.grains[index];
        for (const std::uint32_t member : grain.members) {
            const std::uint32_t node = body_.node_of(member);
            if (node != none)
                std::tie(state_.shifts[member], state_.speeds[member]) = std::tie(shifts_[node], speeds[node]);
        }
        const std::uint32_t middle = rock_.element_near(index, grain.center);
        const Element& element = rock_.elements[middle];
        const Quatd turn =
            strain.turns[next + std::size_t(std::ranges::find(grain.elements, middle) - grain.elements.begin())]
                .rotation();
        Vec3d moved = element.center;
        for (std::size_t k = 0; k < element.count; ++k)
            moved += state_.shifts[element.corners[k]] * (element.shares[k] / element.volume);
        state_.bends[index] = turn;
        Rigidd& stance = state_.stances[index];
        const double strayed = length(stance * element.center - moved) +
                               2 * grain.radius * length((inverse(stance.rotation) * turn).vector());
        if (strayed > unseen_move * rock_.cell_size) stance = {moved - turn * element.center, turn};
        next += grain.elements.size();
    }
    return std::move(strain.stresses);
}

std::vector<Mat3d> loose_stresses(const Body& body, const Settings& settings, const Piece& piece, Vectors forces,
                                  Tally& tally) {
    double mass = 0;
    Vec3d middle, push, torque;
    for (std::size_t node = 0; node < forces.size(); ++node) {
        mass += body.masses[node];
        middle += body.places[node] * body.masses[node];
    }
    middle = middle / mass;
    Mat3d inertia = zero_matrix;
    for (std::size_t node = 0; node < forces.size(); ++node) {
        const Vec3d arm = body.places[node] - middle;
        push += forces[node];
        torque += cross(arm, forces[node]);
        inertia = inertia + inertia_of_point(arm) * body.masses[node];
    }
    const Vec3d turning = inverse(inertia) * torque;
    for (std::size_t node = 0; node < forces.size(); ++node)
        forces[node] -= (push / mass + cross(turning, body.places[node] - middle)) * body.masses[node];
    // A tie to its place, far slacker than its slowest bending, gives the solve one answer.
    const double tie =
        1e-3 * settings.young / settings.density * squared(piece.girth / squared(piece.radius + piece.girth));
    tally.add(solve_elastic(body.stiffness({}, tie, {}), body.places, forces, {1e-3}));
    return body.strain(forces, false).stresses;
}

}  // namespace welter::fracture
