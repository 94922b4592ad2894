#pragma once

#include "cli/arguments.h"

namespace welter::cli {

/// The files of an example, which were written.
struct Example {
    std::filesystem::path folder;
    std::vector<std::string> files;
};

[[nodiscard]] Example write_example(const Arguments& arguments);

}  // namespace welter::cli
