#include "shot/reuse/locking.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "core/text.h"
#include "shot/reuse/asset_bytes.h"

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

/// A take does not keep regions. Unless the part still has the same, the frame at which one fired stands for them.
Direction without_lost_regions(const Hold& hold, std::size_t part, int frame, const Hash& regions) {
    const Recipe& recipe = hold.recipe.part(part);
    Direction direction = recipe.phases[recipe.phase_at(frame)].direction;
    if (direction.regions == regions) return direction;
    direction.regions = {};
    for (const Event& event : hold.layer().events[hold.agent]) {
        if (event.cause != "region" || event.part != recipe.name) continue;
        const double fired = hold.layer().take.info().rate.frame_of(event.time);
        direction.trigger_frame = std::min(direction.trigger_frame.value_or(fired), fired);
    }
    return direction;
}

bool same_body(const Recipe& a, const Recipe& b) {
    return a.asset == b.asset && a.motion == b.motion && a.scale == b.scale && a.name == b.name &&
           std::ranges::equal(a.parts, b.parts, same_body);
}

std::span<const Detachment> made_before(const Recipe& recipe, int frame) {
    return {recipe.detachments.begin(), std::ranges::lower_bound(recipe.detachments, frame, {}, &Detachment::frame)};
}

std::span<const StoredChange> changes_before(const Recipe& recipe, int frame) {
    return {recipe.changes.begin(), std::ranges::lower_bound(recipe.changes, frame, {}, &StoredChange::frame)};
}

/// The hold that ends last. What has come off by then, and the clips that have been taken up, must be the same in all.
const Hold& last_of(std::span<const Hold> holds, const Hold& first, const std::string& name) {
    const Hold& last = *std::ranges::max_element(holds, {}, [](const Hold& hold) { return hold.lock->frames.last; });
    for (const Hold& hold : holds) {
        const int end = hold.lock->frames.last;
        if (hold_at(holds, hold.lock->frames.first - 1) != &hold && hold_at(holds, end - 1) != &hold && &hold != &last)
            continue;
        bool is_alike = same_body(hold.recipe, first.recipe) && same_body(hold.recipe, last.recipe);
        for (std::size_t i = 0; is_alike && i <= hold.recipe.parts.size(); ++i)
            is_alike = std::ranges::equal(made_before(hold.recipe.part(i), end), made_before(last.recipe.part(i), end),
                                          is_same) &&
                       std::ranges::equal(changes_before(hold.recipe.part(i), end),
                                          changes_before(last.recipe.part(i), end), is_same_change);
        if (is_alike) continue;
        const Hold& other = hold.take() != first.take() ? first : last;
        throw InputError(
            hold.lock->place,
            fmt::format(
                "{} has another asset, clip, scale or detachment in take {} than in take {}; lock it to one of them",
                name, hold.take(), other.take()));
    }
    return last;
}

/// Those of the take until its lock ends, and then those that the shot asks for.
std::vector<Detachment> spliced_detachments(const Recipe& locked, int end, const Recipe& free, const Asset& asset) {
    const std::span<const Detachment> kept = made_before(locked, end), overruled = made_before(free, end);
    if (std::ranges::equal(kept, overruled, is_same)) return free.detachments;
    std::vector<Detachment> all(kept.begin(), kept.end());
    for (const Detachment& later : std::span(free.detachments).subspan(overruled.size())) {
        if (std::ranges::count(all, later.joint, &Detachment::joint) == 0)
            all.push_back(plan_detachment(asset, all, later.joint, later.frame));
    }
    return all;
}

std::vector<StoredChange> spliced_changes(const Recipe& locked, int end, const Recipe& free) {
    const std::span<const StoredChange> kept = changes_before(locked, end);
    std::vector<StoredChange> all(kept.begin(), kept.end());
    all.insert(all.end(), free.changes.begin() + std::ssize(changes_before(free, end)), free.changes.end());
    return all;
}

/// A new skin on the same bodies is no change of motion. It is cut for all that any phase may part.
PuppetAgent look_under_locks(const Performer& free, const Performer& locked, PuppetCache& puppets) {
    const Recipe& recipe = locked.recipe;
    AgentSettings settings = free.orders[0].settings;
    for (std::size_t i = 0; i <= recipe.parts.size(); ++i) {
        settings.part(i).detachments = recipe.part(i).detachments;
        settings.part(i).changes = locked.orders[0].settings.part(i).changes;
        settings.part(i).cues.clear();
        for (const Phase& phase : recipe.part(i).phases)
            std::ranges::copy(phase.direction.cues, std::back_inserter(settings.part(i).cues));
    }
    PuppetAgent look = puppets.look_of(settings);
    for (std::size_t i = 0; i < look.parts.size(); ++i) look.parts[i].attributes = free.look.parts[i].attributes;
    return look;
}

/// Adds the phase that begins at `start`. Its direction is that of `source`, or with none what the shot asks.
/// If the shot has other bodies for the agent, it cannot direct its parts or constraints, and `first` does.
void add_phase(Recipe& recipe, int start, const Hold* source, const Performer* free, const Hold& first) {
    const bool fits = free != nullptr && same_body(free->recipe, recipe);
    for (std::size_t i = 0; i <= recipe.parts.size(); ++i) {
        const Direction* asked =
            fits || (free != nullptr && i == 0) ? &free->recipe.part(i).phases[0].direction : nullptr;
        Direction direction = without_lost_regions(source != nullptr ? *source : first, i, start,
                                                   asked != nullptr ? asked->regions : Hash{});
        if (source == nullptr && asked != nullptr) {
            const Direction own = std::exchange(direction, *asked);
            if (!fits) std::tie(direction.cues, direction.kicks) = std::tie(own.cues, own.kicks);
        }
        recipe.part(i).phases.push_back({start, std::move(direction)});
    }
}

/// `free` is the agent as the shot has it, or null.
Performer held(const Performer* free, std::span<const Hold> holds, Production& production) {
    const std::set<int> starts = phase_starts(holds);
    const Hold& first = *hold_at(holds, *std::next(starts.begin()));
    const std::string name = first.layer().crowd.agents[first.agent].name;
    const Hold& last = last_of(holds, first, name);
    Performer performer{last.layer().crowd.agents[last.agent], first.recipe};
    Recipe& recipe = performer.recipe;
    // In a shot that now begins earlier, it walks up to where its take has it.
    const int placed = first.recipe.placed_frame.value_or(first.layer().history->premise().placed_frame);
    recipe.placed_frame = placed > production.rules.placed_frame ? std::optional(placed) : std::nullopt;
    const bool fits = free != nullptr && same_body(free->recipe, recipe);
    for (std::size_t i = 0; i <= recipe.parts.size(); ++i) {
        recipe.part(i).phases.clear();
        recipe.part(i).detachments =
            fits ? spliced_detachments(last.recipe.part(i), last.lock->frames.last, free->recipe.part(i),
                                       *free->orders[0].settings.part(i).asset)
                 : last.recipe.part(i).detachments;
        recipe.part(i).changes =
            fits ? spliced_changes(last.recipe.part(i), last.lock->frames.last, free->recipe.part(i))
                 : last.recipe.part(i).changes;
    }
    for (const int start : starts) {
        const Hold* hold = hold_at(holds, start);
        const bool is_preroll = performer.orders.empty() && first.is_from_start();
        add_phase(recipe, start, hold == nullptr && (is_preroll || free == nullptr) ? &first : hold, free, first);
        Performer::Orders& orders = performer.orders.emplace_back(
            settings_of(name, recipe, performer.orders.size(), production.parts, *first.layer().take.chunks()));
        for (std::size_t i = 0; free != nullptr && i <= (fits ? recipe.parts.size() : 0); ++i) {
            if (recipe.part(i).phases.back().direction.regions == free->recipe.part(i).phases[0].direction.regions)
                orders.settings.part(i).triggers.regions = free->orders[0].settings.part(i).triggers.regions;
        }
        if (hold == nullptr) continue;
        Phase& phase = recipe.phases.back();
        phase.take = hold->take();
        phase.origin = hold->phase_at(start).take != 0 ? hold->phase_at(start).origin : hold->take();
        orders.script = std::make_shared<const TakeScript>(hold->lock->layer, hold->agent, phase.origin);
    }
    if (free == nullptr) return performer;
    performer.regions = free->regions;
    if (fits) performer.look = look_under_locks(*free, performer, production.puppets);
    performer.look.attributes = free->look.attributes;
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
