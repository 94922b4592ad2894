#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace welter {

/// 128 bits that stand for some content, the same on every machine and in every release.
struct Hash {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    /// 32 hexadecimal digits.
    [[nodiscard]] std::string text() const;
    friend auto operator<=>(const Hash&, const Hash&) = default;
};

[[nodiscard]] Hash hash_of(std::span<const std::byte> bytes);
[[nodiscard]] inline Hash hash_of(std::string_view text) { return hash_of(std::as_bytes(std::span(text))); }

}  // namespace welter
