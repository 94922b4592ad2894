#include "solvers/soft/group.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace welter::soft {
namespace {

/// A vector that is linear in a few of the group's nodes.
struct Link {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    Vec3d constant;
};

struct Touch {
    /// From the surface to the probe.
    Link link;
    Contact* contact = nullptr;
    double gap = 0;
    double stiffness = 0;
    double most_force = 0;
    /// Friction's stiffness and its limit in newtons, and what turns the link into its stretch.
    double grab = 0;
    double limit = 0;
    Vec3d slip_offset;
    /// Newtons at the gap.
    double multiplier = 0;

    [[nodiscard]] double force(const Vec3d& apart) const {
        return std::max(0.0, multiplier + stiffness * (gap - dot(contact->normal, apart)));
    }
    [[nodiscard]] Vec3d slip(const Vec3d& apart) const {
        return apart - contact->normal * dot(contact->normal, apart) + slip_offset;
    }
};

struct Tether {
    Link link;
    double stiffness = 0;
};

class Group : public Objective {
public:
    explicit Group(std::span<Player* const> players) : players_(players), energies_(players.size()) {
        for (const Player* player : players) {
            starts_.push_back(std::uint32_t(nodes.size()));
            nodes.insert(nodes.end(), player->next.begin(), player->next.end());
            const double slack = player->body.tolerance * player->usual_acceleration() * squared(player->lead);
            enough += slack * slack * std::accumulate(player->stiffnesses.begin(), player->stiffnesses.end(), 0.0);
        }
        for (Player* player : players) {
            for (Player::Partner& partner : player->partners) add_touches(*player, partner);
            add_tethers(*player);
        }
    }

    double evaluate(const Vectors& at, Vectors& gradient) override {
        for_each_player([&](std::size_t i, const Player& player) {
            const std::span<const Vec3d> own = part(at, i);
            const std::span<Vec3d> slope = part(gradient, i);
            double twice = 0;
            for (std::size_t node = 0; node < own.size(); ++node) {
                const Vec3d offset = own[node] - player.anchors[node];
                slope[node] = offset * player.stiffnesses[node];
                twice += dot(slope[node], offset);
            }
            Vec3d pull;
            double drag = 0;
            for (std::size_t node = 0; node < player.drags.size(); drag += player.drags[node++])
                pull += (own[node] - player.undragged[node]) * player.drags[node];
            for (std::size_t node = 0; node < player.drags.size() && drag > 0; ++node)
                slope[node] -= pull * (player.drags[node] / drag);
            if (drag > 0) twice -= length_squared(pull) / drag;
            energies_[i] = twice / 2 + player.body.material->energy(own, slope);
        });
        double total = std::accumulate(energies_.begin(), energies_.end(), 0.0);
        for (const Touch& touch : touches_) {
            const Vec3d apart = value(touch.link, at);
            const double force = touch.force(apart);
            if (force == 0 && touch.limit == 0) continue;
            const Vec3d slip = touch.slip(apart);
            const double stretch = length(slip), hold = std::min(touch.grab * stretch, touch.limit);
            total += force * force / (2 * touch.stiffness) + hold * (stretch - hold / (2 * touch.grab));
            push(touch.link, (hold > 0 ? slip * (hold / stretch) : Vec3d{}) - touch.contact->normal * force, gradient);
        }
        for (const Tether& tether : tethers_) {
            const Vec3d stretch = value(tether.link, at);
            total += tether.stiffness * length_squared(stretch) / 2;
            push(tether.link, stretch * tether.stiffness, gradient);
        }
        return total;
    }

    void precondition(Vectors& values) override {
        for_each_player([&](std::size_t i, const Player& player) { player.body.material->solve(part(values, i)); });
    }

    bool renew(const Vectors& at, int iteration) override {
        if (follows_pose() ? iteration % 5 != 0 : iteration > 0) return false;
        std::vector<Mat3d> extra(at.size(), Mat3d{} * 0.0);
        const auto add = [&](const Link& link, const Mat3d& block) {
            for (std::uint32_t i = link.first; i < link.last; ++i)
                extra[terms_[i].first] = extra[terms_[i].first] + block * std::abs(terms_[i].second);
        };
        for (const Touch& touch : touches_) {
            const Vec3d apart = value(touch.link, at), &normal = touch.contact->normal;
            if (touch.force(apart) == 0 && touch.contact->force == 0) continue;
            const double sideways = std::min(touch.grab, touch.limit / std::max(length(touch.slip(apart)), 1e-30));
            add(touch.link, outer(normal, normal) * (touch.stiffness - sideways) + Mat3d{} * sideways);
        }
        for (const Tether& tether : tethers_) add(tether.link, Mat3d{} * tether.stiffness);
        for_each_player([&](std::size_t i, Player& player) {
            const std::span<Mat3d> own = std::span(extra).subspan(starts_[i], player.next.size());
            double added = 0;
            for (std::size_t node = 0; node < own.size(); ++node) {
                added += own[node].x.x + own[node].y.y + own[node].z.z;
                own[node] = own[node] + Mat3d{} * player.stiffnesses[node];
            }
            const std::optional<double> last = player.factored_with;
            if (!follows_pose() && last && std::abs(added - *last) <= 0.5 * std::max(added, *last)) return;
            player.factored_with = added;
            player.body.material->factor(part(at, i), own);
        });
        return true;
    }

    [[nodiscard]] bool follows_pose() const { return players_[0]->body.material->follows_pose(); }

    void hand_back() {
        for (const Touch& touch : touches_)
            touch.contact->force = std::min(touch.force(value(touch.link, nodes)), touch.most_force);
        for (std::size_t i = 0; i < players_.size(); ++i) std::ranges::copy(part(nodes, i), players_[i]->next.begin());
    }

    Vectors nodes;
    double enough = 0;

private:
    template <class Work>
    void for_each_player(const Work& work) {
        if (players_.size() == 1) return work(0, *players_[0]);
        tbb::parallel_for(std::size_t(0), players_.size(), [&](std::size_t i) { work(i, *players_[i]); });
    }
    [[nodiscard]] std::span<const Vec3d> part(const Vectors& all, std::size_t i) const {
        return std::span(all).subspan(starts_[i], players_[i]->next.size());
    }
    [[nodiscard]] std::span<Vec3d> part(Vectors& all, std::size_t i) const {
        return std::span(all).subspan(starts_[i], players_[i]->next.size());
    }

    [[nodiscard]] Vec3d value(const Link& link, const Vectors& at) const {
        Vec3d sum = link.constant;
        for (std::uint32_t i = link.first; i < link.last; ++i) sum += at[terms_[i].first] * terms_[i].second;
        return sum;
    }
    void push(const Link& link, const Vec3d& force, Vectors& gradient) const {
        for (std::uint32_t i = link.first; i < link.last; ++i) gradient[terms_[i].first] += force * terms_[i].second;
    }

    void add_terms(const Player& player, std::uint32_t point, double factor) {
        const std::uint32_t start = starts_[std::ranges::find(players_, &player) - players_.begin()];
        const Stencil& stencil = player.body.hull.points[point];
        for (int k = 0; k < 4; ++k) {
            if (factor * stencil.weights[k] != 0)
                terms_.emplace_back(start + stencil.nodes[k], factor * stencil.weights[k]);
        }
    }
    /// Of the terms from `first` on, and such that it is `now`.
    [[nodiscard]] Link link_from(std::size_t first, const Vec3d& now) const {
        Link link{std::uint32_t(first), std::uint32_t(terms_.size())};
        link.constant = now - value(link, nodes);
        return link;
    }

    void add_touches(const Player& player, Player::Partner& partner) {
        if (partner.player != nullptr && std::ranges::count(players_, partner.player) == 0) return;
        const Search search = player.search(partner);
        const Surface &own = search.own, &other = search.other;
        const Player* const owner_of_faces = partner.prongs ? &player : partner.player;
        const double stiffness = stiffness_between(player, partner),
                     friction = std::sqrt(own.friction * other.friction);
        for (Contact& contact : partner.contacts) {
            const std::size_t first = terms_.size();
            if (!partner.prongs) add_terms(player, contact.point, 1);
            for (int k = 0; k < 3 && owner_of_faces != nullptr; ++k)
                add_terms(*owner_of_faces, other.triangles[contact.triangle][k], -contact.weights[k]);
            const Vec3d apart = own.end[contact.point] - other.point(contact.triangle, contact.weights, 1);
            // Friction would keep what is deep inside from working its way out.
            const bool is_stuck_in = contact.distance < contact.kept_gap() - 0.3 * player.body.hull.spacing;
            Touch& touch = touches_.emplace_back(link_from(first, apart), &contact, contact.kept_gap(),
                                                 stiffness * contact.firmness,
                                                 greatest_force(player, stiffness * contact.firmness), stiffness,
                                                 is_stuck_in ? 0 : friction * contact.force);
            // Solids take one solve in most steps, and a multiplier that lags by a step would keep them ringing.
            // Prongs go without too, so that they yield where something is pinched.
            touch.multiplier = player.surface.is_solid || partner.prongs ? 0 : contact.force;
            touch.slip_offset = slip_of(contact, own, other) - touch.slip(apart);
        }
    }

    void add_tethers(const Player& player) {
        for (const auto& [point, grip] : player.grips) {
            if (grip.is_holding == 0) continue;
            const std::size_t first = terms_.size();
            add_terms(player, point, 1);
            tethers_.push_back(
                {link_from(first, player.surface.end[point] - grip.anchor(*player.partner(grip.surface)->surface, 1)),
                 player.body.hull.points[point].of(player.stickiness)});
        }
    }

    std::span<Player* const> players_;
    std::vector<std::uint32_t> starts_;
    std::vector<double> energies_;
    /// A node and its weight.
    std::vector<std::pair<std::uint32_t, double>> terms_;
    std::vector<Touch> touches_;
    std::vector<Tether> tethers_;
};

}  // namespace

double stiffness_between(const Player& player, const Player::Partner& partner) {
    // Two bodies each have probes on the other.
    return partner.player == nullptr ? player.contact_stiffness
                                     : std::min(player.contact_stiffness, partner.player->contact_stiffness) / 2;
}

Vec3d slip_of(const Contact& contact, const Surface& own, const Surface& other) {
    const Vec3d moved =
        contact.slip + (own.end[contact.point] - own.start[contact.point]) -
        (other.point(contact.triangle, contact.weights, 1) - other.point(contact.triangle, contact.weights, 0));
    return moved - contact.normal * dot(contact.normal, moved);
}

Descent solve_group(std::span<Player* const> players) {
    Group group(players);
    const Descent descent = minimize(group, group.nodes, group.enough, group.follows_pose() ? 100 : 200);
    group.hand_back();
    return descent;
}

}  // namespace welter::soft
