#pragma once

#include "scene/model.h"
#include "store/chunks.h"

/// A model with its clips, as a memo keeps it.
namespace welter {

[[nodiscard]] Hash write_model_memo(ChunkSink& sink, const Model& model);
[[nodiscard]] Model read_model_memo(const Chunks& chunks, const Hash& root);
void walk_model_memo(const Chunks& chunks, const Hash& root, const ChunkVisitor& visit);

}  // namespace welter
