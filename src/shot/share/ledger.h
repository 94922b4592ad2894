#pragma once

#include "core/disjoint_sets.h"
#include "shot/reuse/seeds.h"
#include "shot/share/order.h"

namespace welter {

/// What is known of one chapter whose agents have been simulated in separate shares.
///
/// A *group* is agents that have met, or may have. It is always simulated whole. Two agents are known not to bear on
/// each other if their bounds never overlap, or if one share had them both, moving as they do now. Any other two are a
/// *doubt*: their groups become one and are simulated again. When no doubt is left, the pages are those of one run.
class Ledger {
public:
    /// Knows nothing yet, so all agents are due. `chunks` must outlive it.
    Ledger(const Production& production, const Chunks& chunks);

    /// Takes a precedent as the share of all agents but the seeds. Only the seeds' groups are then due.
    void start_from(const Precedent& precedent, std::span<const Seed> seeds);
    /// Those that have to be simulated, increasing. They are whole groups.
    [[nodiscard]] const std::vector<std::size_t>& due() const { return due_; }
    [[nodiscard]] const DisjointSets& groups() const { return groups_; }
    /// Null for an agent of which nothing is known.
    [[nodiscard]] const Passage* passage(std::size_t agent) const;
    /// The agents that it met when it was last simulated.
    [[nodiscard]] const std::vector<std::uint32_t>& partners(std::size_t agent) const {
        return entries_[agent].partners;
    }

    void add(std::span<const std::size_t> agents, ShareAnswer answer);
    /// Once all that were due have been added: joins the groups in doubt, and makes them due. So are those within
    /// `margin` metres of a simulated agent of theirs, as they would likely be next.
    void settle(float margin);
    void make_all_due();

    /// Of the agents that were added.
    [[nodiscard]] Pages pages() const;

private:
    struct Entry {
        Passage passage;
        /// The shares in which it has moved like this, increasing.
        std::vector<int> shares;
        std::vector<std::uint32_t> partners;
        std::vector<Event> events;
        /// Of its trace, once they have been needed.
        std::optional<std::vector<Boundsf>> bounds;
        bool is_added = false;
    };

    [[nodiscard]] bool come_within(float margin, std::size_t one, std::size_t other);
    [[nodiscard]] std::vector<std::size_t> groups_of(std::span<const std::size_t> agents);

    const Production& production_;
    const Chunks& chunks_;
    std::vector<Entry> entries_;
    DisjointSets groups_;
    std::vector<std::size_t> due_;
    int share_count_ = 0;
};

}  // namespace welter
