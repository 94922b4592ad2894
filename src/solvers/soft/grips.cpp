#include "solvers/soft/grips.h"

namespace welter::soft {
namespace {

Event grip_event(const Player& player, std::uint32_t point, double time, const char* kind, const char* cause,
                 double force) {
    const Hull& hull = player.body.hull;
    const auto number = std::ranges::lower_bound(hull.stickers, point) - hull.stickers.begin();
    return {time,
            kind,
            player.body.name,
            cause,
            player.surface.end[point],
            force,
            hull.sticker_noun + "_" + std::to_string(hull.sticker_noun == "point" ? point : number)};
}

double stickiness_at(const Player& player, std::uint32_t point) {
    return player.body.hull.points[point].of(player.stickiness);
}

/// The stretch at which a grip of that stiffness breaks.
double breaking_stretch(const GripRules& rules, double stiffness) {
    return std::min(rules.release_distance, std::sqrt(2 * rules.release_energy / stiffness));
}

}  // namespace

void drop_lost_grips(Player& player, const Step& step, std::vector<Event>& events) {
    for (auto& [point, grip] : player.grips) {
        const Player::Partner* const on = player.partner(grip.surface);
        if (grip.is_holding == 0 ||
            (on != nullptr && (on->surface->floor || grip.triangle < on->surface->triangles.size())))
            continue;
        grip = {};
        grip.free_time = step.start;
        events.push_back(grip_event(player, point, step.end, "release", "collider", 0));
    }
}

void update_grips(Player& player, const Step& step, std::vector<Event>& events) {
    const GripRules& rules = player.body.grip;
    const bool is_over = step.frame >= rules.release_frame - 1e-9;
    for (auto& [point, grip] : player.grips) {
        if (grip.is_holding == 0) continue;
        const double stiffness = stickiness_at(player, point);
        const double stretch =
            length(player.surface.end[point] - grip.anchor(*player.partner(grip.surface)->surface, 1));
        const char* const cause = is_over || stiffness <= 0                       ? "frame"
                                  : stretch >= rules.release_distance             ? "distance"
                                  : stretch >= breaking_stretch(rules, stiffness) ? "energy"
                                                                                  : nullptr;
        if (cause == nullptr) continue;
        grip = {};
        grip.free_time = step.end + rules.reattach_delay;
        events.push_back(grip_event(player, point, step.end, "release", cause, stiffness * stretch));
    }
    std::erase_if(player.grips, [&](const auto& entry) {
        return entry.second.is_holding == 0 && entry.second.free_time <= step.end;
    });
    for (const Player::Partner& partner : player.partners) {
        if (is_over || partner.obstacle == nullptr || partner.prongs || !partner.obstacle->keeps_triangles()) continue;
        for (const Contact& contact : partner.contacts) {
            const double stiffness = stickiness_at(player, contact.point), gap = contact.kept_gap();
            if (stiffness <= 0 || player.grips.contains(contact.point) ||
                !std::ranges::binary_search(player.body.hull.stickers, contact.point))
                continue;
            if (contact.distance > gap + std::min(rules.attach_distance, breaking_stretch(rules, stiffness) / 2))
                continue;
            const double height =
                contact.gap * dot(contact.normal, normalized(partner.surface->area(contact.triangle, 1)));
            // One that is still being eased out of the collider would snap at once.
            if (contact.gap - gap > breaking_stretch(rules, stiffness) / 2) continue;
            player.grips[contact.point] = {partner.surface->key, contact.triangle, 1, contact.weights, height};
            events.push_back(grip_event(player, contact.point, step.end, "grip", "contact", 0));
        }
    }
}

}  // namespace welter::soft
