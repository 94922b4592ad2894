#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace welter {

/// Reads `size` bytes into an empty vector or string by `fill`, which returns false if there are no more. Its memory
/// grows with what has come, so a wrong size costs little.
template <class Buffer, class Fill>
[[nodiscard]] bool take_as_it_arrives(Buffer& buffer, std::uint64_t size, const Fill& fill) {
    constexpr std::uint64_t first_helping = 1 << 16;
    while (buffer.size() < size) {
        const std::size_t done = buffer.size();
        buffer.resize(std::min(size, std::max<std::uint64_t>(first_helping, 16 * done)));
        if (!fill(std::as_writable_bytes(std::span(buffer).subspan(done)))) return false;
    }
    return true;
}

}  // namespace welter
