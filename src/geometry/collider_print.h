#pragma once

#include "core/bytes.h"
#include "geometry/collider.h"

namespace welter {

/// A fingerprint of some colliders over a run of steps, place by place. Two prints tell where the colliders differ
/// without either being read again.
class ColliderPrint {
public:
    /// `step_times` are the seconds at which each step starts, and then that at which the last ends: as
    /// `Collider::set_step` is given them, with `substeps`. There is at least one step. Works on the threads of the
    /// current oneTBB arena.
    ColliderPrint(std::span<const ColliderSource> sources, std::span<const double> step_times, int substeps);
    /// From `bytes`. Throws InputError if they are cut short.
    explicit ColliderPrint(std::span<const std::byte> bytes);

    /// The same for equal colliders. For those that stay still it does not depend on the times.
    [[nodiscard]] Bytes bytes() const;
    /// Boxes in the world. Given a box that meets none of them, in any of the steps, a `Collider` of either set of
    /// sources gathers and traces the same triangles to the bit. If the prints are of different steps, that holds for
    /// the steps that both have, and all that moves in either counts as different.
    /// There are at most 256, and one more for each endless floor that differs, which is infinite but for its top.
    [[nodiscard]] std::vector<Boundsf> differences(const ColliderPrint& other) const;

    /// Whether the sources have one print for all steps. Reads no geometry.
    [[nodiscard]] static bool is_still(std::span<const ColliderSource> sources);

    /// Stands for the triangles that start in one cell of a grid that is fixed in the world, or for a floor.
    struct Cell {
        std::uint64_t sum = 0;
        /// Around all that they sweep.
        Boundsf bounds;
    };

private:
    /// In order of their sums.
    std::vector<Cell> cells_;
};

}  // namespace welter
