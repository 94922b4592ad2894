#pragma once

#include <array>
#include <string_view>

namespace welter::view {

struct PageFile {
    std::string_view path;
    const char* type;
    std::string_view bytes;
};

/// What the build made of viewer/, which the program carries. They are empty in a package that has no viewer.
[[nodiscard]] std::array<PageFile, 4> page_files();

}  // namespace welter::view
