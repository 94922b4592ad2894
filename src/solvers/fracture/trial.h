#pragma once

#include "solvers/fracture/cracks.h"
#include "solvers/fracture/world.h"

namespace welter::fracture {

/// The loads on one loose piece, and what they do to it.
struct World::Trial {
    std::uint32_t piece = 0;
    /// Along its axes at rest.
    std::vector<Push> pushes;
    /// Newtons: the sum of their sizes, and the part of that which lasts.
    double load = 0;
    double steady = 0;
    /// The greatest ratio of stress to strength.
    double worst = 0;
    Tally tally;
    std::vector<Crack> cracks;
};

/// In order.
inline Indices touched_grains(std::span<const Meeting> props, std::span<const Push> pushes) {
    Indices grains;
    std::ranges::transform(props, std::back_inserter(grains), &Meeting::grain);
    for (const Push& push : pushes) grains.push_back(std::uint32_t(push.grain));
    std::ranges::sort(grains);
    return grains;
}

}  // namespace welter::fracture
