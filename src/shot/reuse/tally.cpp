#include "shot/reuse/tally.h"

#include <fmt/format.h>

#include "core/text.h"

namespace welter {

Tally::Tally(const Production& production)
    : production_(production),
      is_simulated_(production.cast.size()),
      is_stale_(production.cast.size()),
      has_replayed_(production.cast.size()) {}

void Tally::add_work(const FrameRange& frames, std::size_t agents) {
    if (agents == 0) return;
    reuse_.simulated_agent_frames += std::int64_t(agents) * (frames.count() - 1);
    reuse_.simulated_frames = FrameRange{reuse_.simulated_frames.value_or(frames).first, frames.last};
}

void Tally::add_whole(const FrameRange& frames, const std::string& why) {
    // With no step in them they only repeat a checkpoint's pose.
    if (frames.count() == 1 && frames.first != production_.rules.first_frame) return;
    add_work(frames, production_.cast.size());
    is_simulated_.assign(is_simulated_.size(), true);
    if (why.empty()) return;
    if (!wholes_.empty() && wholes_.back().first.last == frames.first && wholes_.back().second == why) {
        wholes_.back().first.last = frames.last;
    } else {
        wholes_.emplace_back(frames, why);
    }
}

void Tally::add_part(const Precedent& precedent, const ChapterResult& result) {
    const Forerunner& run = precedent.run;
    if (reuse_.takes.empty()) {
        for (std::size_t old = 0; old < run.new_of.size(); ++old) {
            if (!run.new_of[old]) reuse_.removed.push_back(run.history->cast()[old].name);
        }
    }
    if (std::ranges::count(reuse_.takes, run.take) == 0) reuse_.takes.push_back(run.take);
    add_work(precedent.chapter.frames, result.simulated.size());
    for (const std::size_t agent : result.simulated) is_simulated_[agent] = true;
    for (const auto& [agent, frame, reason, by] : result.stale) {
        if (!is_stale_[agent]) reuse_.stale.push_back({production_.cast[agent].look.name, frame, reason, by});
        is_stale_[agent] = true;
    }
}

void Tally::add_pages(const Pages& pages) {
    for (const Event& event : pages.events) {
        if (event.kind == "trigger") triggered_.insert(event.element);
        breaks_ += event.kind == "break" || event.kind == "detach" ? 1 : 0;
    }
    for (std::size_t agent = 0; agent < pages.passages.size(); ++agent) {
        const Passage& passage = pages.passages[agent];
        const std::string& name = production_.cast[agent].look.name;
        quality_.add({passage.joint_frames, passage.joint_frames_over_5mm, passage.worst_joint_gap});
        if (passage.is_stranded != 0) stranded_.push_back(name);
        if (passage.replayed_from == infinity || has_replayed_[agent]) continue;
        has_replayed_[agent] = true;
        replayed_.push_back(name);
        first_replay_ = std::min(first_replay_, passage.replayed_from);
    }
}

Reuse Tally::reuse() const {
    Reuse reuse = reuse_;
    const int last = production_.chapters().back().frames.last;
    reuse.agent_frames = std::ssize(production_.cast) * (last - production_.rules.first_frame);
    reuse.simulated_agents = std::ranges::count(is_simulated_, true);
    reuse.is_total = reuse.simulated_agents == 0 && reuse.removed.empty();
    for (const auto& [frames, why] : wholes_)
        reuse.reasons.push_back(
            fmt::format("frames {} to {} {}", std::min(frames.first + 1, frames.last), frames.last, why));
    std::ranges::sort(reuse.takes);
    std::ranges::sort(reuse.stale, {}, [](const StaleAgent& agent) { return std::tie(agent.frame, agent.name); });
    return reuse;
}

void Tally::finish(LayerResult& result, Reporter& reporter) const {
    result.reuse = reuse();
    result.triggers = triggered_.size();
    result.breaks = breaks_;
    result.quality = figures();
    result.locked_agents = std::ranges::count_if(production_.cast, &Performer::is_locked);
    result.replayed_agents = replayed_.size();
    if (!stranded_.empty()) {
        reporter.warn(
            fmt::format("there is no ground over or under {}; check their positions and the layer's "
                        "`colliders`, or set snap = false",
                        listed(stranded_, 5)));
    }
    if (!replayed_.empty()) {
        reporter.warn(fmt::format(
            "{}: from frame {:g} on, the ground, other agents or the solver would move {} differently; being locked, "
            "they replay their take and give way to nothing",
            result.name, first_replay_, listed(replayed_, 5)));
    }
}

Quality Tally::figures() const {
    return {{"joint_frames", double(quality_.joint_frames)},
            {"joint_frames_over_5mm", double(quality_.joint_frames_over_5mm)},
            {"worst_joint_gap", quality_.worst_joint_gap}};
}

}  // namespace welter
