#pragma once

#include "solvers/fit/parts.h"

namespace welter::fit {

/// Parts, each the child of the one before.
using Path = std::vector<int>;

/// An arm, a leg or a wing.
struct Limb {
    /// From the shoulder or hip outwards. Clavicles go with the trunk.
    Path path;
    /// To its tip.
    double length = 0;
    /// From its twin's shoulder or hip to its own.
    Vec3d across;
    /// Whether the figure stands on it.
    bool is_leg = false;
    /// Whether it is nearer to the head end of the trunk than to the other.
    bool is_front = false;
};

/// What kind of creature a figure is. Parts that are in none of the lists are too slight to matter: fingers, ears.
struct Anatomy {
    std::vector<Part> parts;
    /// The length that others are judged against: about a person's height, or a horse's length.
    double size = 0;
    /// The first part, and those between it and the limbs.
    std::vector<int> trunk;
    /// Twins lie side by side in the list.
    std::vector<Limb> limbs;
    /// From the trunk to the head, which is the last; or empty.
    Path neck;
    /// Tails, tentacles, and the whole of a figure that has no limbs.
    std::vector<Path> chains;
    /// The ends of the trunk: between the hips, and between the shoulders.
    Vec3d rear;
    Vec3d front;
    /// Whether it is a prop: meshes that nothing bends or moves against each other. It then has no limbs or chains.
    bool is_rigid = false;
    /// Whether the trunk stands on end.
    bool is_upright = false;
    /// Level and unit. +Z where nothing shows which way it faces.
    Vec3d forward{0, 0, 1};

    [[nodiscard]] Vec3d left() const { return cross(Vec3d{0, 1, 0}, forward); }
    /// Upright, with two legs, two arms and a head.
    [[nodiscard]] bool is_humanoid() const { return is_upright && limbs.size() == 4 && !neck.empty(); }
    /// How tall a humanoid is with its back and legs straight.
    [[nodiscard]] double stature() const;
};

/// The figure must have some flesh, and Y must be up.
[[nodiscard]] Anatomy anatomy_of(const Figure& figure);

}  // namespace welter::fit
