// How a joint's point and its angles act on each other. Highway includes this once for each target.
#if defined(WELTER_COUPLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELTER_COUPLING_INL_H
#undef WELTER_COUPLING_INL_H
#else
#define WELTER_COUPLING_INL_H
#endif

#include "solvers/rigid/lanes_inl.h"

HWY_BEFORE_NAMESPACE();
namespace welter::packs::HWY_NAMESPACE {

/// Impulses are given to the child and taken from the parent. Speeds are the child's less the parent's.
struct Coupling {
    /// Inverse inertias.
    Sym parent, child;
    Vec parent_arm, child_arm;
    Sym point_mass;

    [[nodiscard]] HWY_INLINE Vec turning_from(const Vec& push) const {
        return child * cross(child_arm, push) + parent * cross(parent_arm, push);
    }
    [[nodiscard]] HWY_INLINE Vec parting_from(const Vec& turn) const {
        return cross(child * turn, child_arm) + cross(parent * turn, parent_arm);
    }

    /// How the bodies give to an angular impulse while the point is held.
    [[nodiscard]] HWY_INLINE Sym response_while_held() const {
        const Sym free = parent + child;
        const auto column = [&](const Vec& turn)
                                HWY_ATTR { return free * turn - turning_from(point_mass * parting_from(turn)); };
        const Vec x = column({all(1), zero(), zero()}), y = column({zero(), all(1), zero()}),
                  z = column({zero(), zero(), all(1)});
        // It is a small difference of large terms, which rounding must not leave below zero.
        return plus_diagonal({x.x, y.y, z.z, x.y, x.z, y.z}, trace(free) * all(1e-5F));
    }

    /// The impulses that take away both speeds at once. `turn_mass` inverts that response on the axes that are held.
    [[nodiscard]] HWY_INLINE Velocity stopping(const Vec& parting, const Vec& turning, const Sym& turn_mass) const {
        const Vec push = -(point_mass * parting), turn = -(turn_mass * (turning + turning_from(push)));
        return {push - point_mass * parting_from(turn), turn};
    }
};

/// The inverse of `response` within the plane of two unit axes at right angles, and 0 across that.
HWY_INLINE Sym inverse_in_plane(const Sym& response, const Vec& y, const Vec& z) {
    const Real yy = dot(y, response * y), yz = dot(y, response * z), zz = dot(z, response * z);
    return (outer(y, y) * zz + outer(y, z) * (yz * all(-2)) + outer(z, z) * yy) * reciprocal(yy * zz - yz * yz);
}

}  // namespace welter::packs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
