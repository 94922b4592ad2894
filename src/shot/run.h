#pragma once

#include "shot/shot.h"
#include "store/take_info.h"

namespace welter {

struct RunOptions {
    /// Kept with the take.
    std::string comment;
    /// Says what would run, and neither simulates nor writes.
    bool dry_run = false;
};

/// Why an agent was simulated, or in a dry run is out of date.
struct StaleAgent {
    std::string name;
    /// The first at which it may differ from what was reused.
    double frame = 0;
    /// What follows its name, such as "moved", "is new", "has another clip" or "was reached by".
    std::string reason;
    /// The other agent with which the reason ends, if any.
    std::string by;
};

/// How much of a layer came from earlier runs.
struct Reuse {
    /// Whether nothing had to be simulated or read. In a dry run: whether nothing is out of date.
    bool is_total = false;
    /// Those that it drew on, increasing; 0 stands for a run that was interrupted.
    std::vector<int> takes;
    /// Why whole frames of it, or all of it, had to run: such as "there is no earlier take" or "substeps changed".
    std::vector<std::string> reasons;
    /// Agents times frames, with preroll: in all, and simulated. A dry run gives the least that will be.
    std::int64_t agent_frames = 0;
    std::int64_t simulated_agent_frames = 0;
    /// With those that only had to be there for others to meet.
    std::size_t simulated_agents = 0;
    /// From the first to the last at which anything was simulated.
    std::optional<FrameRange> simulated_frames;
    /// Those that `reasons` do not account for, by frame and then by name.
    std::vector<StaleAgent> stale;
    /// Agents that an earlier take had, and that are gone.
    std::vector<std::string> removed;
};

/// What one layer did, or in a dry run would do.
struct LayerResult {
    std::string name;
    std::string kind;
    std::size_t agents = 0;
    std::size_t bodies = 0;
    /// Of strips, flesh or suckers, which `reuse` and the counts of locks take as agents.
    std::size_t elements = 0;
    std::size_t tetrahedra = 0;
    std::size_t suckers = 0;
    /// Of a solid that fractures, by its last frame.
    std::size_t pieces = 0;
    std::size_t cracks = 0;
    /// Those recorded.
    FrameRange frames;
    /// On the wall clock, recording included.
    double seconds = 0;
    /// Agents that went from their clips over to physics.
    std::size_t triggers = 0;
    /// Constraints that broke, and detachments.
    std::size_t breaks = 0;
    Quality quality;
    Reuse reuse;
    /// Agents under a lock, and those of them that replay their take because they would differ from it.
    std::size_t locked_agents = 0;
    std::size_t replayed_agents = 0;
};

struct RunResult {
    /// The number of the new take; 0 in a dry run.
    int take = 0;
    /// In the order in which they ran.
    std::vector<LayerResult> layers;
    /// The files of geometry, rigs and clips that had to be parsed, because no earlier run had kept what is needed.
    std::vector<std::filesystem::path> parsed_files;
};

/// Runs a shot's layers on the threads of the current oneTBB arena, simulating only what its past lacks, and records
/// them as its next take. If a solver fails in mid-run, the finished frames are kept as a take marked incomplete, which
/// a warning names, and the exception goes on. Any other failure adds no take, and at most a draft to carry on from.
RunResult run_shot(const Shot& shot, const RunOptions& options, Reporter& reporter);

}  // namespace welter
