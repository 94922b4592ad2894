#pragma once

#include "solvers/soft/surface.h"

namespace welter::soft {

/// A probe that is near a surface, and the plane that keeps it out. It lasts from step to step, and has no padding.
struct Contact {
    std::uint32_t point = 0;
    std::uint32_t triangle = 0;
    Vec3d weights;
    Vec3d normal;
    /// Along the normal, when it was last found. Below 0 if the probe is through.
    double distance = 0;
    double gap = 0;
    /// How far within the gap it was when it was first found, which is forgiven and then fades.
    double allowance = 0;
    /// Newtons, which for a sheet are the multiplier of an augmented Lagrangian; and a factor on the stiffness of its
    /// penalty.
    double force = 0;
    double firmness = 1;
    /// The stretch that friction holds.
    Vec3d slip;

    [[nodiscard]] double kept_gap() const { return gap - allowance; }
};

/// Looks for the contacts of one body's probes with one surface, which may be its own.
struct Search {
    const Hull& hull;
    const Surface& own;
    const Surface& other;
    /// For each point of the hull, whether it is pinned.
    const std::vector<bool>& pins;
    double gap = 0;
    /// How far beyond the gap a contact is sure to be found.
    double slack = 0;
    /// Whether a probe may be in a corner of the other surface, and so need two contacts.
    bool finds_corners = false;

    /// On the first frame, however deep they are. `other_faces_out` makes all that is behind a crossed sheet count as
    /// through it.
    [[nodiscard]] std::vector<Contact> at_first(bool other_faces_out) const;
    /// Those of the step, in order of point. With `is_solved`, `old` were found earlier in this step, and the ends of
    /// both surfaces have been solved for since; otherwise they are from the last step, and the ends are a guess.
    [[nodiscard]] std::vector<Contact> again(std::span<const Contact> old, bool is_solved) const;
    /// How far a point must move at `share` of the step to be clear, given the contact of a probe beside it, if any.
    [[nodiscard]] Vec3d way_out(const Vec3d& place, double share, const Contact* beside) const;
};

}  // namespace welter::soft
