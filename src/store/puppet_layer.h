#pragma once

#include "scene/puppet_scene.h"
#include "store/chunks.h"

/// A layer of puppets. Agents fall into buckets by their names, and each bucket has its own lists of chunks, so a
/// change to one agent leaves the lists of all other buckets as they were.
///
///     root -> bucket -> page (one for each block) -> one agent's poses
///
/// The root has a list of frames, and each bucket a list of pages, in which version 1 kept checkpoints. Nothing reads
/// them, and they are written empty.
namespace welter {

/// By time, and then by agent.
inline void sort_events(std::vector<Event>& events) {
    std::ranges::stable_sort(events, {}, [](const Event& event) { return std::tie(event.time, event.element); });
}

void walk_puppet_layer(const Chunks& chunks, const Hash& root, const ChunkVisitor& visit);

/// Keeps two blocks of each agent's poses in memory. Safe on any thread.
class PuppetLayer : public PoseSource {
public:
    PuppetLayer(ChunksPtr chunks, const Hash& root);
    ~PuppetLayer() override;

    /// Reads the layer's puppets. Agents are in order of name.
    [[nodiscard]] static PuppetCrowd crowd(const std::shared_ptr<const PuppetLayer>& layer);
    /// As `sort_events` leaves them.
    [[nodiscard]] const std::vector<Event>& events() const { return events_; }
    [[nodiscard]] PuppetPose pose(std::size_t agent, std::size_t sample) const override;

private:
    struct Bucket;
    struct Agent;
    void read_bucket(const Hash& hash);

    ChunksPtr chunks_;
    Array<double> times_;
    /// The first sample of each block, and then the number of samples.
    std::vector<std::uint64_t> block_starts_;
    std::vector<std::unique_ptr<Bucket>> buckets_;
    std::vector<std::unique_ptr<Agent>> agents_;
    std::vector<Event> events_;
};

}  // namespace welter
