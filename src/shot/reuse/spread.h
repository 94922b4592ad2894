#pragma once

#include <functional>

#include "geometry/box_tree.h"
#include "shot/reuse/seeds.h"
#include "shot/reuse/troupe.h"

namespace welter {

/// Follows a change through a chapter, simulating only whom it may reach.
///
/// An agent is *stale* from the frame at which it may differ from the precedent. It makes stale whomever it met there,
/// or meets now. The troupe holds the stale and all that they are tied to by the precedent's meetings, so the rest
/// of it moves as it did. If a stale agent comes near where an outsider was, that frame is taken back: the outsider and
/// those tied to it are brought up to the frame on their own, and join.
class Spread {
public:
    /// Gives a troupe of some agents at the chapter's first frame.
    using Muster = std::function<Troupe(std::span<const std::size_t> agents)>;

    /// `seeds` are in order of frame. The production and the precedent must outlive it.
    Spread(const Production& production, const Precedent& precedent, std::vector<Seed> seeds, Muster muster);

    [[nodiscard]] Troupe& troupe() { return troupe_; }
    /// Takes the troupe on by one of the precedent's frames.
    void advance();
    /// Once it has reached the precedent's last frame: each stale agent, once.
    [[nodiscard]] std::vector<Seed> finish();

private:
    [[nodiscard]] const Trace& old_trace(std::size_t agent);
    /// Gives places in the troupe to those of `agents` that have none, and to all that are tied to them.
    [[nodiscard]] std::vector<std::size_t> admit(std::span<const std::size_t> agents);
    [[nodiscard]] std::vector<std::size_t> admit_seeds();
    void mark(Seed seed);
    void spread(const std::vector<Footprint>& footprints);
    /// The outsiders that were within `margin` of a stale agent's footprint, in this frame or in any to `last`.
    [[nodiscard]] std::vector<std::size_t> outsiders_near(const std::vector<Footprint>& footprints, float margin,
                                                          int last);
    [[nodiscard]] std::vector<std::size_t> whom_to_fetch(const std::vector<Footprint>& footprints);
    void fetch(std::span<const std::size_t> agents);

    const Production& production_;
    const Precedent& precedent_;
    std::vector<Seed> seeds_;
    Muster muster_;
    std::vector<std::optional<Trace>> old_traces_;
    /// Each agent's place in the troupe.
    std::vector<std::optional<std::size_t>> members_;
    std::size_t member_count_ = 0;
    std::vector<bool> is_stale_;
    std::vector<Seed> stale_;
    /// Over each agent's bounds in the precedent.
    BoxTree tree_;
    int fetches_ = 0;
    Troupe troupe_;
};

}  // namespace welter
