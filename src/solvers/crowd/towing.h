#pragma once

#include "solvers/crowd/part.h"

namespace welter {

/// Starts the simulated parts of an agent off behind those that walk, which have started: on the ground, with their
/// joints closed, at the team's speed and with their wheels turning. `reach` grows by where it looked for ground.
void start_towing(Assembly& assembly, const Physique& physique, const AgentSettings& agent, std::span<const Part> parts,
                  const Collider& collider, double duration, Boundsd& reach);

}  // namespace welter
