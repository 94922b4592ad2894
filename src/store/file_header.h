#pragma once

#include <array>
#include <filesystem>

#include "core/bytes.h"

namespace welter {

/// The newest version of any kind of file. A kind's changes whenever an older program could misread it.
inline constexpr std::uint32_t store_version = 5;

/// How every file of a store begins.
struct FileHeader {
    std::array<char, 12> magic{};
    std::uint32_t version = 0;
};
inline constexpr FileHeader pack_header{{"welter pack"}, 1};
inline constexpr FileHeader manifest_header{{"welter take"}, 5};
inline constexpr FileHeader mark_header{{"welter mark"}, 2};

class NewerVersionError : public InputError {
public:
    using InputError::InputError;
};

/// Whether `found` is `expected`, or an earlier version of it. Throws NewerVersionError if it is a later one.
[[nodiscard]] bool is_header(const FileHeader& found, const FileHeader& expected, const Place& place);

/// A header, a body, and the hash of both.
[[nodiscard]] Bytes checked_file(const FileHeader& header, std::span<const std::byte> body);

/// The version and the body of such a file. Throws InputError if it is missing or newer, and with `remedy` if it is
/// damaged.
[[nodiscard]] std::pair<std::uint32_t, Bytes> read_checked_file(const std::filesystem::path& path,
                                                                const FileHeader& header, const std::string& remedy);

}  // namespace welter
