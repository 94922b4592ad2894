#include "shot/reuse/seeds.h"

#include <bit>

namespace welter {
namespace {

/// A lock that never had to replay has had no effect. Nor will one to the very take that is reused.
bool has_other_lock(const Performer& performer, const Precedent& precedent, const Passage& old) {
    if (old.replayed_from == infinity) {
        const auto [first, end] = performer.phases_in(precedent.chapter.frames);
        const auto is_idle = [&](const Phase& phase) { return phase.take == 0 || phase.take == precedent.run.take; };
        if (std::ranges::all_of(std::span(performer.recipe.phases).subspan(first, end - first), is_idle)) return false;
    }
    return performer.lock_in(precedent.chapter) != old.lock;
}

std::optional<Edit> own_edit(const Production& production, const Precedent& precedent, std::size_t agent) {
    const auto recipe = precedent.run.old_recipes.find(agent);
    if (recipe == precedent.run.old_recipes.end()) return std::nullopt;
    const Stretch stretch =
        stretch_of(*precedent.passage(agent), precedent.chapter.frames, precedent.run.history->premise());
    return first_edit(recipe->second, production.cast[agent].recipe, stretch);
}

void add_the_bereft(const Precedent& precedent, std::vector<Seed>& seeds) {
    const std::vector<CastMember>& cast = precedent.run.history->cast();
    for (std::size_t gone = 0; gone < cast.size(); ++gone) {
        if (precedent.run.new_of[gone]) continue;
        for (const Meeting& meeting : precedent.trace(precedent.pages->passages[gone]).meetings) {
            const double frame = precedent.chapter.frames.first + std::countr_zero(meeting.near);
            if (const auto agent = precedent.partner(meeting))
                seeds.push_back({*agent, frame, "no longer meets", cast[gone].name});
        }
    }
}

}  // namespace

std::vector<Seed> find_seeds(const Production& production, const Precedent& precedent, std::span<const Hash> starts,
                             std::span<const GroundChange> changed_ground) {
    const double first = precedent.chapter.frames.first;
    const std::vector<Hash> regions = production.regions_in(precedent.chapter.frames);
    std::vector<Seed> seeds;
    for (std::size_t agent = 0; agent < production.cast.size(); ++agent) {
        const Passage* old = precedent.passage(agent);
        if (old == nullptr) {
            seeds.push_back({agent, first, "is new"});
            continue;
        }
        if (const std::optional<Edit> edit = own_edit(production, precedent, agent))
            seeds.push_back({agent, edit->frame, edit->what});
        const auto change =
            std::ranges::find_if(changed_ground, [&](const GroundChange& each) { return each.reaches(*old); });
        if (has_other_lock(production.cast[agent], precedent, *old)) {
            seeds.push_back({agent, first, "has another lock"});
        } else if (change != changed_ground.end()) {
            seeds.push_back({agent, first, change->what()});
        } else if (regions[agent] != old->regions &&
                   (old->trigger_frame >= first || old->replayed_from != infinity ||
                    !production.cast[agent].recipe.parts.empty() ||
                    production.cast[agent].recipe.recovers_before(precedent.chapter.frames.last))) {
            seeds.push_back({agent, first, "has a region that changed"});
        } else if (starts[agent] != old->start) {
            seeds.push_back({agent, first, "carries on from an earlier change"});
        }
    }
    add_the_bereft(precedent, seeds);
    std::ranges::stable_sort(seeds, {}, &Seed::frame);
    return seeds;
}

}  // namespace welter
