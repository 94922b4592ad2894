#pragma once

#include "shot/reuse/crew.h"
#include "shot/reuse/production.h"

namespace welter {

/// A worker's end of a shared crowd. What it simulates is committed to `sink` before it answers. The sink and the
/// reporter must outlive it. It throws InputError at an order for any other production.
[[nodiscard]] Workshop open_workshop(Production production, ChunkSink& sink, Reporter& reporter);

}  // namespace welter
