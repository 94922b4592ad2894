#pragma once

#include "store/chunks.h"
#include "store/manifest.h"

/// Which chunks a take, or a part of one, is made of.
namespace welter {

/// Visits every chunk that is reached from a take, and reads only those that name others. Throws DamagedChunk.
void walk(const Chunks& chunks, const Manifest& manifest, const ChunkVisitor& visit);

/// Whether the store has every chunk that is reached from a layer, its history included, or from a memo.
/// Reads only those that name others.
[[nodiscard]] bool is_whole(const Chunks& chunks, const LayerRoot& layer);
[[nodiscard]] bool is_whole(const Chunks& chunks, const Memo& memo);

/// Reads every chunk of a take. Throws DamagedChunk.
void verify(const Chunks& chunks, const Manifest& manifest);

}  // namespace welter
