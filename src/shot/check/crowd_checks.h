#pragma once

#include "shot/check/check.h"
#include "solvers/crowd/settings.h"

/// Each of these adds what it finds, under the name `subject`.
namespace welter {

enum class SizeOf { figure, prop, set };

/// Whether something is so large or small for its kind that its unit is likely wrong.
void check_size(const std::string& subject, const Boundsd& bounds, SizeOf kind, std::string_view remedy,
                Findings& findings);

/// The sizes and masses of an agent's assets.
void check_agent(const std::string& subject, const AgentSettings& agent, Findings& findings);

/// Those of each kind of agent, and where all start among each other and the colliders. Some of those may be left out,
/// as they have yet to be simulated.
void check_crowd(const std::string& subject, const CrowdSettings& crowd, bool has_all_colliders, Findings& findings);

/// Around the shapes of an agent and its parts at rest, in its own space and at its scale.
[[nodiscard]] Boundsd bounds_at_rest(const AgentSettings& agent);

[[nodiscard]] double longest_side(const Boundsd& bounds);

/// The path of something that is called `name` in a part.
[[nodiscard]] std::string path_of(const AgentSettings& agent, std::size_t part, const std::string& name);

/// The names of the bodies of an agent and then the paths of its parts', in the order of its `Physique`.
[[nodiscard]] std::vector<std::string> body_paths(const AgentSettings& agent);

}  // namespace welter
