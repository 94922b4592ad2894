#include "solvers/soft/pose.h"

#include "solvers/soft/player.h"

namespace welter::soft {

Pose pose_of(const Player& player, const Step& step, double share) {
    const Hull& hull = player.body.hull;
    Pose pose{share == 1 ? step.end : step.start + share * (step.end - step.start), player.nodes[0]};
    for (std::size_t i = 0; i < pose.nodes.size() && share < 1; ++i)
        pose.nodes[i] = lerp(player.nodes[1][i], pose.nodes[i], share);
    // Probes are fewer than the artist's points, and a solve leaves them a little inside. This takes out what is left.
    for (std::uint32_t i = 0; i < hull.proxies.size(); ++i) {
        Vec3d place = player.surface.point(i, share);
        for (int pass = 0; pass < 3; ++pass) {
            const Vec3d before = place;
            for (const Player::Partner& partner : player.partners) {
                if (player.pinned_points[i] || partner.player == &player || partner.prongs || partner.contacts.empty())
                    continue;
                const auto beside = std::ranges::equal_range(partner.contacts, hull.proxies[i], {}, &Contact::point);
                place += player.search(partner).way_out(place, share, beside.empty() ? nullptr : beside.data());
            }
            if (place == before) break;
        }
        pose.points.push_back(player.started_inside ? lerp(player.surface.point(i, share), place, step.fade) : place);
        pose.velocities.push_back((player.surface.end[i] - player.surface.start[i]) / step.seconds * step.time_scale);
    }
    for (const auto& [point, grip] : player.grips) {
        if (grip.is_holding == 0) continue;
        const Surface& on = *player.partner(grip.surface)->surface;
        pose.holds.push_back({point, grip.anchor(on, share), normalized(on.area(grip.triangle, share))});
    }
    return pose;
}

}  // namespace welter::soft
