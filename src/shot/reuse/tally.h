#pragma once

#include <set>

#include "shot/reuse/chapter_run.h"
#include "shot/run.h"

namespace welter {

/// Sums up the chapters of a production for the user.
class Tally {
public:
    /// The production must outlive it.
    explicit Tally(const Production& production);

    /// Some frames were simulated for all agents. `why` is what they do, such as "are new"; empty to say nothing.
    void add_whole(const FrameRange& frames, const std::string& why);
    /// Some agents were simulated through a precedent's frames.
    void add_part(const Precedent& precedent, const ChapterResult& result);
    /// What a chapter has come to, however it was made.
    void add_pages(const Pages& pages);

    /// Completes `result`, and warns of agents with no ground and of locks that had to be enforced.
    void finish(LayerResult& result, Reporter& reporter) const;
    [[nodiscard]] Quality figures() const;

private:
    void add_work(const FrameRange& frames, std::size_t agents);
    [[nodiscard]] Reuse reuse() const;

    const Production& production_;
    Reuse reuse_;
    std::vector<std::pair<FrameRange, std::string>> wholes_;
    std::vector<bool> is_simulated_;
    std::vector<bool> is_stale_;
    std::vector<bool> has_replayed_;
    std::vector<std::string> replayed_;
    double first_replay_ = infinity;
    std::vector<std::string> stranded_;
    CrowdQuality quality_;
    std::set<std::string> triggered_;
    std::size_t breaks_ = 0;
};

}  // namespace welter
