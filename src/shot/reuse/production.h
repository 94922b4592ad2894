#pragma once

#include "shot/reuse/edits.h"
#include "shot/reuse/parts.h"
#include "shot/reuse/take_script.h"
#include "solvers/crowd/puppet_maker.h"

namespace welter {

/// One agent, under whatever locks it has.
struct Performer {
    /// What the solver is given in one phase.
    struct Orders {
        AgentSettings settings;
        /// Null unless it is locked.
        std::shared_ptr<const TakeScript> script;
    };

    PuppetAgent look;
    Recipe recipe;
    /// One for each phase of the recipe.
    std::vector<Orders> orders;
    /// Those of its own and its parts' triggers, as places in `Production::region_prints`.
    std::vector<std::size_t> regions;

    /// For the way from `frame` to the next.
    [[nodiscard]] const Orders& orders_at(int frame) const { return orders[recipe.phase_at(frame)]; }
    [[nodiscard]] bool is_locked() const;
    /// The phases that bear on the samples and steps of some frames, from the first to one past the last.
    [[nodiscard]] std::pair<std::size_t, std::size_t> phases_in(const FrameRange& frames) const;
    /// Stands for what its locks ask in a chapter; zero for nothing.
    [[nodiscard]] Hash lock_in(const Chapter& chapter) const;
};

/// All that a crowd layer is to simulate and record.
struct Production {
    /// Without agents.
    CrowdSettings rules;
    /// Stands for the colliders and the surroundings. Nothing in a dry run that cannot know them yet.
    std::optional<Hash> ground;
    /// In order of name.
    std::vector<Performer> cast;
    Parts parts;
    PuppetCache puppets;
    /// The frames to record, increasing.
    std::vector<double> samples;
    /// As `KeyedRegion::print`.
    std::vector<std::function<Hash(const TimeSpan&)>> region_prints;

    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
    /// Those that it is to have, without their ground.
    [[nodiscard]] std::vector<Chapter> chapters() const;
    /// For each agent, `Passage::regions` in a chapter of these frames.
    [[nodiscard]] std::vector<Hash> regions_in(const FrameRange& frames) const;
    [[nodiscard]] Premise premise() const;
    [[nodiscard]] std::vector<CastMember> members() const;
};

/// An agent with no lock and no puppet yet. `regions` stand for those of its triggers, part by part.
[[nodiscard]] Performer make_performer(AgentSettings settings, std::span<const Hash> regions, Parts& parts);

/// The settings that a recipe gives in one phase, but for their regions. `chunks` have its assets and motions.
[[nodiscard]] AgentSettings settings_of(const std::string& name, const Recipe& recipe, std::size_t phase, Parts& parts,
                                        const Chunks& chunks);

}  // namespace welter
