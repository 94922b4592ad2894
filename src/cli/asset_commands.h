#pragma once

#include "cli/arguments.h"
#include "shot/check/trials.h"
#include "solvers/fit/fit.h"

/// The commands that make, try, check and publish.
namespace welter::cli {

struct Fitted {
    std::filesystem::path file;
    FittedAsset fitted;
    /// Kilograms.
    double mass = 0;
};

struct Checked {
    std::string input;
    CheckResult result;
};

struct Tried {
    AssetReport report;
    std::filesystem::path picture;
};

struct Released {
    std::filesystem::path library;
    Release release;
};

struct Shelved {
    std::filesystem::path library;
    /// By name, and then by version.
    std::vector<Release> releases;
};

[[nodiscard]] Fitted fit(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Checked check(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Tried test_asset(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Released release(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Shelved list_assets(const Arguments& arguments, Reporter& reporter);

}  // namespace welter::cli
