#pragma once

#include <optional>

#include "core/bytes.h"

namespace welter {

/// Compresses without loss. `stride` is the number of bytes after which numbers repeat their meaning, such as 12 for
/// points; 0 for bytes that are not 32-bit or 64-bit numbers.
[[nodiscard]] Bytes compressed(std::span<const std::byte> bytes, std::size_t stride);

/// The `size` bytes that were compressed, or nothing if `stored` does not give as many.
[[nodiscard]] std::optional<Bytes> decompressed(std::span<const std::byte> stored, std::size_t size);

}  // namespace welter
