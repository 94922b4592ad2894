#pragma once

#include <filesystem>

namespace welter {

/// Throws InputError if a file is too large for its format, without reading any of it.
void check_file_size(const std::filesystem::path& path);

}  // namespace welter
