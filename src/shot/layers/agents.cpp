#include "shot/layers/agents.h"

#include <fmt/format.h>

#include <utility>

#include "core/text.h"
#include "shot/layers/placements.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

constexpr Limits any_speed{-1e4, 1e4};

template <class T>
Array<T> numbers_of(std::span<const Value> items) {
    std::vector<T> numbers;
    for (const Value& item : items) numbers.push_back(T(item.is_number() ? item.number() : item.flag()));
    return numbers;
}

Attribute read_attribute(const Value& value) {
    const std::span<const Value> items = value.items();
    const auto all = [&](auto test) { return !items.empty() && std::ranges::all_of(items, test); };
    const auto whole_below = [](double limit) {
        return [limit](const Value& item) {
            return item.kind() == Value::Kind::flag ||
                   (item.kind() == Value::Kind::integer && std::abs(item.number()) < limit);
        };
    };
    Attribute attribute{.name = value.key(), .width = int(items.size())};
    if (value.key() == "Cd" && items.size() == 3) {
        attribute.meaning = Meaning::color;
        attribute.values = numbers_of<float>(items);
    } else if (all(whole_below(0x1p31))) {
        attribute.values = numbers_of<std::int32_t>(items);
    } else if (all(whole_below(0x1p63))) {
        attribute.values = numbers_of<std::int64_t>(items);
    } else if (all(&Value::is_number)) {
        attribute.values = numbers_of<double>(items);
    } else if (all(&Value::is_text)) {
        std::vector<std::string> words;
        for (const Value& item : items) words.push_back(item.text());
        attribute.values = Array<std::string>(std::move(words));
    } else {
        value.reject("give an attribute a number, text, or a list of either");
    }
    return attribute;
}

void keep_least(std::optional<double>& least, double number) { least = std::min(least.value_or(number), number); }

/// Turns the tables that bear on each agent of one layer into its settings.
class AgentReader {
public:
    AgentReader(const FrameRange& frames, RegionSet& regions, LayerGraph& graph)
        : frames_(frames), regions_(regions), graph_(graph) {}

    /// `levels` are in rising order of precedence, and `own` is the one that brought the agent in.
    /// Nothing if it is removed.
    std::optional<PlannedAgent> read(const Value& own, std::span<const Value> levels) {
        Value table = Value::of_table(own.label());
        for (const Value& level : levels) table = table.merged(level);
        if (read_flag(table, "remove", false)) return std::nullopt;
        if (own.key().empty() || own.key().find('/') != std::string::npos) {
            own.fail(fmt::format("an agent cannot be called '{}'; give it a name without /", own.key()));
        }
        PlannedAgent agent{read_placing(table), {}, {}};
        const LoadedAsset& asset = graph_.assets().asset(required(table, "asset", "\"soldier.toml\""), levels);
        agent.settings.asset = asset.asset;
        if (const Value* clip = table.find("clip")) {
            const Playback& playback = graph_.assets().playback(asset, *clip);
            agent.settings.motion = playback.motion;
            agent.settings.clip_speed = playback.speed;
        }
        if (agent.settings.motion && agent.settings.velocity != Vec3d{} && !std::exchange(warned_of_velocity_, true)) {
            graph_.reporter().warn(fmt::format("{}: velocity has no effect on {} or any agent with a clip; use travel",
                                               table.find("velocity")->place().text(), own.key()));
        }
        if (const Value* simulate = table.find("simulate")) {
            agent.settings.triggers = {};
            for (const Value& trigger : simulate->items()) add_trigger(trigger, agent);
        }
        if (const Value* attributes = table.find("attributes")) {
            for (const Value& attribute : attributes->entries()) agent.attributes.push_back(read_attribute(attribute));
            std::ranges::sort(agent.attributes, {}, &Attribute::name);
        }
        return agent;
    }

private:
    static AgentSettings read_placing(const Value& table) {
        AgentSettings agent{.name = table.key(),
                            .clip_offset = read_number(table, "clip_offset", {-1e6, 1e6}, 0),
                            .position = read_vector(table, "position", {}),
                            .heading = to_radians(read_number(table, "heading", any_number, 0)),
                            .scale = read_number(table, "scale", {1e-3, 1e3}, 1),
                            .snap = read_flag(table, "snap", true)};
        if (const Value* velocity = table.find("velocity")) agent.velocity = read_vector(*velocity, any_speed);
        if (const Value* travel = table.find("travel")) agent.travel = read_keyed(*travel, any_speed);
        if (const Value* muscle = table.find("muscle")) agent.muscle = read_keyed(*muscle, fraction);
        return agent;
    }

    void add_trigger(const Value& value, PlannedAgent& agent) {
        Triggers& triggers = agent.settings.triggers;
        if (!value.is_table()) {
            const std::optional<bool> automatic =
                value.is_text() && same_word(value.text(), "auto") ? true : value.as_flag();
            if (!automatic) value.reject("use \"auto\", false, or a table such as { frame = 1010 }");
            if (*automatic) keep_least(triggers.impact, Triggers::default_impact);
            triggers.unsupported = triggers.unsupported || *automatic;
            return;
        }
        static const Keys own{{"a trigger"}, {"frame", "impact", "unsupported", "region"}};
        static const Keys all = own + region_keys();
        all.check(value);
        if (const Value* frame = value.find("frame")) keep_least(triggers.frame, read_number(*frame, any_frame));
        if (const Value* impact = value.find("impact")) keep_least(triggers.impact, read_number(*impact, positive));
        triggers.unsupported = read_flag(value, "unsupported", false) || triggers.unsupported;
        if (const Value* regions = value.find("region")) {
            for (const Value& region : regions->items()) agent.regions.push_back(regions_.add(region, graph_, frames_));
        }
        if (const Value region = value.without(own.known); !region.entries().empty()) {
            agent.regions.push_back(regions_.add(region, graph_, frames_));
        }
    }

    FrameRange frames_;
    RegionSet& regions_;
    LayerGraph& graph_;
    bool warned_of_velocity_ = false;
};

/// The tables that name one agent.
struct Named {
    const Value* placement = nullptr;
    const Value* table = nullptr;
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

}  // namespace

const Keys& agent_keys() {
    static const Keys keys = Keys{{"an agent"},
                                  {"asset", "clip", "clip_offset", "position", "heading", "scale", "snap", "travel",
                                   "velocity", "simulate", "muscle", "attributes", "remove"}} +
                             asset_override_keys();
    return keys;
}

std::vector<PlannedAgent> read_agents(const Value& layer, const FrameRange& frames, RegionSet& regions,
                                      LayerGraph& graph, bool may_be_none) {
    std::vector<Value> placements;
    if (const Value* value = layer.find("placements")) {
        placements = read_placements(*value, read_vector(layer, "position", {}), frames.first, graph);
    }
    std::map<std::string_view, Named> named;
    for (const Value& placement : placements) named[placement.key()].placement = &placement;
    const std::vector<Value> globs = sort_out_tables(layer, named);
    std::vector<bool> glob_used(globs.size());

    AgentReader reader(frames, regions, graph);
    std::vector<PlannedAgent> agents;
    for (const auto& [name, tables] : named) {
        std::vector<Value> levels{layer};
        if (tables.placement != nullptr) levels.push_back(*tables.placement);
        for (std::size_t i = 0; i < globs.size(); ++i) {
            if (!matches_glob(globs[i].key(), name)) continue;
            levels.push_back(globs[i]);
            glob_used[i] = true;
        }
        if (tables.table != nullptr) levels.push_back(*tables.table);
        if (auto agent = reader.read(tables.placement != nullptr ? *tables.placement : *tables.table, levels)) {
            agents.push_back(std::move(*agent));
        } else if (tables.placement == nullptr && tables.table->entries().size() == 1 && tables.table->find("remove")) {
            warn_of_no_match(*tables.table, graph.reporter());
        }
    }
    for (std::size_t i = 0; i < globs.size(); ++i) {
        if (!glob_used[i]) warn_of_no_match(globs[i], graph.reporter());
    }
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
