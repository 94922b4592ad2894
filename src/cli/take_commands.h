#pragma once

#include "cli/arguments.h"
#include "shot/diff/diff.h"
#include "store/garbage.h"

/// The commands that compare, list, keep and remove takes.
namespace welter::cli {

struct Compared {
    Take before;
    Take after;
    TakeDiff diff;
};

struct Listed {
    std::filesystem::path shot;
    std::vector<TakeEntry> takes;
};

struct Kept {
    std::filesystem::path shot;
    int take = 0;
    bool is_kept = true;
    std::string name;
    /// The take that had the name before.
    std::optional<int> former_take;
};

struct Collected {
    std::filesystem::path shot;
    bool is_dry = false;
    GarbageResult result;
};

[[nodiscard]] Compared compare(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Listed list(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Kept keep(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Collected collect(const Arguments& arguments, Reporter& reporter);

}  // namespace welter::cli
