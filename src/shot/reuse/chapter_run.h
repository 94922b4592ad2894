#pragma once

#include <functional>

#include "shot/reuse/seeds.h"
#include "shot/reuse/troupe.h"

namespace welter {

struct ChapterResult {
    Pages pages;
    /// Those that may differ from the precedent, each once.
    std::vector<Seed> stale;
    /// Those that were simulated through the precedent's frames.
    std::vector<std::size_t> simulated;
};

/// Makes one chapter of a production and stores its chunks, on the threads of the current oneTBB arena.
struct ChapterRun {
    const Production& production;
    std::shared_ptr<Venue> venue;
    const Chapter& chapter;
    /// Each agent's checkpoint, or zero where the production starts.
    std::span<const Hash> starts;
    ChunkSink& sink;
    /// Told each frame that is about to be simulated.
    std::function<void(int frame)> on_frame;

    /// Simulates every agent.
    [[nodiscard]] ChapterResult from_scratch() const;
    /// Gives the same pages, simulating only what the seeds reach, and then all agents beyond the precedent's end.
    [[nodiscard]] ChapterResult from(const Precedent& precedent, std::vector<Seed> seeds) const;
    /// Simulates some agents as if there were no others, whose passages are left empty and whose starts are not read.
    [[nodiscard]] Pages apart(std::span<const std::size_t> agents) const;
    /// Takes the agents that `pages` lack from the precedent, which may be null if there are none.
    [[nodiscard]] Pages completed(Pages pages, const Precedent* precedent) const;

private:
    [[nodiscard]] Troupe muster(std::span<const std::size_t> agents) const;
    void run_to_end(Troupe& troupe) const;
    /// An agent's poses in the precedent, at those of the chapter's samples that it has.
    [[nodiscard]] PoseChunk old_poses(const Precedent& precedent, std::size_t agent) const;
    /// All agents that a troupe lacks, as the precedent left them.
    [[nodiscard]] std::vector<Log> old_logs(const Precedent& precedent, const Troupe& troupe) const;
    /// Stores what is logged.
    [[nodiscard]] Pages write(const std::vector<Log>& logs) const;
};

}  // namespace welter
