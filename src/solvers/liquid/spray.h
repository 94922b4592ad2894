#pragma once

#include "solvers/liquid/scenery.h"

namespace welter::liquid {

struct Grid;
struct Step;

/// A drop of spray. It takes nothing from the liquid, and gives nothing back.
struct Drop {
    BlockKey key = 0;
    std::uint64_t id = 0;
    Vec3f place;
    /// Cells a second.
    Vec3f velocity;
    /// Simulated seconds.
    float age = 0;
    /// As shares of the settings'.
    float life = 1;
    float size = 1;
    /// The seconds of the current step for which it has yet to move.
    float unflown = 0;
};

/// Lets drops fly for a step, and takes away those that land, fall back into the liquid, leave or outlive `life`.
void fly(std::vector<Drop>& drops, const Grid& grid, const Scenery& scenery, const Step& step, float life);

}  // namespace welter::liquid
