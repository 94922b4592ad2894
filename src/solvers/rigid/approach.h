#pragma once

#include "solvers/rigid/placed_shape.h"

namespace welter {

/// How far along `travel` to move a convex shape before judging its contact with another.
///
/// A contact is a plane that is not to be crossed in this step. Seen from where the two are now, a near miss would
/// cross it like a hit. So this goes on to where they touch, or pass closest, and the plane found there parts them all
/// the way. `now` is their gap as they are, and `gap_after(shift)` gives it elsewhere; both have a normal and a
/// separation.
template <class Gap, class GapAfter>
[[nodiscard]] Vec3f judging_shift(const Vec3f& travel, const Gap& now, const GapAfter& gap_after) {
    constexpr float as_good_as_touching = 0.003F;
    // The solver looks one substep past the end of the step.
    constexpr float horizon = 1.125F;
    float known = 0, too_far = horizon, gap = now.separation, closing = -dot(travel, now.normal);
    for (int i = 0; i < 12 && gap > as_good_as_touching && closing * (horizon - known) > gap; ++i) {
        const float touch = known + (gap - as_good_as_touching / 2) / closing;
        const float tried = touch < too_far ? touch : (known + too_far) / 2;
        const auto there = gap_after(travel * tried);
        if (const float parting = dot(travel, there.normal); parting > 1e-4F) {
            // They have passed. If this plane parts them at the start too, it is a miss.
            if (there.separation > parting * tried + as_good_as_touching) return travel * tried;
            too_far = tried;
            continue;
        }
        known = tried;
        gap = there.separation;
        closing = -dot(travel, there.normal);
    }
    return travel * known;
}

/// A point found with the first shape moved by `shift`, as it is with that shape back in its place.
[[nodiscard]] inline ContactPoint moved_back(const ContactPoint& point, const Vec3f& shift) {
    return {point.normal, point.separation - dot(shift, point.normal), point.on_first - shift, point.on_second};
}

}  // namespace welter
