#pragma once

#include "shot/check/check.h"
#include "solvers/crowd/physique.h"

/// Each of these adds what it finds, under the name `subject`.
namespace welter {

/// Constraints and parts that cannot work as they are placed.
void check_constraints(const std::string& subject, const AgentSettings& agent, const Physique& physique,
                       Findings& findings);

/// Breaks and detachments that are keyed after the last frame.
void check_keys(const std::string& subject, std::span<const AgentSettings> agents, int last_frame, Findings& findings);

}  // namespace welter
