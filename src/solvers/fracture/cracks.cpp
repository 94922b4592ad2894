#include "solvers/fracture/cracks.h"

#include <tbb/parallel_for.h>

namespace welter::fracture {
namespace {

/// The stress at a crack's tip is far above that around it, so it runs on wherever this share of the strength pulls.
constexpr double running_share = 0.05;
/// A crack relieves the grains within so many bonds of it, and no other starts there in the same round.
constexpr int relieved_hops = 2;
/// Nor, in the pinned piece, does one start with less than this share of the worst load.
constexpr double waiting_share = 0.4;
/// A loose piece gets one more crack in a round for each so many grains.
constexpr std::size_t grains_for_a_crack = 25;

}  // namespace

Cracker::Cracker(const Rock& rock, const Direction& direction, const Indices& grains, std::span<const Mat3d> stresses,
                 const Indices& blows, State& state)
    : rock_(rock),
      direction_(direction),
      grains_(grains),
      state_(state),
      is_pinned_(!grains.empty() && state.piece_of[grains[0]] == 0),
      spots_(grains.size()) {
    std::vector<std::size_t> firsts{0};
    for (const std::uint32_t grain : grains) firsts.push_back(firsts.back() + rock.grains[grain].elements.size());
    tbb::parallel_for(std::size_t(0), grains.size(), [&](std::size_t i) {
        const Grain& grain = rock.grains[grains[i]];
        Spot& own = spots_[i];
        double volume = 0;
        for (std::size_t k = 0; k < grain.elements.size(); ++k) {
            own.mean = own.mean + stresses[firsts[i] + k] * rock.elements[grain.elements[k]].volume;
            volume += rock.elements[grain.elements[k]].volume;
        }
        own.mean = own.mean * (1 / volume);
        if (std::ranges::none_of(grain.bonds, [&](std::uint32_t bond) { return is_open(bond); })) return;
        const bool is_struck = std::ranges::binary_search(blows, grains[i]);
        const Tension mean = is_struck ? greatest_tension(own.mean) : Tension{};
        for (std::size_t k = 0; k < grain.elements.size(); ++k) {
            const Element& element = rock.elements[grain.elements[k]];
            if (!element.is_telling) continue;
            const Tension tension = is_struck ? mean : greatest_tension(stresses[firsts[i] + k]);
            const double strength = std::max(direction.strengths[grain.elements[k]], 1e-9);
            own.peak = std::max(own.peak, tension.size);
            if (tension.size / strength > own.load())
                std::tie(own.place, own.tension, own.strength) = std::tie(element.center, tension, strength);
        }
    });
}

double Cracker::peak() const {
    double most = 0;
    for (std::size_t i = 0; i < spots_.size(); ++i) most = std::max(most, spots_[i].peak / direction_.luck[grains_[i]]);
    return most;
}

double Cracker::worst(double strength) const {
    double most = 0;
    for (const Spot& own : spots_) most = std::max(most, own.load());
    return most / strength;
}

bool Cracker::parts(const Plane& plane, const Bond& bond) const {
    const auto height_of = [&](std::uint32_t grain) {
        return dot(rock_.grains[grain].seed, plane.normal) - plane.height;
    };
    // A grain near the plane goes to the side with which it shares more area, which leaves the crack fewer teeth.
    const auto is_ahead = [&](std::uint32_t grain) {
        double all = 1e-300, ahead = 0;
        for (const std::uint32_t index : rock_.grains[grain].bonds) {
            const Bond& own = rock_.bonds[index];
            all += own.area;
            ahead += height_of(own.other_than(grain)) > 0 ? own.area : -own.area;
        }
        return height_of(grain) + plane.leeway * ahead / all > 0;
    };
    return is_ahead(bond.grains[0]) != is_ahead(bond.grains[1]);
}

Plane Cracker::plane_from(std::uint32_t grain) {
    const Spot& own = spot(grain);
    const Indices& bonds = rock_.grains[grain].bonds;
    const auto cuts = [&](const Plane& plane) {
        return std::ranges::any_of(
            bonds, [&](std::uint32_t bond) { return is_open(bond) && parts(plane, rock_.bonds[bond]); });
    };
    const double leeway = 3 * rock_.cell_size;
    Vec3d normal = own.tension.direction;
    // At the tip of a crack it carries that on, and bends it a little.
    const Plane& last = state_.planes[grain];
    if (const double along = dot(last.normal, normal); std::abs(along) > 0.7) {
        const Vec3d tip = own.place - last.normal * (dot(own.place, last.normal) - last.height);
        normal = normalized(last.normal * 3.0 + normal * along);
        if (const Plane plane{normal, dot(tip, normal), leeway}; cuts(plane)) return plane;
    }
    if (const Plane plane{normal, dot(own.place, normal), leeway}; cuts(plane)) return plane;
    const Bond& best = rock_.bonds[*std::ranges::min_element(bonds, {}, [&](std::uint32_t index) {
        const Bond& bond = rock_.bonds[index];
        return is_open(index)
                   ? (length(bond.middle - own.place) + rock_.cell_size) / (1e-3 + squared(dot(bond.normal, normal)))
                   : infinity;
    })];
    // What hangs on by its side alone shears off there.
    if (std::abs(dot(best.normal, normal)) < 0.2) normal = best.normal;
    Plane plane{normal, dot(rock_.grains[best.grains[0]].seed + rock_.grains[best.grains[1]].seed, normal) / 2, leeway};
    if (!cuts(plane)) plane.leeway = 0;
    return plane;
}

Indices Cracker::run(std::uint32_t start, const Plane& plane, double strength) {
    // How many more bonds it can break with nothing to pull them open.
    const int coasting = is_pinned_ ? 2 : 8;
    const Spot& first = spot(start);
    std::vector<std::pair<std::uint32_t, int>> front{{start, coasting}};
    Indices beside;
    for (std::size_t next = 0; next < front.size(); ++next) {
        const auto [grain, momentum] = front[next];
        for (const std::uint32_t index : rock_.grains[grain].bonds) {
            const Bond& bond = rock_.bonds[index];
            if (!is_open(index) || !parts(plane, bond) ||
                (grain != start && length(bond.middle - first.place) > reach_))
                continue;
            const std::uint32_t other = bond.other_than(grain);

            const double local = std::min(strength_at(grain, bond), strength_at(other, bond));
            const double pull = dot(plane.normal, (spot(grain).mean + spot(other).mean) * plane.normal) / 2;
            // Rock that is made much stronger stops it, unless it would start there too.
            if (grain != start && local > 2.5 * first.strength && pull < strength * local) continue;
            const int left = pull > running_share * strength * local ? coasting : momentum - 1;
            if (left < 0) continue;
            state_.broken[index] = 1;
            beside.insert(beside.end(), {grain, other});
            front.emplace_back(other, left);
        }
    }
    for (const std::uint32_t grain : beside) {
        state_.planes[grain] = plane;
        for (const std::uint32_t bond : rock_.grains[grain].bonds) {
            if (state_.broken[bond] == 0) state_.planes[rock_.bonds[bond].other_than(grain)] = plane;
        }
    }
    return beside;
}

Indices Cracker::run_along_seam(std::uint32_t first_bond) {
    const Bond& first = rock_.bonds[first_bond];
    Indices beside{first.grains[0], first.grains[1]};
    state_.broken[first_bond] = 1;
    const auto open_at = [&](std::uint32_t grain) {
        for (const std::uint32_t index : rock_.grains[grain].bonds) {
            const Bond& bond = rock_.bonds[index];
            if (!bond.seam || !is_open(index) || length(bond.middle - first.middle) > 2 * reach_) continue;
            state_.broken[index] = 1;
            beside.insert(beside.end(), {grain, bond.other_than(grain)});
        }
    };
    for (std::size_t next = 0; next < beside.size(); ++next) {
        const std::uint32_t grain = beside[next];
        open_at(grain);
        for (const std::uint32_t bond : rock_.grains[grain].bonds) {
            if (state_.broken[bond] == 0) open_at(rock_.bonds[bond].other_than(grain));
        }
    }
    return beside;
}

void Cracker::shield(Indices beside) {
    for (const std::uint32_t grain : beside) spot(grain).hops = 0;
    for (std::size_t next = 0; next < beside.size(); ++next) {
        const std::uint32_t grain = beside[next];
        const int hops = spot(grain).hops + 1;
        for (const std::uint32_t bond : rock_.grains[grain].bonds) {
            const std::uint32_t other = rock_.bonds[bond].other_than(grain);
            if (hops > relieved_hops || state_.broken[bond] != 0 || spot(other).hops <= hops) continue;
            spot(other).hops = hops;
            beside.push_back(other);
        }
    }
}

/// The stress is taken at its peak, in the pattern of its mean. Shear counts for half, less what presses it shut.
double Cracker::seam_stress(const Spot& own, const Vec3d& normal) {
    const double mean = greatest_tension(own.mean).size;
    const Vec3d traction = own.mean * normal * (mean > 0 ? std::clamp(own.peak / mean, 1.0, 2.0) : 1);
    const double pull = dot(traction, normal);
    return pull + length(traction - normal * pull) / 2;
}

double Cracker::strength_at(std::uint32_t grain, const Bond& bond) const {
    return std::max(direction_.strengths[rock_.element_near(grain, bond.middle)], 1e-9);
}

double Cracker::worst_on_seams(double strength) const {
    double most = 0;
    for (std::size_t i = 0; i < grains_.size(); ++i) {
        for (const std::uint32_t index : rock_.grains[grains_[i]].bonds) {
            const Bond& bond = rock_.bonds[index];
            if (bond.seam && is_open(index))
                most = std::max(most, seam_stress(spots_[i], *bond.seam) / strength_at(grains_[i], bond));
        }
    }
    return most / std::max(strength, 1e-9);
}

void Cracker::crack_seams(double strength, std::vector<Crack>& cracks) {
    for (const std::uint32_t grain : grains_) {
        for (const std::uint32_t index : rock_.grains[grain].bonds) {
            const Bond& bond = rock_.bonds[index];
            if (!bond.seam || !is_open(index) || spot(grain).hops == 0) continue;
            const double stress = seam_stress(spot(grain), *bond.seam);
            if (stress <= strength * strength_at(grain, bond)) continue;
            cracks.push_back({bond.middle, grain, stress, true});
            shield(run_along_seam(index));
        }
    }
}

std::vector<Crack> Cracker::crack(double strength, double seam_share, double reach) {
    reach_ = reach;
    std::vector<Crack> cracks;
    crack_seams(strength * seam_share, cracks);
    const double least = strength * std::max(1.0, is_pinned_ ? waiting_share * worst(strength) : 0);
    Indices order;
    for (std::uint32_t i = 0; i < spots_.size(); ++i) {
        if (spots_[i].load() > least) order.push_back(i);
    }
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return spots_[i].load(); });
    for (const std::uint32_t i : order) {
        if (spots_[i].hops <= relieved_hops) continue;
        if (!is_pinned_ && cracks.size() > grains_.size() / grains_for_a_crack) break;
        cracks.push_back({spots_[i].place, grains_[i], spots_[i].tension.size});
        shield(run(grains_[i], plane_from(grains_[i]), strength));
    }
    return cracks;
}

}  // namespace welter::fracture
