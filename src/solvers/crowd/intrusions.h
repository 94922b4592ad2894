#pragma once

#include "solvers/crowd/crowd.h"
#include "solvers/rigid/assembly.h"

namespace welter {

/// Each agent that overlaps a collider or another agent as they lie, with its deepest overlap. Feet that a clip puts
/// down are no intrusion. A body that is wholly under ground, with none below it, is as deep as that ground is high.
[[nodiscard]] std::vector<Intrusion> find_intrusions(std::span<Assembly> assemblies, const Collider& collider);

}  // namespace welter
