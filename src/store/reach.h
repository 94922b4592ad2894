#pragma once

#include "store/chunks.h"
#include "store/manifest.h"

/// Which chunks a take, or a part of one, is made of.
namespace welter {

/// Is told of a chunk, perhaps more than once. If that names others, they are visited only if it returns true.
/// `is_leaf` is false for a chunk that is about to be read for the names in it.
using ChunkVisitor = std::function<bool(const Hash& chunk, bool is_leaf)>;

/// Visits every chunk that is reached from a take, and reads only those that name others. Throws DamagedChunk.
void walk(const Chunks& chunks, const Manifest& manifest, const ChunkVisitor& visit);

/// Whether the store has every chunk that is reached from a layer, its history included, or from a memo.
/// Reads only those that name others.
[[nodiscard]] bool is_whole(const Chunks& chunks, const LayerRoot& layer);
[[nodiscard]] bool is_whole(const Chunks& chunks, const Memo& memo);

}  // namespace welter
