#pragma once

#include "geometry/collider_print.h"
#include "solvers/surroundings/surroundings.h"

namespace welter {

/// A fingerprint of a layer's surroundings over some steps, place by place, as `ColliderPrint` is of its colliders.
class SurroundingsPrint {
public:
    enum Aspect : std::uint8_t { time_scale, liquids, forces, aspect_count };

    /// Of no surroundings.
    SurroundingsPrint() = default;
    /// Works on the threads of the current oneTBB arena. The time scale of `paced` counts as well as that of `steps`.
    SurroundingsPrint(const SurroundingSettings& settings, std::span<const Moment> steps,
                      std::span<const Moment> paced = {});
    /// From what `save` wrote, which is all that is left.
    explicit SurroundingsPrint(ByteReader& in);

    /// Writes nothing if nothing acts in its steps.
    void save(ByteWriter& out) const;
    /// Boxes in the world. In one that meets none of them, that aspect of both is the same to the bit.
    [[nodiscard]] std::vector<Boundsf> differences(const SurroundingsPrint& other, Aspect aspect) const;
    /// Stands for all that acts within a box; zero for nothing.
    [[nodiscard]] Hash within(const Boundsd& box) const;

private:
    using Cells = std::vector<ColliderPrint::Cell>;
    /// Each in order of their sums.
    std::array<Cells, aspect_count> cells_;
};

}  // namespace welter
