#include "shot/diff/evidence.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "shot/reuse/edits.h"

namespace welter {
namespace {

/// A chapter that both histories have.
struct Overlap {
    const History& before;
    const History& after;
    const Chapter& old;
    const Chapter& now;
    std::shared_ptr<const Pages> old_pages = before.pages(old.block);
    std::shared_ptr<const Pages> new_pages = after.pages(now.block);
    FrameRange frames{now.frames.first, std::min(old.frames.last, now.frames.last)};
};

double onset_in(const Overlap& both, const Passage& old, const Passage& now) {
    if (both.old.frames.first != both.now.frames.first) return both.frames.first;
    double onset = both.old.frames == both.now.frames && old.end != now.end ? both.frames.last : infinity;
    if (old.replayed_from != now.replayed_from)
        onset = std::min(onset, std::min(old.replayed_from, now.replayed_from) + 1);
    if (old.trace == now.trace) return onset;
    const Trace a = read_trace(*both.before.chunks(), old.trace), b = read_trace(*both.after.chunks(), now.trace);
    for (std::size_t i = 0; i < std::min(a.bounds.size(), b.bounds.size()); ++i) {
        if (a.bounds[i].low != b.bounds[i].low || a.bounds[i].high != b.bounds[i].high)
            return std::min(onset, both.frames.first + double(i) + 1);
    }
    return onset;
}

/// The take to which a recipe locks the way from `frame` to the next, or 0.
int locked_take(const Recipe& recipe, double frame) { return recipe.phases[recipe.phase_at(int(frame))].take; }

Cause lock_cause(int before, int after, double frame) {
    return {CauseKind::lock, frame,
            after != 0 ? fmt::format("is locked to take {}", after)
                       : fmt::format("is no longer locked to take {}", before)};
}

void compare_recipes(const Overlap& both, const Passage& old, const Passage& now, Evidence& evidence) {
    const Bytes &old_bytes = both.before.cast()[evidence.before.value()].recipe,
                &new_bytes = both.after.cast()[evidence.after.value()].recipe;
    if (evidence.edit || old_bytes == new_bytes) return;
    const Recipe a = read_recipe(old_bytes), b = read_recipe(new_bytes);
    const double replay = std::min(old.replayed_from, now.replayed_from);
    for (int frame = both.frames.first; frame <= both.frames.last && replay != infinity && !evidence.lock; ++frame) {
        const int before = locked_take(a, frame - 1), after = locked_take(b, frame - 1);
        if (before != after) evidence.lock = lock_cause(before, after, std::max<double>(frame, replay));
    }
    const std::optional<Edit> edit = first_edit(a, b, stretch_of(old, both.frames, both.after.premise()));
    if (!edit) return;
    // A lock brings the settings of its take with it.
    const int before = locked_take(a, edit->frame), after = locked_take(b, edit->frame);
    evidence.edit = after != 0 && after != before ? lock_cause(before, after, edit->frame)
                                                  : Cause{CauseKind::edit, edit->frame, edit->what};
}

std::vector<GroundChange> changes_in(const Overlap& both) {
    if (both.old.ground == both.now.ground) return {};
    return ground_changes(both.before.chunks()->read(both.old.ground), both.after.chunks()->read(both.now.ground));
}

void add_chapter(const Overlap& both, std::vector<Evidence>& all) {
    const std::vector<GroundChange> changes = changes_in(both);
    tbb::parallel_for(std::size_t(0), all.size(), [&](std::size_t agent) {
        Evidence& evidence = all[agent];
        if (!evidence.before || !evidence.after || evidence.onset < both.frames.first) return;
        const Passage &old = both.old_pages->passages[*evidence.before],
                      &now = both.new_pages->passages[*evidence.after];
        evidence.onset = std::min(evidence.onset, onset_in(both, old, now));
        compare_recipes(both, old, now, evidence);
        // A passage tells only of the first trigger among an agent's parts and recoveries.
        const auto has_more_triggers = [&] {
            const Recipe recipe = read_recipe(both.after.cast()[*evidence.after].recipe);
            return !recipe.parts.empty() || recipe.recovers_before(both.frames.last);
        };
        evidence.has_changed_region |= old.regions != now.regions && (old.trigger_frame != now.trigger_frame ||
                                                                      (old.end != now.end && has_more_triggers()));
        const auto change = std::ranges::find_if(changes, [&](const GroundChange& each) { return each.reaches(old); });
        if (change == changes.end()) return;
        if (evidence.near_changed_ground == infinity || evidence.onset > both.frames.first)
            evidence.changed_ground.kind = change->kind;
        evidence.near_changed_ground = std::min<double>(evidence.near_changed_ground, both.frames.first);
    });
}

/// An event that only one of two lists has shows before the poses may.
void add_events(const Overlap& both, const FrameRate& rate, const LayerDiff& layer, std::vector<Evidence>& all) {
    const auto add_missing = [&](const std::vector<Event>& events, const std::vector<Event>& others) {
        const auto order = [](const Event& event) { return std::tie(event.time, event.element); };
        for (const Event& event : events) {
            const double frame = std::floor(rate.frame_of(event.time + time_tolerance)) + 1;
            if (frame > both.frames.last ||
                std::ranges::count(std::ranges::equal_range(others, order(event), {}, order), event) > 0)
                continue;
            double& onset =
                all[std::ranges::lower_bound(layer.agents, event.element, {}, &AgentDiff::name) - layer.agents.begin()]
                    .onset;
            onset = std::min(onset, frame);
        }
    };
    add_missing(both.old_pages->events, both.new_pages->events);
    add_missing(both.new_pages->events, both.old_pages->events);
}

}  // namespace

std::vector<Evidence> gather_evidence(const History& before, const History& after, const FrameRate& rate,
                                      LayerDiff& layer) {
    std::vector<Evidence> all;
    const double start = after.chapters().front().frames.first;
    for (const AgentDiff& agent : layer.agents) {
        Evidence& evidence = all.emplace_back(Evidence{before.find(agent.name), after.find(agent.name)});
        if (agent.departure) evidence.onset = std::max(start, std::ceil(agent.departure->first_frame));
        if (!evidence.before || !evidence.after)
            evidence.edit = Cause{CauseKind::edit, start, evidence.after ? "was added" : "was removed"};
    }
    for (const Chapter& now : after.chapters()) {
        const std::shared_ptr<const Pages> pages = after.pages(now.block);
        for (std::size_t agent = 0; agent < all.size(); ++agent) {
            if (const auto place = all[agent].after)
                layer.agents[agent].is_held |= pages->passages[*place].replayed_from != infinity;
        }
        const Chapter* old = before.chapter(now.block);
        if (old == nullptr) continue;
        const Overlap both{before, after, *old, now};
        add_events(both, rate, layer, all);
        add_chapter(both, all);
    }
    return all;
}

}  // namespace welter
