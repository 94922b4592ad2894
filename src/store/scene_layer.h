#pragma once

#include "scene/scene.h"
#include "store/chunks.h"
#include "store/sampled_scene.h"

/// A layer that holds any scene. Its root chunk lists the objects; each names a track, which lists its blocks of
/// samples.
namespace welter {

/// One entry of a track.
struct SampleBlock {
    /// The index, among the object's samples, of the first in this block.
    std::uint64_t first_sample = 0;
    Hash chunk;
};

/// Stores each object's own samples over the span, with the nearest one outside at either end, and gives the
/// root chunk. Reports progress as `task`.
[[nodiscard]] Hash write_scene_layer(ChunkSink& sink, const Scene& scene, const Crop& crop, const FrameRate& rate,
                                     const std::string& task, Reporter& reporter);

/// Keeps two samples and two blocks of each object in memory.
[[nodiscard]] ScenePtr read_scene_layer(ChunksPtr chunks, const Hash& root);

void walk_scene_layer(const Chunks& chunks, const Hash& root, const ChunkVisitor& visit);

[[nodiscard]] std::vector<Event> read_scene_events(const Chunks& chunks, const Hash& root);

}  // namespace welter
