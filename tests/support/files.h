#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "core/error.h"

namespace welter::testing {

/// Third-party sample files, which are no part of the project: WELTER_TEST_DATA, or a folder beside the checkout.
inline std::filesystem::path sample_data() {
    const char* folder = std::getenv("WELTER_TEST_DATA");
    return folder != nullptr ? folder : std::filesystem::path(WELTER_SOURCE_DIR).parent_path() / "shared" / "data";
}

#define SKIP_WITHOUT_SAMPLE_DATA()                                  \
    if (!std::filesystem::exists(::welter::testing::sample_data())) \
    GTEST_SKIP() << "no sample files; set WELTER_TEST_DATA"

/// A new empty folder, removed with this object.
class ScratchFolder {
public:
    ScratchFolder() {
        std::string name = std::filesystem::temp_directory_path() / "welter-XXXXXX";
        path_ = mkdtemp(name.data());
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Writes a file in the folder and returns its path.
    std::filesystem::path write(const std::string& name, std::string_view content) const {
        std::filesystem::create_directories((path_ / name).parent_path());
        std::ofstream(path_ / name, std::ios::binary) << content;
        return path_ / name;
    }

private:
    std::filesystem::path path_;
};

/// The message of the InputError that `action` throws, or "no error".
template <class Action>
std::string input_error_of(const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)

}  // namespace welter::testing
