#include "solvers/fit/retarget/joint_map.h"

#include "core/text.h"

namespace welter::retarget {
namespace {

/// How far along a chain each joint is, and then `end`, as shares of the whole.
std::vector<double> shares_along(const Build& build, const Chain& chain, const Vec3d& end) {
    std::vector<double> along{0};
    for (std::size_t i = 0; i < chain.size(); ++i) {
        const Vec3d& next = i + 1 < chain.size() ? build.point(chain[i + 1]) : end;
        along.push_back(along.back() + length(next - build.point(chain[i])));
    }
    const double whole = std::max(along.back(), 1e-12);
    for (double& share : along) share /= whole;
    return along;
}

Vec3d tip_of(const Build& build, const Chain& chain) {
    const auto distance = [&](const Vec3d& point) { return length(point - build.point(chain.back())); };
    return std::ranges::max(build.outlines[chain.back()], {}, distance);
}

class Matchmaker {
public:
    Matchmaker(const Build& from, const Build& to) : from_(from), to_(to), map_(to.stance.size(), -1) {}

    JointMap match() && {
        if (!are_alike(from_, to_)) return std::move(map_);
        pair_up_to_last(from_.spine, to_.spine);
        map_[to_.spine.front()] = from_.spine.front();
        int& of_top = map_[to_.order.front()];
        if (of_top < 0) of_top = from_.spine.front();
        if (!from_.neck.empty() && !to_.neck.empty()) pair_up_to_last(from_.neck, to_.neck);
        pair_limbs();
        pair_chains();
        pair_namesakes();
        return std::move(map_);
    }

private:
    /// Each bone follows the one that lies at its middle.
    void pair_bones(const Chain& from, const Vec3d& from_end, const Chain& to, const Vec3d& to_end) {
        const std::vector<double> theirs = shares_along(from_, from, from_end), own = shares_along(to_, to, to_end);
        for (std::size_t i = 0; i < to.size(); ++i) {
            const auto after = std::upper_bound(theirs.begin(), theirs.end() - 1, (own[i] + own[i + 1]) / 2);
            map_[to[i]] = from[after - theirs.begin() - 1];
        }
    }

    void pair_up_to_last(const Chain& from, const Chain& to) {
        pair_bones({from.begin(), from.end() - (from.size() > 1 ? 1 : 0)}, from_.point(from.back()),
                   {to.begin(), to.end() - 1}, to_.point(to.back()));
        map_[to.back()] = from.back();
    }

    void pair_limb(const Limb& from, const Limb& to) {
        if (from.bones.size() == to.bones.size()) {
            for (std::size_t i = 0; i < to.bones.size(); ++i) map_[to.bones[i]] = from.bones[i];
        } else {
            pair_bones(from.bones, from.end, to.bones, to.end);
        }
        if (to.extremity >= 0) map_[to.extremity] = from.extremity;
        if (to.toe >= 0) map_[to.toe] = from.toe;
        if (!to.girdle.empty() && !from.girdle.empty()) map_[to.girdle.back()] = from.girdle.back();
    }

    void pair_limbs() {
        std::vector<bool> is_taken(from_.limbs.size());
        for (const Limb& limb : to_.limbs) {
            for (std::size_t i = 0; i < from_.limbs.size(); ++i) {
                const Limb& other = from_.limbs[i];
                if (is_taken[i] || other.is_leg != limb.is_leg || other.is_left != limb.is_left) continue;
                is_taken[i] = true;
                pair_limb(other, limb);
                break;
            }
        }
    }

    /// Each takes the one that leaves the body most as it does, unless that is the other way.
    void pair_chains() {
        std::vector<Chain> left = from_.chains;
        const auto way_of = [](const Build& build, const Chain& chain) {
            return normalized(build.point(chain[0]) - build.point(build.spine[0]), {}) + build.directions[chain[0]];
        };
        for (const Chain& chain : to_.chains) {
            const auto likeness = [&](const Chain& other) { return dot(way_of(from_, other), way_of(to_, chain)); };
            const auto best = std::ranges::max_element(left, {}, likeness);
            if (best == left.end() || (likeness(*best) < 0 && !to_.limbs.empty())) continue;
            pair_bones(*best, tip_of(from_, *best), chain, tip_of(to_, chain));
            left.erase(best);
        }
    }

    /// A name counts only where it hangs from the same place.
    void pair_namesakes() {
        for (const int joint : std::span(to_.order).subspan(1)) {
            const int holder = map_[to_.holders[joint]];
            if (to_.outlines[joint].empty() && std::ranges::count(to_.holders, joint) == 0) continue;
            for (int other = 0; other < std::ssize(from_.holders) && map_[joint] < 0 && holder >= 0; ++other) {
                if (from_.holders[other] == holder && plain_name(from_.name(other)) == plain_name(to_.name(joint)))
                    map_[joint] = other;
            }
        }
    }

    const Build& from_;
    const Build& to_;
    JointMap map_;
};

}  // namespace

bool are_alike(const Build& a, const Build& b) {
    // Legs alone have no trunk to be upright.
    const bool either_is_legs_alone = a.limbs.size() == 2 || b.limbs.size() == 2;
    return a.limbs.empty() == b.limbs.empty() && a.leg_count() == b.leg_count() &&
           (a.is_upright == b.is_upright || either_is_legs_alone);
}

JointMap guess_joint_map(const Build& from, const Build& to) { return Matchmaker(from, to).match(); }

std::vector<int> missing_joints(const Build& to, const JointMap& map) {
    std::vector<int> missing;
    if (map[to.order.front()] < 0) missing.push_back(to.order.front());
    const auto is_paired = [&](int joint) { return map[joint] >= 0; };
    const auto paired_others = std::ranges::count_if(
        to.limbs, [&](const Limb& limb) { return !limb.is_leg && std::ranges::any_of(limb.path, is_paired); });
    for (const Limb& limb : to.limbs) {
        // Wings and further arms may stay as they rest.
        const bool is_needed = limb.is_leg || (to.is_upright && paired_others < 2);
        const auto paired = std::ranges::count_if(
            limb.path, [&](int joint) { return is_paired(joint) && joint != limb.extremity && joint != limb.toe; });
        if (is_needed && paired < std::min<std::ptrdiff_t>(2, std::ssize(limb.bones)))
            std::ranges::remove_copy_if(limb.bones, std::back_inserter(missing), is_paired);
    }
    return missing;
}

std::vector<int> unused_joints(const Build& from, const JointMap& map) {
    std::vector<int> unused{from.spine.front()};
    for (const Limb& limb : from.limbs) std::ranges::copy(limb.bones, std::back_inserter(unused));
    std::erase_if(unused, [&](int joint) { return std::ranges::count(map, joint) > 0; });
    return unused;
}

std::string plain_name(const std::string& name) { return lower_case(name.substr(name.find_last_of(":|") + 1)); }

}  // namespace welter::retarget
