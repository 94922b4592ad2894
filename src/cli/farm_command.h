#pragma once

#include "cli/arguments.h"
#include "farm/farm.h"

namespace welter::cli {

/// A take for each combination of some values, and a picture of them all.
struct Wedged {
    std::filesystem::path shot;
    std::vector<farm::FarmedTake> takes;
    std::filesystem::path sheet;
};

/// A worker that has had its last job, and has nothing more to say.
struct Worked {};

/// One take for each wedge, or just one.
[[nodiscard]] std::vector<farm::FarmedTake> run_on_farm(const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Wedged run_wedges(const Arguments& arguments, Reporter& reporter);

}  // namespace welter::cli
