#pragma once

#include "shot/shot.h"
#include "solvers/crowd/crowd.h"

namespace welter {

struct RunOptions {
    /// Kept with the take.
    std::string comment;
    /// Says what would run, and neither simulates nor writes.
    bool dry_run = false;
};

/// What one layer did, or in a dry run would do.
struct LayerResult {
    std::string name;
    std::string kind;
    std::size_t agents = 0;
    std::size_t bodies = 0;
    /// Those recorded.
    FrameRange frames;
    /// On the wall clock, recording included.
    double seconds = 0;
    /// Agents that went from their clips over to physics.
    std::size_t triggers = 0;
    CrowdQuality quality;
};

struct RunResult {
    /// The number of the new take; 0 in a dry run.
    int take = 0;
    /// In the order in which they ran.
    std::vector<LayerResult> layers;
};

/// Runs a shot's layers on the threads of the current oneTBB arena, and records them as its next take in the folder
/// `store`, by default `.welter` beside the shot. If a solver fails in mid-run, the finished frames are kept as a take
/// marked incomplete, which a warning names, and the exception goes on. Any other failure leaves the store as it was.
RunResult run_shot(const Shot& shot, const std::filesystem::path& store, const RunOptions& options, Reporter& reporter);

}  // namespace welter
