#include "bake/ellipsoids/cover.h"

#include <tbb/parallel_for.h>

#include <map>

#include "bake/ellipsoids/refit.h"

namespace welter::baking::fitting {
namespace {

constexpr std::uint32_t nobody = UINT32_MAX;
/// One is born for a sample that is over 1 away, and retired only if that leaves none over this, so that they last.
constexpr float spare_distance = 0.85F;

/// The two ellipsoids that a sample is least outside of.
struct Claim {
    std::uint32_t owner = nobody, heir = nobody;
    float distance = float_infinity, heir_distance = float_infinity;

    void offer(std::uint32_t by, float at) {
        if (at < distance) {
            *this = {by, owner, at, distance};
        } else if (at < heir_distance) {
            heir = by;
            heir_distance = at;
        }
    }
    [[nodiscard]] float without(std::uint32_t a, std::uint32_t b) const {
        return owner != a && owner != b ? distance : heir != a && heir != b ? heir_distance : float_infinity;
    }
};

struct Candidate : Member {
    /// The samples within its reach, and their distances.
    std::vector<std::pair<std::uint32_t, float>> touches;
    bool is_settled = false;
    /// Whether it is known not to stand out of the liquid.
    bool is_checked = false;
    bool is_retired = false;
};

class Cover {
public:
    using Choice = std::function<bool(const Member&)>;

    Cover(const Target& target, const std::vector<Member>& members) : target_(target), all_(members.size()) {
        for_each([&](std::uint32_t i) {
            all_[i] = {members[i]};
            reshape(all_[i], members[i].shape);
            all_[i].is_retired = all_[i].touches.empty() && target.height(members[i].shape.centre).distance > 0;
        });
        tally();
    }

    [[nodiscard]] std::vector<Member> members() const { return {all_.begin(), all_.end()}; }

    /// Refits all at once, each against the others as they were.
    void relax() {
        for_each([&](std::uint32_t i) {
            if (all_[i].is_settled) return;
            Ellipsoid shape = shapes_[i];
            const std::vector<Ellipsoid> neighbours = neighbours_of(shape, i, i);
            const float moved = refit(shape, setting_without(i, i, neighbours));
            reshape(all_[i], shape);
            all_[i].is_settled = moved < 0.3F;
        });
        tally();
    }

    /// Draws in those that stand out of the liquid. Returns whether there were any.
    bool trim() {
        std::atomic<bool> has_trimmed = false;
        for_each([&](std::uint32_t i) {
            if (all_[i].is_checked) return;
            Ellipsoid shape = shapes_[i];
            const std::vector<Ellipsoid> neighbours = neighbours_of(shape, i, i);
            Setting setting = setting_without(i, i, neighbours);
            // A disc may span a hole that the usual probes miss.
            setting.probe_density = 4;
            int round = 0;
            for (Bulge bulge; round < 12 && (bulge = bulge_of(shape, setting)).height > 1.1F; ++round) {
                if (round % 3 == 2) halve(shape, bulge.on_ball);
                refit(shape, setting, usual_reach, 8);
            }
            if (round > 0) {
                reshape(all_[i], shape);
                has_trimmed = true;
            }
            all_[i].is_retired = round == 12;
            all_[i].is_checked = true;
        });
        if (has_trimmed) tally();
        return has_trimmed;
    }

    /// Grows a new one under each sample that is still bare, the worst first. Returns whether there were any.
    bool give_birth() {
        std::vector<std::uint32_t> bare;
        for (std::uint32_t i = 0; i < claims_.size(); ++i) {
            if (claims_[i].distance > 1) bare.push_back(i);
        }
        std::ranges::stable_sort(bare, std::greater(), [&](std::uint32_t i) { return claims_[i].distance; });
        for (const std::uint32_t sample : bare) {
            // One that grows freely may wander off to a greater need.
            for (const int rounds : {5, 1, 0}) {
                if (claims_[sample].distance > 1) grow(ball_under(target_, sample), rounds);
            }
        }
        if (!bare.empty()) tally();
        return !bare.empty();
    }

    /// Of those that `may_go`, retires any whose samples its neighbours cover; and of those that also `may_merge`, any
    /// that one neighbour can be refitted to stand for.
    void retire(const Choice& may_go, const Choice& may_merge) {
        struct Will {
            bool is_spare = false;
            std::uint32_t heir = nobody;
            Ellipsoid heir_shape;
        };
        std::vector<Will> wills(all_.size());
        for_each([&](std::uint32_t i) {
            if (!may_go(all_[i])) return;
            Will& will = wills[i];
            std::map<std::uint32_t, int> needs;
            for (const auto& [sample, distance] : all_[i].touches) {
                const Claim& claim = claims_[sample];
                if (claim.owner == i && claim.heir_distance > spare_distance) ++needs[claim.heir];
            }
            will.is_spare = needs.empty();
            needs.erase(nobody);
            if (!needs.empty() && may_merge(all_[i])) {
                will.heir = std::ranges::max_element(needs, {}, [](const auto& need) { return need.second; })->first;
                will.heir_shape = shapes_[will.heir];
                will.is_spare = will.heir_shape.longest() > 0.7F * shapes_[i].longest() &&
                                takes_over(will.heir_shape, will.heir, i);
            }
        });
        // The youngest go first. Whoever is left a sample stays as it is until the next time.
        std::vector<bool> is_relied_on(all_.size());
        for (auto i = std::uint32_t(all_.size()); i-- > 0;) {
            const Will& will = wills[i];
            if (!will.is_spare || is_relied_on[i]) continue;
            if (will.heir != nobody && (is_relied_on[will.heir] || all_[will.heir].is_retired)) continue;
            std::vector<std::uint32_t> heirs;
            for (const auto& [sample, distance] : all_[i].touches) {
                if (claims_[sample].owner == i && claims_[sample].heir != nobody) heirs.push_back(claims_[sample].heir);
            }
            if (std::ranges::any_of(heirs, [&](std::uint32_t heir) { return all_[heir].is_retired; })) continue;
            if (will.heir == nobody && fills_hollow(i)) continue;
            all_[i].is_retired = true;
            if (will.heir != nobody) reshape(all_[will.heir], will.heir_shape);
            for (const std::uint32_t heir : heirs) {
                is_relied_on[heir] = true;
                all_[heir].is_settled = all_[heir].is_checked = false;
            }
        }
        tally();
    }

private:
    template <class Work>
    void for_each(const Work& work) const {
        tbb::parallel_for(std::uint32_t(0), std::uint32_t(all_.size()), work);
    }

    /// Keeps the half of its length that is away from a place on it.
    static void halve(Ellipsoid& shape, const Vec3f& on_ball) {
        const int axis = shape.radii.x == shape.longest() ? 0 : shape.radii.y == shape.longest() ? 1 : 2;
        shape.centre -= shape.axes[axis] * std::copysign(0.45F * shape.radii[axis], on_ball[axis]);
        shape.radii[axis] *= 0.55F;
    }

    void reshape(Candidate& one, const Ellipsoid& shape) const {
        one.shape = shape;
        one.is_checked = false;
        one.touches.clear();
        target_.places().near(shape, usual_reach, [&](std::uint32_t sample, const Ellipsoid::Foot& foot) {
            one.touches.emplace_back(sample, foot.distance);
        });
    }

    /// Drops the retired, and takes stock of the rest.
    void tally() {
        std::erase_if(all_, [](const Candidate& one) { return one.is_retired; });
        claims_.assign(target_.samples().size(), {});
        shapes_.clear();
        std::vector<Boundsf> boxes;
        for (std::uint32_t i = 0; i < all_.size(); ++i) {
            for (const auto& [sample, distance] : all_[i].touches) claims_[sample].offer(i, distance);
            shapes_.push_back(all_[i].shape);
            boxes.push_back(all_[i].shape.bounds());
        }
        tree_.build(boxes);
    }

    [[nodiscard]] std::vector<Ellipsoid> neighbours_of(const Ellipsoid& shape, std::uint32_t a, std::uint32_t b) const {
        std::vector<Ellipsoid> found;
        tree_.query(shape.bounds(), [&](std::uint32_t i) {
            if (i != a && i != b) found.push_back(shapes_[i]);
        });
        return found;
    }

    [[nodiscard]] Setting setting_without(std::uint32_t a, std::uint32_t b,
                                          std::span<const Ellipsoid> neighbours) const {
        return {target_, [this, a, b](std::uint32_t sample) { return claims_[sample].without(a, b); }, neighbours};
    }

    /// Refits it for `rounds`, and for up to six times as many while it still spreads fast. Adds it if it comes to
    /// cover a bare sample.
    void grow(Ellipsoid shape, int rounds) {
        const auto index = std::uint32_t(all_.size());
        for (int round = 0; round < 6 * rounds; ++round) {
            const std::vector<Ellipsoid> neighbours = neighbours_of(shape, index, index);
            const float reach =
                std::max({usual_reach, 0.4F * shape.longest(), 1.5F * std::sqrt(target_.sample_area())});
            const float before = length(shape.radii);
            const float moved = refit(shape, setting_without(index, index, neighbours), reach);
            if (moved < 0.25F || (round + 1 >= rounds && moved < 1.5F && length(shape.radii) < before + 0.3F)) break;
        }
        Candidate born;
        reshape(born, shape);
        const auto is_mended = [&](const auto& touch) {
            return touch.second <= 1 && claims_[touch.first].distance > 1;
        };
        if (std::ranges::none_of(born.touches, is_mended)) return;
        for (const auto& [sample, distance] : born.touches) {
            Claim& claim = claims_[sample];
            if (distance < claim.distance && claim.owner != nobody) all_[claim.owner].is_settled = false;
            claim.offer(index, distance);
        }
        all_.push_back(std::move(born));
    }

    /// Refits `shape`, which is that of `heir`, to the samples of both. Returns whether it covers them.
    bool takes_over(Ellipsoid& shape, std::uint32_t heir, std::uint32_t leaver) const {
        const std::vector<Ellipsoid> neighbours = neighbours_of(shape.grown(shapes_[leaver].longest()), heir, leaver);
        const Setting setting = setting_without(heir, leaver, neighbours);
        float last = float_infinity;
        for (int round = 0; round < 4; ++round) {
            refit(shape, setting, 2 * usual_reach);
            float worst = 0;
            for (const std::uint32_t one : {heir, leaver}) {
                for (const auto& [sample, distance] : all_[one].touches) {
                    const float other = setting.others(sample);
                    if (claims_[sample].owner == one && other > spare_distance)
                        worst = std::max(worst, std::min(other, shape.foot(target_.places()[sample]).distance));
                }
            }
            if (worst <= spare_distance) return bulge_of(shape, setting).height <= spare_distance;
            if (worst > 0.8F * std::exchange(last, worst)) break;
        }
        return false;
    }

    /// Whether without it there would be a hollow deep in the liquid.
    [[nodiscard]] bool fills_hollow(std::uint32_t index) const {
        constexpr float out = 0.6F;
        for (const Vec3f& u :
             {Vec3f{}, {out, 0, 0}, {-out, 0, 0}, {0, out, 0}, {0, -out, 0}, {0, 0, out}, {0, 0, -out}}) {
            const Vec3f place = shapes_[index].at(u);
            bool is_filled = false;
            tree_.query({place, place}, [&](std::uint32_t i) {
                is_filled = is_filled || (i != index && !all_[i].is_retired && shapes_[i].contains(place));
            });
            if (!is_filled && target_.height(place).distance < -1) return true;
        }
        return false;
    }

    const Target& target_;
    std::vector<Candidate> all_;
    /// As of the last tally: one for each sample, and the shapes with a tree over them.
    std::vector<Claim> claims_;
    std::vector<Ellipsoid> shapes_;
    BoxTree tree_;
};

}  // namespace

std::vector<Member> cover(const Target& target, const std::vector<Member>& members, std::size_t frame) {
    if (target.samples().empty()) return {};
    Cover fit(target, members);
    for (int round = 0; round < 3; ++round) fit.relax();
    fit.retire([](const Member&) { return true; }, [&](const Member& member) { return (member.id + frame) % 4 == 0; });
    fit.relax();
    fit.trim();
    // With nothing to start from, it takes longer to find what can be spared.
    for (int round = 0; round < (members.empty() ? 6 : 1) && fit.give_birth(); ++round) {
        fit.relax();
        fit.relax();
        fit.retire([](const Member& member) { return member.id == Member::unnamed; },
                   [&](const Member&) { return members.empty(); });
    }
    fit.trim();
    for (int round = 0; round < 3 && fit.give_birth() && fit.trim(); ++round) {
    }
    return fit.members();
}

}  // namespace welter::baking::fitting
