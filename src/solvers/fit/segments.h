#pragma once

#include "solvers/fit/anatomy.h"

namespace welter::fit {

enum class Role {
    trunk,
    neck,
    head,
    /// A link of a tail, a tentacle or a snake.
    link,
    /// A thigh or an upper arm.
    upper_limb,
    /// What follows a knee, an elbow or a hock.
    lower_limb,
    /// A foot or a hand.
    extremity,
};

/// The parts that become one body.
struct Segment {
    Role role = Role::trunk;
    /// Earlier in the list; -1 for the first segment alone.
    int parent = -1;
    /// The first is above the others.
    std::vector<int> parts;
    /// The joint of its first part.
    int joint = 0;
    /// It runs from where it turns on its parent to `end`.
    Vec3d anchor;
    Vec3d end;
    /// An index into `Anatomy::limbs`, or -1.
    int limb = -1;

    [[nodiscard]] Vec3d direction() const { return normalized(end - anchor); }
};

/// Divides a figure into as few segments as fall convincingly. The first is the pelvis or the trunk.
[[nodiscard]] std::vector<Segment> segments_of(const Figure& figure, const Anatomy& anatomy);

/// The flesh of all its parts.
[[nodiscard]] std::vector<Sample> flesh_of(const Figure& figure, const Anatomy& anatomy, const Segment& segment);

}  // namespace welter::fit
