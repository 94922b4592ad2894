#pragma once

#include "core/time.h"
#include "scene/puppet_scene.h"
#include "store/chunks.h"

namespace welter {

/// Makes a layer of puppets, block by block, from chunks of poses that the store already has.
class PuppetWriter {
public:
    /// `agents` are in order of name. Those that share a puppet by pointer share its work. `sink` must outlive it.
    PuppetWriter(ChunkSink& sink, const FrameRate& rate, std::vector<PuppetAgent> agents);
    ~PuppetWriter();

    /// The next block: the frames of its samples, at least one and increasing, and each agent's chunk of poses.
    void add_block(std::span<const double> frames, std::span<const Hash> poses);
    /// Events in any order, each naming an agent.
    void add_events(std::span<const Event> events);
    /// The root chunk of the layer as it stands, with at least one block. More may be added afterwards.
    [[nodiscard]] Hash write_root();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace welter
