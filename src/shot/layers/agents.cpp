#include "shot/layers/agents.h"

#include <fmt/format.h>

#include "core/text.h"
#include "shot/layers/agent_reader.h"
#include "shot/layers/placements.h"
#include "shot/values/globs.h"
#include "shot/values/quantities.h"
#include "shot/values/variety.h"

namespace welter {
namespace {

/// The tables that name one agent.
struct Named {
    const Value* skeleton = nullptr;
    const Value* placement = nullptr;
    const Value* table = nullptr;

    /// Null for an agent that only its table makes.
    [[nodiscard]] const Value* placed() const { return skeleton != nullptr ? skeleton : placement; }
};

/// Adds the layer's named agents to `named`, and gives its globs.
std::vector<Value> sort_out_tables(const Value& layer, std::map<std::string_view, Named>& named) {
    std::vector<Value> globs;
    const Value* agents = layer.find("agents");
    for (const Value& table : agents != nullptr ? agents->entries() : std::span<const Value>{}) {
        agent_keys().check(table);
        if (is_glob(table.key()) && !named.contains(table.key())) {
            globs.push_back(table);
        } else {
            named[table.key()].table = &table;
        }
    }
    if (named.size() > most_agents) {
        layer.fail(fmt::format("{} has more than {} agents; split it", layer.key(), most_agents));
    }
    return globs;
}

void warn_of_no_match(const Value& table, Reporter& reporter) {
    reporter.warn(fmt::format("{}: no agent fits '{}', so this has no effect; check the name", table.place().text(),
                              table.key()));
}

/// Keys may be in any letter case, so users expect the same of agents' names.
void warn_of_other_case(const std::map<std::string_view, Named>& named, Reporter& reporter) {
    std::multimap<std::string, const Value*> unplaced;
    for (const auto& [name, tables] : named) {
        if (tables.placed() == nullptr) unplaced.emplace(lower_case(name), tables.table);
    }
    for (const auto& [name, tables] : named) {
        if (unplaced.empty()) return;
        if (tables.placed() == nullptr) continue;
        while (const auto twin = unplaced.extract(lower_case(name))) {
            reporter.warn(fmt::format("{}: '{}' is another agent than '{}'; to change that one, match its letter case",
                                      twin.mapped()->place().text(), twin.mapped()->key(), name));
        }
    }
}

}  // namespace

PlannedAgent read_lone_agent(const Value& table, RegionSet& regions, LayerGraph& graph) {
    return AgentReader(graph.frames(), regions, graph).read(table, {&table, 1}).value();
}

std::vector<PlannedAgent> read_agents(const Value& layer, const FrameRange& frames, RegionSet& regions,
                                      LayerGraph& graph, bool may_be_none) {
    std::vector<Value> placements;
    if (const Value* value = layer.find("placements")) {
        const Value* position = layer.find("position");
        const bool is_one = position != nullptr && !has_variety(*position);
        placements = read_placements(*value, is_one ? read_vector(*position) : Vec3d{}, frames.first, graph);
    }
    std::map<std::string_view, Named> named;
    for (const Value& placement : placements) named[placement.key()].placement = &placement;
    std::optional<AnimatedCrowd> animation;
    if (layer.find("animation") != nullptr) {
        for (const Value& skeleton : animation.emplace(layer, frames, graph).placements())
            named[skeleton.key()].skeleton = &skeleton;
    } else if (const Value* assets = layer.find("assets")) {
        assets->fail("assets are for the skeletons of an animation; add animation = \"crowd.glb\", or use asset");
    }
    // An animation overrules what the layer says of where and how all its agents go.
    const Value for_skeletons = layer.without(
        std::vector<std::string>{"clip", "clip_offset", "position", "heading", "scale", "snap", "travel", "path"});
    const std::vector<Value> globs = sort_out_tables(layer, named);
    const GlobSet patterns = globs_in(globs, &Value::key);
    std::vector<bool> glob_used(globs.size());
    warn_of_other_case(named, graph.reporter());

    AgentReader reader(frames, regions, graph, read_number(layer, "seed", {-1e18, 1e18}, 0));
    std::vector<PlannedAgent> agents;
    for (const auto& [name, tables] : named) {
        std::vector<Value> levels{tables.skeleton != nullptr ? for_skeletons : layer};
        if (tables.skeleton != nullptr) levels.push_back(*tables.skeleton);
        if (tables.placement != nullptr) levels.push_back(*tables.placement);
        for (const std::size_t i : patterns.fitting(name)) {
            levels.push_back(globs[i]);
            glob_used[i] = true;
        }
        if (tables.table != nullptr) levels.push_back(*tables.table);
        const Value* placed = tables.placed();
        if (auto agent = reader.read(placed != nullptr ? *placed : *tables.table, levels,
                                     tables.skeleton != nullptr ? &*animation : nullptr)) {
            agents.push_back(std::move(*agent));
        } else if (placed == nullptr && tables.table->entries().size() == 1 && tables.table->find("remove")) {
            warn_of_no_match(*tables.table, graph.reporter());
        }
    }
    for (std::size_t i = 0; i < globs.size(); ++i) {
        if (!glob_used[i]) warn_of_no_match(globs[i], graph.reporter());
    }
    reader.check_groups();
    if (may_be_none) return agents;
    if (agents.empty() && !named.empty())
        layer.fail(layer.key() + " has every agent removed; keep one, or remove the layer");
    if (const Value* value = layer.find("placements"); agents.empty() && value != nullptr) {
        value->reject("it places no agent, so add some rows");
    }
    if (agents.empty()) {
        layer.fail(fmt::format("{0} has no agents; add placements = \"{0}.csv\" or a table [layers.{0}.agents.NAME]",
                               layer.key()));
    }
    return agents;
}

}  // namespace welter
