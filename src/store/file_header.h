#pragma once

#include <array>
#include <cstdint>

#include "core/error.h"

namespace welter {

/// Changes whenever an older program could misread what a newer one writes.
inline constexpr std::uint32_t store_version = 1;

/// How every file of a store begins.
struct FileHeader {
    std::array<char, 12> magic{};
    std::uint32_t version = store_version;
};
inline constexpr FileHeader pack_header{{"welter pack"}};
inline constexpr FileHeader manifest_header{{"welter take"}};

class NewerVersionError : public InputError {
public:
    using InputError::InputError;
};

/// Whether `found` is `expected`. Throws NewerVersionError if it is a later version of it.
[[nodiscard]] inline bool is_header(const FileHeader& found, const FileHeader& expected, const Place& place) {
    if (found.magic != expected.magic) return false;
    if (found.version > expected.version) {
        throw NewerVersionError(place, "is in version " + std::to_string(found.version) +
                                           " of the store's format, and welter " WELTER_VERSION
                                           " reads up to version " +
                                           std::to_string(expected.version) + "; use a newer welter");
    }
    return found.version == expected.version;
}

}  // namespace welter
