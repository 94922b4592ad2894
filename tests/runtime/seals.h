#pragma once

#include "game.h"
#include "runtime/detail/cache.h"

namespace wlt::testing {

/// Makes the checksum at the end of a header, a directory or a chunk right.
inline void reseal(File& file, const Chunk& piece) {
    const std::uint32_t sum = checksum(&file[piece.offset], piece.size - 4);
    std::memcpy(&file[piece.offset + piece.size - 4], &sum, 4);
}

}  // namespace wlt::testing
