#include "shot/reuse/spread.h"

#include <numeric>

namespace welter {

Spread::Spread(const Production& production, const Precedent& precedent, std::vector<Seed> seeds, Muster muster)
    : production_(production),
      precedent_(precedent),
      seeds_(std::move(seeds)),
      muster_(std::move(muster)),
      old_traces_(production.cast.size()),
      members_(production.cast.size()),
      is_stale_(production.cast.size()),
      troupe_(muster_(admit_seeds())) {
    if (member_count_ == members_.size() || precedent.chapter.frames.count() == 1) return;
    // A new agent is in the troupe already, and any box will do for it.
    std::vector<Boundsf> boxes(members_.size(), Boundsf{{}, {}});
    for (std::size_t agent = 0; agent < boxes.size(); ++agent) {
        if (const Passage* old = precedent.passage(agent)) boxes[agent] = old->bounds;
    }
    tree_.build(boxes);
}

const Trace& Spread::old_trace(std::size_t agent) {
    std::optional<Trace>& trace = old_traces_[agent];
    if (!trace) trace = precedent_.passage(agent) != nullptr ? precedent_.trace(*precedent_.passage(agent)) : Trace{};
    return *trace;
}

std::vector<std::size_t> Spread::admit(std::span<const std::size_t> agents) {
    std::vector<std::size_t> admitted;
    const auto add = [&](std::size_t agent) {
        if (members_[agent]) return;
        members_[agent] = member_count_++;
        admitted.push_back(agent);
    };
    std::ranges::for_each(agents, add);
    for (std::size_t next = 0; next < admitted.size();) {
        for (const Meeting& meeting : old_trace(admitted[next++]).meetings) {
            if (const auto partner = precedent_.partner(meeting)) add(*partner);
        }
    }
    return admitted;
}

std::vector<std::size_t> Spread::admit_seeds() {
    std::vector<std::size_t> agents(seeds_.size());
    std::ranges::transform(seeds_, agents.begin(), &Seed::agent);
    return admit(agents);
}

void Spread::mark(Seed seed) {
    if (is_stale_[seed.agent]) return;
    is_stale_[seed.agent] = true;
    stale_.push_back(std::move(seed));
}

void Spread::spread(const std::vector<Footprint>& footprints) {
    const int frame = troupe_.frame();
    const std::uint32_t bit = 1U << (frame - precedent_.chapter.frames.first);
    for (std::size_t next = 0; next < stale_.size() && stale_.size() < member_count_;) {
        const std::size_t agent = stale_[next++].agent;
        const auto reach = [&](std::size_t other) {
            if (!is_stale_[other]) mark({other, double(frame), "was reached by", production_.cast[agent].look.name});
        };
        for (const Encounter& encounter : footprints[members_[agent].value()].encounters)
            reach(troupe_.agent(encounter.other));
        for (const Meeting& meeting : old_trace(agent).meetings) {
            if ((meeting.near & bit) == 0) continue;
            if (const auto partner = precedent_.partner(meeting)) reach(*partner);
        }
    }
}

std::vector<std::size_t> Spread::outsiders_near(const std::vector<Footprint>& footprints, float margin, int last) {
    const int first = precedent_.chapter.frames.first, now = troupe_.frame();
    std::vector<std::size_t> found;
    for (const Seed& stale : stale_) {
        const Boundsf box = enclosing(footprints[members_[stale.agent].value()].bounds).grown(margin);
        tree_.query(box, [&](std::uint32_t other) {
            if (members_[other]) return;
            const auto bounds = std::span(old_trace(other).bounds).subspan(now - first, last - now + 1);
            if (std::ranges::any_of(bounds, [&](const Boundsf& there) { return there.overlaps(box); }))
                found.push_back(other);
        });
    }
    return found;
}

/// Each fetch costs the troupe a frame, and the colliders all frames so far. So those that follow in one chapter look
/// ahead and ever wider, and a troupe that has most agents already takes them all.
std::vector<std::size_t> Spread::whom_to_fetch(const std::vector<Footprint>& footprints) {
    if (member_count_ == members_.size()) return {};
    std::vector<std::size_t> agents = outsiders_near(footprints, 0, troupe_.frame());
    if (agents.empty()) return agents;
    constexpr int exact_fetches = 2;
    constexpr float first_margin = 0.25F;
    if (3 * member_count_ > 2 * members_.size()) {
        agents.resize(members_.size());
        std::iota(agents.begin(), agents.end(), 0);
    } else if (fetches_ >= exact_fetches) {
        agents = outsiders_near(footprints, std::ldexp(first_margin, fetches_ - exact_fetches),
                                precedent_.chapter.frames.last - 1);
    }
    return agents;
}

void Spread::fetch(std::span<const std::size_t> agents) {
    ++fetches_;
    Troupe late = muster_(admit(agents));
    while (late.frame() < troupe_.frame()) {
        late.attempt(false);
        late.accept();
    }
    troupe_.join(late.take_logs());
}

void Spread::advance() {
    for (const Seed& seed : seeds_) {
        if (seed.frame < troupe_.frame() + 1) mark(seed);
    }
    const std::size_t known = stale_.size();
    for (;;) {
        const std::vector<Footprint>& footprints = troupe_.attempt(member_count_ < members_.size());
        spread(footprints);
        const std::vector<std::size_t> agents = whom_to_fetch(footprints);
        if (agents.empty()) break;
        for (; stale_.size() > known; stale_.pop_back()) is_stale_[stale_.back().agent] = false;
        fetch(agents);
    }
    troupe_.accept();
}

std::vector<Seed> Spread::finish() {
    for (const Seed& seed : seeds_) mark(seed);
    return std::move(stale_);
}

}  // namespace welter
