#pragma once

#include "shot/reuse/production.h"

/// What a run and its workers tell each other, as chunks that no take names.
namespace welter {

/// Stands for all that bears on how a production's agents move.
[[nodiscard]] Hash key_of_production(const Production& production);

/// Some agents to simulate through a chapter, as if there were no others.
struct ShareOrder {
    Hash production;
    int block = 0;
    /// Places in the cast.
    std::vector<std::size_t> agents;
    /// For each of them, its checkpoint or zero.
    std::vector<Hash> starts;
};

/// Two agents that met, as places in the cast.
struct AgentPair {
    std::uint32_t one = 0;
    std::uint32_t other = 0;
};

struct ShareAnswer {
    /// One for each agent of the order; none if their motion stopped being finite.
    std::vector<Passage> passages;
    std::vector<AgentPair> meetings;
    std::vector<Event> events;
};

[[nodiscard]] Hash put_order(const ShareOrder& order, ChunkSink& sink);
[[nodiscard]] Hash put_answer(const ShareAnswer& answer, ChunkSink& sink);
[[nodiscard]] ShareOrder read_order(const Chunks& chunks, const Hash& chunk);
[[nodiscard]] ShareAnswer read_answer(const Chunks& chunks, const Hash& chunk);

}  // namespace welter
