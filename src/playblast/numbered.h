#pragma once

#include <filesystem>
#include <optional>

namespace welter {

/// `pattern` with the frame's number in place of the last `####`, `$F4` or `%04d` in its file name, if it has one.
[[nodiscard]] std::optional<std::filesystem::path> numbered(const std::filesystem::path& pattern, int frame);

}  // namespace welter
