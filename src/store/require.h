#pragma once

#include "scene/soundness.h"
#include "store/chunks.h"

/// A checksum shows only that a chunk is as it was written. These refuse one that was written wrongly.
namespace welter {

/// Throws DamagedChunk unless `holds`.
inline void require_stored(bool holds, const Chunks& chunks, std::string_view fault) {
    if (holds) return;
    throw DamagedChunk(chunks.place(), "holds a take in which " + std::string(fault) +
                                           "; run the shot again with --no-reuse, or restore the store from a copy");
}

/// The same unless `fault_in` finds nothing.
template <class... Data>
void require_sound(const Chunks& chunks, const Data&... data) {
    const std::string_view fault = fault_in(data...);
    require_stored(fault.empty(), chunks, fault);
}

}  // namespace welter
