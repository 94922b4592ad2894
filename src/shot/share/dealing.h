#pragma once

#include <cstddef>
#include <vector>

#include "core/vec.h"

namespace welter {

/// Agents that must be simulated together.
struct Huddle {
    std::vector<std::size_t> agents;
    /// Their mean, in the world.
    Vec3d place;
    /// What they are expected to cost, in any unit. > 0.
    double weight = 0;
};

/// Joins huddles into at most `count` shares of about equal weight, each in its own part of the world. The heaviest
/// comes first.
[[nodiscard]] std::vector<Huddle> deal(std::vector<Huddle> huddles, std::size_t count);

}  // namespace welter
