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

/// What an asset has with its parts.
struct AssetTotals {
    std::size_t bodies = 0;
    std::size_t constraints = 0;
    /// Of the bodies that are not static. Kilograms.
    double mass = 0;
};

/// Of the input, if that is a UsdPhysics file. One that cannot serve as an asset gives a warning and nothing.
[[nodiscard]] std::optional<AssetTotals> describe_physics(const Arguments& arguments, Reporter& reporter);
/// If `convert` is asked for an asset as UsdPhysics or the reverse, does that and gives the number of its bodies.
[[nodiscard]] std::optional<std::size_t> convert_asset(const Arguments& arguments, Reporter& reporter);

[[nodiscard]] Fitted fit(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Checked check(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Tried test_asset(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Released release(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Shelved list_assets(const Arguments& arguments, Reporter& reporter);

}  // namespace welter::cli
