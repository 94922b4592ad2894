#pragma once

#include "solvers/soft/minimize.h"
#include "solvers/soft/player.h"

namespace welter::soft {

/// N/m, before a contact's own firmness.
[[nodiscard]] double stiffness_between(const Player& player, const Player::Partner& partner);
/// The most newtons that a contact may store up, so that what is crushed between two colliders stays calm.
[[nodiscard]] inline double greatest_force(const Player& player, double stiffness) {
    return stiffness * player.body.hull.spacing / 4;
}
/// What friction would hold if the surfaces ended the step where they now are.
[[nodiscard]] Vec3d slip_of(const Contact& contact, const Surface& own, const Surface& other);

/// Solves a step for bodies that touch, with their contacts as they are, and then updates the forces of those.
Descent solve_group(std::span<Player* const> players);

}  // namespace welter::soft
