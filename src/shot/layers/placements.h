#pragma once

#include "shot/layers/graph.h"

namespace welter {

/// The most agents in one layer.
inline constexpr std::size_t most_agents = 1'000'000;

/// One table of agent keys for each row of a CSV file or each point of a source at `frame`, with the agent's name as
/// its key. `position` stands in for coordinates that a row leaves empty. Throws InputError if two have one name.
[[nodiscard]] std::vector<Value> read_placements(const Value& value, const Vec3d& position, int frame,
                                                 LayerGraph& graph);

/// The table `attributes` of an agent that stands for an object with these.
[[nodiscard]] Value attributes_table(std::span<const Attribute> attributes, const Label& label);

}  // namespace welter
