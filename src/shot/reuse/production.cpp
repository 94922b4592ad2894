#include "shot/reuse/production.h"

#include <fmt/format.h>

#include <set>
#include "shot/inputs/key.h"

namespace welter {

bool Performer::is_locked() const {
    return std::ranges::any_of(recipe.phases, [](const Phase& phase) { return phase.take != 0; });
}

std::pair<std::size_t, std::size_t> Performer::phases_in(const FrameRange& frames) const {
    return {recipe.phase_at(frames.first - 1), recipe.phase_at(frames.last - 1) + 1};
}

Hash Performer::lock_in(const Chapter& chapter) const {
    ByteWriter out;
    const auto [first, end] = phases_in(chapter.frames);
    for (std::size_t i = first; i < end; ++i) {
        if (!orders[i].script) continue;
        out.put(std::max(recipe.phases[i].first_frame, chapter.frames.first - 1));
        out.put(i + 1 < end ? recipe.phases[i + 1].first_frame : chapter.frames.last);
        out.put(recipe.phases[i].origin);
        orders[i].script->describe(chapter.block, out);
    }
    return out.bytes().empty() ? Hash{} : hash_of(out.bytes());
}

std::optional<std::size_t> Production::find(std::string_view name) const {
    const auto name_of = [](const Performer& performer) { return std::string_view(performer.look.name); };
    const auto found = std::ranges::lower_bound(cast, name, {}, name_of);
    if (found == cast.end() || name_of(*found) != name) return std::nullopt;
    return found - cast.begin();
}

std::vector<Chapter> Production::chapters() const {
    const int first = rules.first_frame, last = std::max(first, int(std::ceil(samples.back())));
    std::vector<Chapter> chapters;
    auto sample = samples.begin();
    for (int block = block_of(std::min<double>(first, samples.front())); sample != samples.end(); ++block) {
        const auto within = [&](int frame) { return std::clamp(frame, first, last); };
        chapters.push_back({block, {within(block * block_frames), within((block + 1) * block_frames)}});
        while (sample != samples.end() && block_of(*sample) == block) chapters.back().samples.push_back(*sample++);
    }
    return chapters;
}

std::vector<Hash> Production::regions_in(const FrameRange& frames) const {
    std::vector<Hash> prints, of_agents(cast.size());
    prints.reserve(region_prints.size());
    for (const auto& print : region_prints)
        prints.push_back(print({rules.rate.time_of(frames.first), rules.rate.time_of(frames.last)}));
    for (std::size_t agent = 0; agent < cast.size(); ++agent) {
        for (const std::size_t region : cast[agent].regions) {
            if (prints[region] != Hash{}) of_agents[agent] = key_of(of_agents[agent], prints[region]);
        }
    }
    return of_agents;
}

Premise Production::premise() const {
    const auto& [rate, first_frame, placed_frame, gravity, steps, substeps, hard_impact, agents, colliders,
                 surroundings] = rules;
    Premise premise{
        .rule_texts = {{"the solver's version", fmt::to_string(Crowd::version)},
                       {"fps", rate.denominator == 1 ? fmt::to_string(rate.numerator)
                                                     : fmt::format("{}/{}", rate.numerator, rate.denominator)},
                       {"the first frame", fmt::to_string(placed_frame)},
                       {"preroll", fmt::to_string(placed_frame - first_frame)},
                       {"gravity", fmt::format("[{}, {}, {}]", gravity.x, gravity.y, gravity.z)},
                       {"steps", fmt::to_string(rules.steps_in_frame())},
                       {"substeps", fmt::to_string(substeps)},
                       {"hard_impact", fmt::to_string(hard_impact)}},
        .steps = rules.steps_in_frame(),
        .placed_frame = placed_frame,
        .ground = ground.value_or(Hash{})};
    // These texts are exact: each number has as many digits as tell it from all others.
    ByteWriter all;
    for (const auto& [name, text] : premise.rule_texts) all.put_list(text);
    premise.rules = hash_of(all.bytes());
    std::set<Hash> used;
    for (const Performer& performer : cast) {
        for (std::size_t i = 0; i <= performer.recipe.parts.size(); ++i) {
            const Recipe& part = performer.recipe.part(i);
            used.insert({part.asset, part.motion, part.path});
            for (const StoredChange& change : part.changes) used.insert(change.motion);
        }
    }
    used.erase(Hash{});
    premise.parts.assign(used.begin(), used.end());
    return premise;
}

std::vector<CastMember> Production::members() const {
    std::vector<CastMember> members;
    members.reserve(cast.size());
    for (const Performer& performer : cast) members.push_back({performer.look.name, recipe_bytes(performer.recipe)});
    return members;
}

Performer make_performer(AgentSettings settings, std::span<const Hash> regions, Parts& parts) {
    Performer performer{{.name = settings.name}};
    for (std::size_t i = 0; i <= settings.parts.size(); ++i) {
        // Every field is named, so that a new one cannot be left out of the recipe.
        const auto& [name, asset, motion, clip_offset, clip_speed, position, heading, scale, snap, travel, velocity,
                     triggers, muscle, placed_frame, cues, detachments, inner_parts, mount, kicks, path, changes] =
            settings.part(i);
        const auto& [frame, impact, unsupported, region_list] = triggers;
        (i == 0 ? performer.recipe : performer.recipe.parts.emplace_back()) =
            Recipe{parts.add(asset),
                   parts.add(motion),
                   clip_offset,
                   position,
                   heading,
                   scale,
                   snap,
                   velocity,
                   placed_frame,
                   {{.direction = {clip_speed, travel, muscle, frame, impact, unsupported, regions[i], cues, kicks}}},
                   detachments,
                   i == 0 ? "" : name,
                   mount,
                   {},
                   parts.add(path)};
        for (const ClipChange& change : changes)
            performer.recipe.part(i).changes.push_back({change, parts.add(change.motion)});
    }
    performer.orders.push_back({std::move(settings)});
    return performer;
}

AgentSettings settings_of(const std::string& name, const Recipe& recipe, std::size_t phase, Parts& parts,
                          const Chunks& chunks) {
    const Direction& direction = recipe.phases[phase].direction;
    std::vector<AgentSettings> inner;
    inner.reserve(recipe.parts.size());
    for (const Recipe& part : recipe.parts) inner.push_back(settings_of(part.name, part, phase, parts, chunks));
    std::vector<ClipChange> changes;
    changes.reserve(recipe.changes.size());
    for (const StoredChange& change : recipe.changes) changes.push_back({change, parts.motion(change.motion, chunks)});
    return {.name = name,
            .asset = parts.asset(recipe.asset, chunks),
            .motion = parts.motion(recipe.motion, chunks),
            .clip_offset = recipe.clip_offset,
            .clip_speed = direction.clip_speed,
            .position = recipe.position,
            .heading = recipe.heading,
            .scale = recipe.scale,
            .snap = recipe.snap,
            .travel = direction.travel,
            .velocity = recipe.velocity,
            .triggers = {direction.trigger_frame, direction.impact, direction.unsupported},
            .muscle = direction.muscle,
            .placed_frame = recipe.placed_frame,
            .cues = direction.cues,
            .detachments = recipe.detachments,
            .parts = std::move(inner),
            .mount = recipe.mount,
            .kicks = direction.kicks,
            .path = parts.path(recipe.path, chunks),
            .changes = std::move(changes)};
}

}  // namespace welter
