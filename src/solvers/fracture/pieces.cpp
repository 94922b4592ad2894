#include "solvers/fracture/pieces.h"

#include <map>

#include "core/disjoint_sets.h"

namespace welter::fracture {
namespace {

/// Of the motion that a blow took from a piece, and of the energy that is still lost after that.
constexpr double kept_share = 0.75, bursting_share = 0.12;

double energy_of(const Piece& piece) {
    const Vec3d spin = inverse(piece.rotation) * piece.spin;
    return (piece.mass * length_squared(piece.velocity) + dot(spin, piece.inertia * spin)) / 2;
}

Piece piece_of_grains(const Rock& rock, double density, const Indices& grains) {
    Piece piece{.inertia = zero_matrix};
    double volume = 0;
    for (const std::uint32_t grain : grains) {
        volume += rock.grains[grain].volume;
        piece.center += rock.grains[grain].center * rock.grains[grain].volume;
    }
    piece.position = piece.center = piece.center / volume;
    piece.mass = density * volume;
    for (const std::uint32_t index : grains) {
        const Grain& grain = rock.grains[index];
        piece.inertia =
            piece.inertia + (grain.inertia + inertia_of_point(grain.center - piece.center)) * (density * grain.volume);
        piece.radius = std::max(piece.radius, length(grain.center - piece.center) + grain.radius);
    }
    piece.girth = std::sqrt(volume / (2 * std::max(piece.radius, 0.1 * rock.cell_size)));
    return piece;
}

/// Gives a piece that has come off the pinned one the rigid motion that is nearest to its nodes', which has no more
/// energy than theirs. What is left of its bending stays in their shifts.
void set_loose(const Rock& rock, const Indices& grains, Piece& piece, State& state) {
    const auto for_corners = [&](const auto& visit) {
        for (const std::uint32_t grain : grains) {
            for (const std::uint32_t index : rock.grains[grain].elements) {
                const Element& element = rock.elements[index];
                for (std::size_t k = 0; k < element.count; ++k) visit(element.corners[k], element.shares[k]);
            }
        }
    };
    double volume = 0;
    Vec3d middle, shift, speed, momentum;
    for_corners([&](std::uint32_t member, double share) {
        volume += share;
        middle += rock.place_of(member) * share;
        shift += state.shifts[member] * share;
        speed += state.speeds[member] * share;
    });
    middle = middle / volume, shift = shift / volume, speed = speed / volume;
    Mat3d spread = zero_matrix, bend = zero_matrix, inertia = zero_matrix;
    for_corners([&](std::uint32_t member, double share) {
        const Vec3d arm = rock.place_of(member) - middle, moved = arm + state.shifts[member] - shift;
        spread = spread + outer(arm, arm) * share;
        bend = bend + outer(moved, arm) * share;
        inertia = inertia + inertia_of_point(moved) * share;
        momentum += cross(moved, state.speeds[member] - speed) * share;
    });
    piece.rotation = nearest_rotation(bend * inverse(spread)).rotation();
    const Vec3d arm = piece.rotation * (piece.center - middle);
    piece.position = middle + shift + arm;
    piece.spin = inverse(inertia) * momentum;
    piece.velocity = speed + cross(piece.spin, arm);
    const Rigidd back = inverse(piece.pose());
    for (const std::uint32_t grain : grains) {
        state.bends[grain] = back.rotation * state.bends[grain];
        for (const std::uint32_t member : rock.grains[grain].members) {
            state.shifts[member] = back * (rock.place_of(member) + state.shifts[member]) - rock.place_of(member);
            state.speeds[member] = {};
        }
    }
}

/// Those that bonds hold together. What pins hold comes first, and may be none.
std::vector<Indices> parts_of(const Rock& rock, const Direction& direction, const Indices& grains,
                              const Breaks& broken) {
    const auto number_of = [&](std::uint32_t grain) {
        return std::uint32_t(1 + (std::ranges::lower_bound(grains, grain) - grains.begin()));
    };
    DisjointSets held;
    held.reset(grains.size() + 1);
    for (std::uint32_t i = 0; i < grains.size(); ++i) {
        if (direction.pinned_grains[grains[i]]) held.join(0, i + 1);
        for (const std::uint32_t bond : rock.grains[grains[i]].bonds) {
            if (broken[bond] == 0 && rock.bonds[bond].holds)
                held.join(i + 1, number_of(rock.bonds[bond].other_than(grains[i])));
        }
    }
    std::map<std::uint32_t, std::size_t> numbers{{0, 0}};
    std::vector<Indices> parts(1);
    for (std::uint32_t i = 0; i < grains.size(); ++i) {
        const auto [entry, is_new] = numbers.try_emplace(held.find(i + 1), parts.size());
        (is_new ? parts.emplace_back() : parts[entry->second]).push_back(grains[i]);
    }
    return parts;
}

}  // namespace

State first_state(const Rock& rock, const Settings& settings, const Direction& direction) {
    State state;
    state.broken.resize(rock.bonds.size());
    state.piece_of.resize(rock.grains.size());
    state.bends.resize(rock.grains.size());
    state.stances.resize(rock.grains.size());
    state.forgiven.resize(rock.grains.size(), infinity);
    state.planes.resize(rock.grains.size());
    state.speeds = state.shifts = Vectors(rock.nodes.members.size());
    const std::vector<Indices> parts = parts_of(rock, direction, state.grains()[0], state.broken);
    for (const Indices& part : std::span(parts).subspan(1)) {
        for (const std::uint32_t grain : part) state.piece_of[grain] = std::uint32_t(state.pieces.size());
        state.pieces.push_back(piece_of_grains(rock, settings.density, part));
    }
    return state;
}

Indices split(const Rock& rock, const Settings& settings, const Direction& direction, const Indices& grains,
              State& state) {
    const std::uint32_t number = state.piece_of[grains[0]];
    const std::vector<Indices> parts = parts_of(rock, direction, grains, state.broken);
    if (parts.size() == (number == 0 ? 1 : 2)) return {};
    const Piece whole = state.pieces[number];
    Indices loose;
    for (const Indices& part : std::span(parts).subspan(1)) {
        Piece piece = piece_of_grains(rock, settings.density, part);
        if (number == 0) {
            set_loose(rock, part, piece, state);
        } else {
            piece.position = whole.pose() * piece.center;
            piece.rotation = whole.rotation;
            piece.velocity = whole.velocity_at(piece.position);
            piece.spin = whole.spin;
            piece.hardiness = whole.hardiness;
        }
        loose.push_back(number != 0 && loose.empty() ? number : std::uint32_t(state.pieces.size()));
        (loose.back() == number ? state.pieces[number] : state.pieces.emplace_back()) = piece;
        for (const std::uint32_t grain : part) state.piece_of[grain] = loose.back();
    }
    for (const std::uint32_t grain : grains) {
        for (const std::uint32_t bond : rock.grains[grain].bonds) {
            if (state.piece_of[rock.bonds[bond].other_than(grain)] != state.piece_of[grain]) state.broken[bond] = 1;
        }
    }
    // What bore the whole would throw a small part far.
    for (Meeting& meeting : state.meetings) {
        double share = 1;
        for (const std::uint32_t grain : {meeting.grain, meeting.other}) {
            if (grain != none && state.piece_of[grain] != 0 && std::ranges::binary_search(grains, grain))
                share = std::min(share, number == 0 ? 0 : state.pieces[state.piece_of[grain]].mass / whole.mass);
        }
        meeting.impulse *= share;
        meeting.grip *= share;
    }
    return loose;
}

void harden(const Piece& whole, const Indices& parts, double ratio, std::uint64_t seed, State& state) {
    const double root = std::sqrt(std::max(ratio, 1.0));
    for (const std::uint32_t part : parts) {
        Piece& own = state.pieces[part];
        const double lost = 1 - own.mass / whole.mass, luck = chance(seed, part, 30 + parts.size());
        own.hardiness *= 1 + squared(lost) * (root * std::sqrt(root) - 1 + 2 * luck * luck);
    }
}

void scatter(const Piece& before, const Piece& stopped, const Indices& parts, std::uint64_t seed, State& state) {
    Piece whole = stopped;
    // One that was struck at rest has lost nothing, and its parts go on as it was sent.
    if (energy_of(before) > energy_of(stopped)) {
        whole.velocity = lerp(stopped.velocity, before.velocity, kept_share);
        whole.spin = lerp(stopped.spin, before.spin, kept_share);
    }
    Vectors ways;
    Vec3d drift, twist;
    for (const std::uint32_t part : parts) {
        const Piece& own = state.pieces[part];
        const Vec3d arm = own.position - whole.position;
        const Vec3d& way =
            ways.emplace_back(arm / (length(arm) + whole.girth) + chance_vector(seed, part, 20 + parts.size()));
        drift += way * (own.mass / whole.mass);
        twist += cross(arm, way) * own.mass;
    }
    // The burst has no momentum of either kind, so its energy adds to the rest and no more.
    const Vec3d turning = whole.rotation * (inverse(whole.inertia) * (inverse(whole.rotation) * twist));
    double energy = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        Piece& own = state.pieces[parts[i]];
        own.velocity = ways[i] - drift - cross(turning, own.position - whole.position);
        own.spin = -turning;
        energy += energy_of(own);
    }
    const double spare =
        bursting_share * std::max(0.0, energy_of(before) - std::max(energy_of(whole), energy_of(stopped)));
    const double speed = energy > 0 ? std::sqrt(spare / energy) : 0;
    for (const std::uint32_t part : parts) {
        Piece& own = state.pieces[part];
        own.velocity = whole.velocity_at(own.position) + own.velocity * speed;
        own.spin = whole.spin + own.spin * speed;
    }
}

}  // namespace welter::fracture
