#include "shot/reuse/locking.h"

#include <fmt/format.h>

#include <set>

#include "core/text.h"

namespace welter {
namespace {

/// One lock on one agent.
struct Hold {
    const Lock* lock = nullptr;
    std::size_t agent = 0;
    Recipe recipe;

    [[nodiscard]] const ApprovedLayer& layer() const { return *lock->layer; }
    [[nodiscard]] int take() const { return layer().take.number(); }
    /// Whether it holds the way from `frame` to the next.
    [[nodiscard]] bool covers(int frame) const { return frame >= lock->frames.first - 1 && frame < lock->frames.last; }
    /// Whether it begins with its take, whose preroll must then be as it was.
    [[nodiscard]] bool is_from_start() const { return lock->frames.first - 1 < layer().samples.front(); }
    [[nodiscard]] const Phase& phase_at(int frame) const { return recipe.phases[recipe.phase_at(frame)]; }
};

/// The last of them that holds the way from `frame` to the next, or null.
const Hold* hold_at(std::span<const Hold> holds, int frame) {
    const auto found = std::find_if(holds.rbegin(), holds.rend(), [&](const Hold& hold) { return hold.covers(frame); });
    return found == holds.rend() ? nullptr : &*found;
}

/// The frames at which phases begin. A take's own count too, so that what was let go there is let go again.
std::set<int> phase_starts(std::span<const Hold> holds) {
    std::set<int> starts{Phase().first_frame};
    const auto take_at = [&](int frame) {
        return hold_at(holds, frame) != nullptr ? hold_at(holds, frame)->take() : 0;
    };
    for (const Hold& hold : holds) {
        for (const int frame : {hold.lock->frames.first - 1, hold.lock->frames.last}) {
            if (take_at(frame) != take_at(frame - 1)) starts.insert(frame);
        }
        for (const Phase& phase : hold.recipe.phases) {
            if (hold_at(holds, phase.first_frame) == &hold) starts.insert(phase.first_frame);
        }
    }
    return starts;
}

/// A take does not keep regions. Unless the agent still has the same, the frame at which one fired stands for them.
Direction without_lost_regions(Direction direction, const Hold& hold, const Hash& regions) {
    if (direction.regions == regions) return direction;
    direction.regions = {};
    if (std::ranges::count(hold.layer().events[hold.agent], "region", &Event::cause) > 0) {
        const double fired = hold.layer().trigger_frames[hold.agent];
        direction.trigger_frame = std::min(direction.trigger_frame.value_or(fired), fired);
    }
    return direction;
}

bool same_body(const Recipe& a, const Recipe& b) {
    return a.asset == b.asset && a.motion == b.motion && a.scale == b.scale;
}

/// `free` is the agent as the shot has it, or null.
Performer held(const Performer* free, std::span<const Hold> holds, Production& production) {
    const std::set<int> starts = phase_starts(holds);
    const Hold& first = *hold_at(holds, *std::next(starts.begin()));
    Performer performer{first.layer().crowd.agents[first.agent], first.recipe};
    const std::string& name = performer.look.name;
    // In a shot that now begins earlier, it walks up to where its take has it.
    const int placed = first.recipe.placed_frame.value_or(first.layer().history->premise().placed_frame);
    performer.recipe.placed_frame = placed > production.rules.placed_frame ? std::optional(placed) : std::nullopt;
    if (free != nullptr) {
        performer.regions = free->regions;
        // A new skin on the same bodies is no change of motion.
        if (same_body(free->recipe, first.recipe)) performer.look = free->look;
        performer.look.attributes = free->look.attributes;
    }
    const Hash regions = free != nullptr ? free->recipe.phases[0].direction.regions : Hash{};
    performer.recipe.phases.clear();
    for (const int start : starts) {
        const Hold* hold = hold_at(holds, start);
        if (hold != nullptr && !same_body(hold->recipe, first.recipe)) {
            throw InputError(hold->lock->place,
                             fmt::format("{} has another asset, clip or scale in take {} than in take {}; lock it to "
                                         "one of them",
                                         name, hold->take(), first.take()));
        }
        const bool is_preroll = performer.orders.empty() && first.is_from_start();
        const Hold* source = hold == nullptr && (is_preroll || free == nullptr) ? &first : hold;
        Phase phase{start, source != nullptr ? without_lost_regions(source->phase_at(start).direction, *source, regions)
                                             : free->recipe.phases[0].direction};
        Performer::Orders orders{
            settings_of(name, performer.recipe, phase.direction, production.parts, *first.layer().take.chunks())};
        if (free != nullptr && phase.direction.regions == regions)
            orders.settings.triggers.regions = free->orders[0].settings.triggers.regions;
        if (hold != nullptr) {
            phase.take = hold->take();
            phase.origin = hold->phase_at(start).take != 0 ? hold->phase_at(start).origin : hold->take();
            orders.script = std::make_shared<const TakeScript>(hold->lock->layer, hold->agent, phase.origin);
        }
        performer.recipe.phases.push_back(std::move(phase));
        performer.orders.push_back(std::move(orders));
    }
    return performer;
}

/// What the shot asks of an agent that a lock overrules, if anything.
std::optional<Edit> overruled_edit(const Performer* free, const Hold& hold) {
    if (free == nullptr) return Edit{0, "was removed", true};
    const History& history = *hold.layer().history;
    const int start = history.chapters().front().frames.first;
    const Stretch stretch{{std::max(start, hold.lock->frames.first - 1), hold.lock->frames.last},
                          history.premise().steps,
                          std::nullopt,
                          hold.layer().trigger_frames[hold.agent]};
    Recipe asked = free->recipe;
    asked.placed_frame = hold.recipe.placed_frame;
    return first_edit(hold.recipe, asked, stretch);
}

void warn_of(const Lock& lock, bool is_lasting, const std::vector<std::string>& edits, Reporter& reporter) {
    const int take = lock.layer->take.number();
    reporter.warn(is_lasting
                      ? fmt::format("{}: locked agents keep the bodies, clip and place that they have in take {}, "
                                    "although {}; unlock them to apply that",
                                    lock.place.text(), take, listed(edits, 5))
                      : fmt::format("{}: {}; that applies only outside frames {} to {}, which are locked to take {}",
                                    lock.place.text(), listed(edits, 5), lock.frames.first, lock.frames.last, take));
}

}  // namespace

void apply_locks(std::span<const Lock> locks, Production& production, Reporter& reporter) {
    std::map<std::string_view, std::vector<Hold>> all_holds;
    for (const Lock& lock : locks) {
        for (const std::size_t agent : lock.agents) {
            const CastMember& member = lock.layer->history->cast()[agent];
            all_holds[member.name].push_back({&lock, agent, read_recipe(member.recipe)});
        }
    }
    std::vector<Performer> restored;
    std::map<std::pair<const Lock*, bool>, std::vector<std::string>> overruled;
    for (const auto& [name, holds] : all_holds) {
        const std::optional<std::size_t> agent = production.find(name);
        const Performer* free = agent ? &production.cast[*agent] : nullptr;
        for (const Hold& hold : holds) {
            if (const std::optional<Edit> edit = overruled_edit(free, hold))
                overruled[{hold.lock, edit->is_lasting}].push_back(fmt::format("{} {}", name, edit->what));
        }
        (agent ? production.cast[*agent] : restored.emplace_back()) = held(free, holds, production);
    }
    for (const auto& [kind, edits] : overruled) warn_of(*kind.first, kind.second, edits, reporter);
    if (restored.empty()) return;
    std::ranges::move(restored, std::back_inserter(production.cast));
    std::ranges::sort(production.cast, {}, [](const Performer& p) { return std::string_view(p.look.name); });
}

}  // namespace welter
