#pragma once

#include "shot/run.h"

namespace welter::farm {

struct ClusterSettings {
    /// The address of a Dask scheduler, or its file. Empty for a cluster on this machine.
    std::string scheduler;
    /// How many to start here, or to share a crowd among. 0: a number that suits this machine, or all of the
    /// scheduler's.
    int workers = 0;
    /// For each job. 0: a worker's part of its machine.
    int threads = 0;
};

struct FarmSettings {
    ClusterSettings cluster;
    /// Each "KEY=A,B,C".
    std::vector<std::string> wedges;
    /// Kept with each take.
    std::string comment;
};

struct FarmedTake {
    /// Each "KEY=VALUE" of the wedges.
    std::vector<std::string> set;
    RunResult result;
};

/// Records the take that `run_shot` would, or one for each combination of the wedges, with the simulating done by a
/// Dask cluster that sees the same files. Throws InputError before it starts if any of them cannot be read. After any
/// other failure, what was finished stays as drafts for the next run.
[[nodiscard]] std::vector<FarmedTake> run_farm(const std::filesystem::path& shot, const ShotOverrides& overrides,
                                               const FarmSettings& settings, Reporter& reporter);

}  // namespace welter::farm
