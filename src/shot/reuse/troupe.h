#pragma once

#include "shot/reuse/production.h"
#include "store/pose_chunk.h"

namespace welter {

/// What one agent has done in a chapter so far.
struct Log {
    /// Its place in the cast.
    std::size_t agent = 0;
    /// At the frame that it has reached.
    Bytes checkpoint;
    PoseChunk poses;
    Trace trace;
    /// Without its hashes.
    Passage passage;
    std::vector<Event> events;
};

/// Some agents of a production that go through a chapter together, under their locks. They are its members, numbered
/// as they came. A frame can be tried and taken back, so that more can join before it.
class Troupe {
public:
    /// At the chapter's first frame, from a checkpoint for each agent; or with none where the production starts.
    /// The production and the chapter must outlive it.
    Troupe(const Production& production, std::shared_ptr<Venue> venue, const Chapter& chapter,
           std::span<const std::size_t> agents, std::vector<Bytes> checkpoints);

    [[nodiscard]] int frame() const { return frame_; }
    [[nodiscard]] std::size_t size() const { return logs_.size(); }
    [[nodiscard]] std::size_t agent(std::size_t member) const { return logs_[member].agent; }

    /// Simulates the way to the next frame, and gives each member's footprint, with its encounters listed by both
    /// sides. `accept` must follow, or if `may_join` then `join`, which takes the frame back.
    const std::vector<Footprint>& attempt(bool may_join);
    void accept();
    /// Takes in agents that have reached the same frame.
    void join(std::vector<Log> logs);
    /// Ends it.
    [[nodiscard]] std::vector<Log> take_logs();

private:
    [[nodiscard]] const Performer& performer(std::size_t member) const { return production_.cast[agent(member)]; }
    [[nodiscard]] const Phase& phase(std::size_t member) const;
    void save();
    void restore();
    void advance_once();
    /// Moves to `replaying_` those of `watched` that must replay first. Returns whether there were any.
    bool find_strays(std::vector<std::size_t>& watched);
    void log_frame(std::size_t member);
    void log_samples();

    const Production& production_;
    std::shared_ptr<Venue> venue_;
    const Chapter& chapter_;
    int frame_;
    std::size_t next_sample_ = 0;
    /// Their checkpoints lie in `checkpoints_`, and are of this frame only if `is_saved_`.
    std::vector<Log> logs_;
    std::vector<std::uint64_t> keys_;
    std::vector<Bytes> checkpoints_;
    bool is_saved_ = false;
    /// Absent when it has to be made again from the checkpoints.
    std::optional<Crowd> crowd_;

    /// Of the frame that is being tried.
    std::vector<Footprint> footprints_;
    std::vector<std::vector<Event>> events_;
    std::vector<std::size_t> replaying_;
};

}  // namespace welter
