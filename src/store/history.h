#pragma once

#include "core/time.h"
#include "scene/puppet.h"
#include "scene/scene.h"
#include "store/buckets.h"
#include "store/chunks.h"

/// How a layer of agents came to move as it did: what a later run needs to tell which of it still holds, and to carry
/// on from there. Time is cut into chapters, one for each block of frames.
///
///     root -> cast (one for each bucket of agents) -> parts
///          -> chapter's ground
///          -> page (one for each chapter and bucket) -> one agent's poses, trace and checkpoint
namespace welter {

/// When two agents bore on each other. Both have it in their traces. Bit i is the way from frame i of the chapter to
/// the next.
struct Meeting {
    /// The other's `agent_key`.
    std::uint64_t partner = 0;
    /// They were within contact range.
    std::uint32_t near = 0;
    /// One pressed on the other, or struck it.
    std::uint32_t pressed = 0;

    friend bool operator==(const Meeting&, const Meeting&) = default;
};

/// Where an agent went in one chapter, whom it met, and what it bore.
struct Trace {
    /// Around all that it swept on the way from each frame to the next, in the world.
    std::vector<Boundsf> bounds;
    /// In order of partner.
    std::vector<Meeting> meetings;
    /// For each of its constraints; none if it was never simulated.
    std::vector<PeakLoad> loads;
};

[[nodiscard]] Hash put_trace(ChunkSink::Batch& batch, const Trace& trace);
[[nodiscard]] Trace read_trace(const Chunks& chunks, const Hash& chunk);

/// One agent in one chapter. Stored as it lies in memory. A zero hash names nothing.
struct Passage {
    /// The `end` of its passage before; zero in the first chapter. It names no chunk of this one.
    Hash start;
    /// The solver's checkpoint at the chapter's last frame.
    Hash end;
    /// Zero if the chapter has no samples.
    Hash poses;
    Hash trace;
    /// Stands for what its locks asked of it, and is no chunk.
    Hash lock;
    /// Stands for where the regions of its triggers were, and is no chunk.
    Hash regions;
    /// Around all the bounds of its trace.
    Boundsf bounds;
    /// Around all the places in which it looked for colliders.
    Boundsf reach;
    /// When it, or the first of its parts, went over to physics; infinite if none had by the end.
    double trigger_frame = infinity;
    /// The first frame from which a lock made it replay a take; infinite if none did.
    double replayed_from = infinity;
    /// Metres.
    double worst_joint_gap = 0;
    std::uint32_t joint_frames = 0;
    std::uint32_t joint_frames_over_5mm = 0;
    /// Nonzero if it started with no ground to stand on.
    std::uint64_t is_stranded = 0;
};

/// The frames of one block that a layer simulated.
struct Chapter {
    int block = 0;
    /// From the state that it starts with to the one that it ends with, which may be the same.
    FrameRange frames;
    /// The frames at which poses were recorded. Increasing; none before the take's first.
    std::vector<double> samples;
    /// A chunk that tells where the colliders were.
    Hash ground;
};

/// All agents in one chapter.
struct Pages {
    /// One for each of the history's agents.
    std::vector<Passage> passages;
    std::vector<Event> events;
};

struct CastMember {
    std::string name;
    /// Its settings. They may name any of `Premise::parts`.
    Bytes recipe;
};

/// What holds for a whole history.
struct Premise {
    /// Stands for the solver's version and all settings that bear on every agent.
    Hash rules;
    /// Those settings, for telling what changed: such as "substeps" and "16".
    std::vector<std::pair<std::string, std::string>> rule_texts;
    /// In each frame.
    int steps = 1;
    /// The frame at which agents are where they were placed.
    int placed_frame = 0;
    /// Stands for the colliders. Where it differs they may still be the same in most places.
    Hash ground;
    /// Chunks that recipes name.
    std::vector<Hash> parts;
};

/// For each bucket, the hash of the chunk that a history of this cast has. Writes nothing.
[[nodiscard]] std::vector<Hash> cast_hashes(std::span<const CastMember> cast);

class HistoryWriter {
public:
    /// `cast` is in order of name. `sink` must outlive the writer.
    HistoryWriter(ChunkSink& sink, Premise premise, std::span<const CastMember> cast);
    ~HistoryWriter();

    /// The next chapter. The store has every chunk that it names.
    void add_chapter(const Chapter& chapter, const Pages& pages);
    /// The root chunk of the history as it stands. More chapters may be added afterwards.
    [[nodiscard]] Hash write_root();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Reads only the root until more is asked for. Safe on any thread. Throws DamagedChunk as `Chunks::read` does.
class History {
public:
    History(ChunksPtr chunks, const Hash& root);
    ~History();

    [[nodiscard]] const Premise& premise() const;
    /// As `cast_hashes` gave them.
    [[nodiscard]] const std::vector<Hash>& cast_hashes() const;
    /// In order of block, with none left out.
    [[nodiscard]] const std::vector<Chapter>& chapters() const;
    /// Null if it has none for that block.
    [[nodiscard]] const Chapter* chapter(int block) const;
    /// In order of name. Read once.
    [[nodiscard]] const std::vector<CastMember>& cast() const;
    /// The place in `cast` of an agent, by its name or its key.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const { return find(agent_key(name)); }
    [[nodiscard]] std::optional<std::size_t> find(std::uint64_t key) const;
    /// Of one of its chapters, read on the threads of the current oneTBB arena. The last three are kept.
    [[nodiscard]] std::shared_ptr<const Pages> pages(int block) const;
    /// Whether the store has the cast, that chapter's pages and all that they name. Reads only the cast and the pages.
    [[nodiscard]] bool is_whole(int block) const;
    [[nodiscard]] const ChunksPtr& chunks() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace welter
