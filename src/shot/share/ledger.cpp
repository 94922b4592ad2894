#include "shot/share/ledger.h"

#include <numeric>

#include "geometry/box_tree.h"

namespace welter {

Ledger::Ledger(const Production& production, const Chunks& chunks)
    : production_(production), chunks_(chunks), entries_(production.cast.size()) {
    groups_.reset(entries_.size());
    make_all_due();
}

void Ledger::make_all_due() {
    due_.resize(entries_.size());
    std::iota(due_.begin(), due_.end(), 0);
}

void Ledger::start_from(const Precedent& precedent, std::span<const Seed> seeds) {
    ++share_count_;
    for (std::size_t agent = 0; agent < entries_.size(); ++agent) {
        const Passage* old = precedent.passage(agent);
        if (old == nullptr) continue;
        Entry& entry = entries_[agent] = {*old, {share_count_}};
        for (const Meeting& meeting : precedent.trace(*old).meetings) {
            if (const auto partner = precedent.partner(meeting))
                groups_.join(agent, entry.partners.emplace_back(*partner));
        }
    }
    std::vector<std::size_t> agents;
    for (const Seed& seed : seeds) entries_[agents.emplace_back(seed.agent)].shares.clear();
    due_ = groups_of(agents);
}

const Passage* Ledger::passage(std::size_t agent) const {
    return entries_[agent].passage.end != Hash{} ? &entries_[agent].passage : nullptr;
}

void Ledger::add(std::span<const std::size_t> agents, ShareAnswer answer) {
    ++share_count_;
    for (std::size_t i = 0; i < agents.size(); ++i) {
        Entry& entry = entries_[agents[i]];
        const Passage &old = entry.passage, &now = answer.passages.at(i);
        // Whom a locked agent met in a try that was taken back has had a say too.
        const bool is_same = old.end == now.end && old.poses == now.poses && old.bounds == now.bounds &&
                             (old.trace == now.trace || !production_.cast[agents[i]].is_locked());
        entry = {.passage = now, .shares = is_same ? entry.shares : std::vector<int>{}, .is_added = true};
        entry.shares.push_back(share_count_);
    }
    for (const auto& [one, other] : answer.meetings) {
        entries_.at(one).partners.push_back(other);
        entries_.at(other).partners.push_back(one);
        groups_.join(one, other);
    }
    for (Event& event : answer.events) {
        const std::size_t agent = production_.find(event.element).value();
        entries_[agent].events.push_back(std::move(event));
    }
}

bool Ledger::come_within(float margin, std::size_t one, std::size_t other) {
    for (Entry* entry : {&entries_[one], &entries_[other]}) {
        if (!entry->bounds) entry->bounds = read_trace(chunks_, entry->passage.trace).bounds;
    }
    const std::vector<Boundsf>&mine = *entries_[one].bounds, &theirs = *entries_[other].bounds;
    for (std::size_t frame = 0; frame < mine.size(); ++frame) {
        if (mine[frame].grown(margin).overlaps(theirs.at(frame))) return true;
    }
    return false;
}

std::vector<std::size_t> Ledger::groups_of(std::span<const std::size_t> agents) {
    std::vector<bool> is_wanted(entries_.size());
    for (const std::size_t agent : agents) is_wanted[groups_.find(agent)] = true;
    std::vector<std::size_t> members;
    for (std::size_t agent = 0; agent < entries_.size(); ++agent) {
        if (is_wanted[groups_.find(agent)]) members.push_back(agent);
    }
    return members;
}

void Ledger::settle(float margin) {
    std::vector<Boundsf> boxes(entries_.size());
    std::ranges::transform(entries_, boxes.begin(), [](const Entry& entry) { return entry.passage.bounds; });
    BoxTree tree;
    tree.build(boxes);

    std::vector<std::size_t> doubtful;
    for (const std::size_t agent : due_) {
        const std::vector<int>& mine = entries_[agent].shares;
        tree.query(boxes[agent], [&](std::uint32_t other) {
            if (std::ranges::find_first_of(mine, entries_[other].shares) != mine.end()) return;
            if (come_within(0, agent, other)) groups_.join(doubtful.emplace_back(agent), other);
        });
    }
    due_ = groups_of(doubtful);
    for (const std::size_t agent : due_) {
        if (entries_[agent].passage.trigger_frame == infinity) continue;
        tree.query(boxes[agent].grown(margin), [&](std::uint32_t other) {
            if (groups_.find(agent) != groups_.find(other) && come_within(margin, agent, other))
                groups_.join(agent, other);
        });
    }
    due_ = groups_of(doubtful);
}

Pages Ledger::pages() const {
    Pages pages{std::vector<Passage>(entries_.size())};
    for (std::size_t agent = 0; agent < entries_.size(); ++agent) {
        const Entry& entry = entries_[agent];
        if (!entry.is_added) continue;
        pages.passages[agent] = entry.passage;
        pages.events.insert(pages.events.end(), entry.events.begin(), entry.events.end());
    }
    return pages;
}

}  // namespace welter
