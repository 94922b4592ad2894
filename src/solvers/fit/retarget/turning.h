#pragma once

#include "solvers/fit/retarget/poses.h"

namespace welter::retarget {

/// The figure `to` with its joints turned as those that they follow are, and its top joint on the origin. The bones of
/// its limbs point exactly as the source's do, whatever the two stances.
[[nodiscard]] Poses turned_like(const Poses& source, const Build& to, const JointMap& map);

/// The axis about which a limb's second bone folds on its first by a right-handed turn, in the stance.
[[nodiscard]] Vec3d folding_axis(const Build& build, const Limb& limb);

}  // namespace welter::retarget
