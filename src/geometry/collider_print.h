#pragma once

#include "core/bytes.h"
#include "geometry/collider.h"

namespace welter {

/// A fingerprint of some colliders over a run of steps, place by place. Two prints tell where the colliders differ
/// without either being read again.
class ColliderPrint {
public:
    /// `step_times` are the seconds at which each step starts, and then that at which the last ends: as
    /// `Collider::set_step` is given them, with `substeps`. Works on the threads of the current oneTBB arena.
    ColliderPrint(std::span<const ColliderSource> sources, std::span<const double> step_times, int substeps);
    /// From `bytes`. Throws InputError if they are cut short.
    explicit ColliderPrint(std::span<const std::byte> bytes);

    /// The same for equal colliders. For those that stay still it does not depend on the times.
    [[nodiscard]] Bytes bytes() const;
    /// Boxes in the world. Given a box that meets none of them, in any of the steps, a `Collider` of either set of
    /// sources gathers and traces the same triangles to the bit. Both prints must be of the same steps.
    [[nodiscard]] std::vector<Boundsf> differences(const ColliderPrint& other) const;
};

}  // namespace welter
