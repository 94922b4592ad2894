#include "solvers/soft/firmness.h"

#include "solvers/soft/group.h"

namespace welter::soft {
namespace {

/// Forgiven depths shrink by this much of themselves in a second.
constexpr double easing_rate = 14;
constexpr double greatest_firmness = 64;

/// How nearly its contacts must be met. What a solid has left inside is taken out of the artist's points.
double near_enough(const Player& player) {
    const double spacing = player.body.hull.spacing;
    return player.surface.is_solid ? 0.15 * spacing
                                   : std::clamp(player.body.thickness / 2, 0.005 * spacing, 0.03 * spacing);
}

}  // namespace

bool is_unsettled(Player& player, int round) {
    const double near = near_enough(player);
    bool result = false;
    for (Player::Partner& partner : player.partners) {
        if (partner.prongs && !player.surface.is_solid) continue;
        for (Contact& contact : partner.contacts) {
            const double stiffness = stiffness_between(player, partner) * contact.firmness,
                         depth = contact.kept_gap() - contact.distance;
            if (depth > near && (round >= 2 || player.surface.is_solid))
                contact.firmness = std::min(3 * contact.firmness, greatest_firmness);
            result |= depth > near || std::min(-depth, contact.force / stiffness) > near;
        }
    }
    return result;
}

void carry_contacts_on(Player& player, const Step& step) {
    for (Player::Partner& partner : player.partners) {
        const Search search = player.search(partner);
        const double give =
            std::sqrt(player.surface.friction * partner.surface->friction) / stiffness_between(player, partner);
        for (Contact& contact : partner.contacts) {
            const Vec3d slip = slip_of(contact, search.own, search.other);
            contact.slip = normalized(slip) * std::min(length(slip), give * contact.force);
            contact.allowance /= 1 + easing_rate * step.fade * step.seconds;
            // Under a steady load it must not soften to where it would be firmed up again.
            if (!player.surface.is_solid || contact.kept_gap() - contact.distance < near_enough(player) / 4)
                contact.firmness = std::max(1.0, 0.9 * contact.firmness);
        }
    }
}

}  // namespace welter::soft
