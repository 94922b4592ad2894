#pragma once

#include <set>

#include "shot/layers/agents.h"
#include "shot/layers/animated_crowd.h"
#include "shot/layers/paths.h"

namespace welter {

/// Turns the tables that bear on each agent of one layer into its settings.
class AgentReader {
public:
    AgentReader(const FrameRange& frames, RegionSet& regions, LayerGraph& graph, double seed = 0)
        : frames_(frames), regions_(regions), graph_(graph), seed_(seed), paths_(frames, graph) {}

    /// The tables that are `written` are in rising order of precedence, and `own` is the one that brought the agent in.
    /// Nothing if it is removed. `animation` has its skeleton, or is null.
    [[nodiscard]] std::optional<PlannedAgent> read(const Value& own, std::span<const Value> written,
                                                   const AnimatedCrowd* animation = nullptr);
    /// Throws InputError if a body of the agents read so far ignores a name that is nothing among them.
    void check_groups() const;

private:
    /// An agent or a part as it is being read.
    struct Member {
        const LoadedAsset* loaded = nullptr;
        /// With what it has from the one that it is in.
        Value table;
    };

    void read_direction(const Member& member, AgentSettings& settings, PlannedPart& planned);
    void read_paths(std::span<const Member> members, AgentSettings& agent);
    void add_trigger(const Value& value, Triggers& triggers, PlannedPart& planned);
    void read_detachments(std::span<const Member> members, AgentSettings& agent);

    FrameRange frames_;
    RegionSet& regions_;
    LayerGraph& graph_;
    double seed_;
    PathReader paths_;
    std::vector<const LoadedAsset*> assets_;
    std::set<const LoadedAsset*> known_assets_;
    /// By asset and joints, in order.
    std::map<std::pair<const Asset*, std::vector<int>>, std::vector<Detachment>> detachments_;
    bool warned_of_velocity_ = false;
};

}  // namespace welter
