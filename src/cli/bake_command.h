#pragma once

#include "cli/arguments.h"

namespace welter::cli {

struct BakedFile {
    /// As typed.
    std::string input;
    std::optional<int> take;
    std::filesystem::path file;
    BakeReport report;
};

struct Baked {
    std::vector<BakedFile> files;
};

/// Opens every input before it writes anything.
[[nodiscard]] Baked bake_all(const Arguments& arguments, Reporter& reporter);

[[nodiscard]] inline const char* name_of(wlt_kind kind) {
    return std::array{"changing", "deforming", "rigid", "pieces", "skinned", "points", "ellipsoids"}.at(
        std::size_t(kind));
}

}  // namespace welter::cli
