#include "core/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace welter {

std::string Hash::text() const { return fmt::format("{:016x}{:016x}", high, low); }

Hash hash_of(std::span<const std::byte> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

}  // namespace welter
