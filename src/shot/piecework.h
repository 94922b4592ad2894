#pragma once

#include <set>

#include "shot/reuse/crew.h"
#include "shot/run.h"

/// Runs that are parts of a larger one. They hand on their work as drafts in the store.
namespace welter {

struct Piecework {
    /// If given: only these and the layers that they need are run, and are left as a draft in place of a take.
    std::optional<std::set<std::string>> layers;
    /// Null unless there are workers to share crowds with.
    Crew* crew = nullptr;
    /// Whether other runs still need the drafts that a take would remove.
    bool spares_drafts = false;
};

/// As `run_shot`.
RunResult run_piece(const Shot& shot, const RunOptions& options, const Piecework& piece, Reporter& reporter);

/// `names` with the layers that they need, directly or not.
[[nodiscard]] std::set<std::string> with_needs(const Shot& shot, std::set<std::string> names);

/// A worker's end of a crowd layer, for which it runs those that the layer needs. It leaves chunks, and no draft.
/// The reporter must outlive it.
[[nodiscard]] Workshop workshop_for(Shot shot, const std::string& layer, Reporter& reporter);

}  // namespace welter
