#pragma once

#include <deque>

#include "shot/reuse/production.h"

namespace welter {

/// Such as "substeps changed from 16 to 32"; empty if the rules are the same.
[[nodiscard]] std::string changed_rules(const Premise& before, const Premise& after);

/// An earlier run of a layer under the same rules, with its agents matched to a production's by name.
struct Forerunner {
    /// Fills all that follows `history`, unless that has been done.
    void match(const Production& production, std::span<const CastMember> members);

    /// 0 for a draft.
    int take = 0;
    std::shared_ptr<const History> history;
    /// For each of the production's agents, its place in the history; and the other way round.
    std::vector<std::optional<std::size_t>> old_of;
    std::vector<std::optional<std::size_t>> new_of;
    /// The recipes that its agents had, where those differ from the production's. By place in the production.
    std::map<std::size_t, Recipe> old_recipes;
};

/// A chapter of an earlier run that a new one can start from. It begins at the same frame, ends no later, and has all
/// the samples that are wanted until then. Agents are numbered as in the production.
struct Precedent {
    const Forerunner& run;
    const Chapter& chapter;
    std::shared_ptr<const Pages> pages;

    /// Null for an agent that it lacks.
    [[nodiscard]] const Passage* passage(std::size_t agent) const {
        return run.old_of[agent] ? &pages->passages[*run.old_of[agent]] : nullptr;
    }
    [[nodiscard]] Trace trace(const Passage& of) const { return read_trace(*run.history->chunks(), of.trace); }
    /// Nothing if that agent has been removed.
    [[nodiscard]] std::optional<std::size_t> partner(const Meeting& meeting) const {
        return run.new_of[run.history->find(meeting.partner).value()];
    }
};

/// The earlier runs of one layer, the likest first.
class Precedents {
public:
    /// The production and its members must outlive it.
    Precedents(const Past& past, const std::string& layer, const Production& production, const Premise& premise,
               std::span<const CastMember> members);

    /// Why there are none, if there are none.
    [[nodiscard]] const std::string& lack() const { return lack_; }
    /// The best for a chapter. If there is none, `why_not` says what that chapter's frames do, such as "are new".
    [[nodiscard]] std::optional<Precedent> find(const Chapter& chapter, std::string& why_not);

private:
    const Production& production_;
    std::span<const CastMember> members_;
    std::deque<Forerunner> runs_;
    std::string lack_;
};

}  // namespace welter
