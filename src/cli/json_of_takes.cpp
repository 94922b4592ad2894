#include "cli/json.h"

namespace welter::cli {
namespace {

constexpr std::size_t most_links_in_json = 16;

Json cause_of(const LayerDiff& layer, const std::optional<Cause>& cause) {
    if (!cause) return {};
    return {{"kind",
             std::array{"edit", "lock", "meeting", "ground", "rule", "liquid", "force"}.at(std::size_t(cause->kind))},
            {"frame", cause->frame},
            {"what", cause->what},
            {"by", cause->by ? Json(layer.agents[*cause->by].name) : Json()},
            {"layers", cause->layers}};
}

Json agent_of(const LayerDiff& layer, std::size_t place) {
    const AgentDiff& agent = layer.agents[place];
    const auto measure = [&](double Departure::* field, double factor = 1) {
        return agent.departure ? Json(*agent.departure.*field * factor) : Json();
    };
    return {{"name", agent.name},
            {"change", name_of(agent.verdict)},
            {"first_frame", measure(&Departure::first_frame)},
            {"distance", measure(&Departure::distance)},
            {"distance_frame", measure(&Departure::distance_frame)},
            {"end_distance", measure(&Departure::end_distance)},
            {"turn", measure(&Departure::turn, to_degrees(1.0))},
            {"look", agent.look},
            {"held", agent.is_held},
            {"cause", cause_of(layer, agent.cause)},
            {"chain", agent.cause ? Json(chain_text(layer, place, most_links_in_json)) : Json()}};
}

Json layer_of(const LayerDiff& layer) {
    Json agents = Json::array(), passed = Json::array();
    for (std::size_t place = 0; place < layer.agents.size(); ++place) {
        const AgentDiff& agent = layer.agents[place];
        if (agent.verdict != Verdict::same || agent.cause || agent.is_held)
            (agent.verdict != Verdict::same ? agents : passed).push_back(agent_of(layer, place));
    }
    const auto object = [](const ObjectDiff& each) {
        return Json{{"path", each.path}, {"change", name_of(each.verdict)}, {"first_frame", or_null(each.first_frame)}};
    };
    return {{"name", layer.name},
            {"kind", layer.kind},
            {"change", name_of(layer.verdict)},
            {"frames", or_null(layer.frames)},
            {"same_agents", std::ranges::count(layer.agents, Verdict::same, &AgentDiff::verdict)},
            {"agents", agents},
            {"involved_agents", passed},
            {"objects", list_of(layer.objects, object)}};
}

Json entry_of(const TakeEntry& take) {
    return {{"take", take.number},
            {"date", take.info.date},
            {"comment", take.info.comment},
            {"frames", take.fault.empty() ? json_of(take.info.frames) : Json()},
            {"complete", take.info.complete && take.fault.empty()},
            {"partial", take.info.is_partial},
            {"set", take.info.overrides},
            {"fault", take.fault.empty() ? Json() : Json(take.fault)},
            {"kept", take.is_kept},
            {"names", take.names},
            {"locked", take.is_wanted || !take.locked_by.empty()},
            {"readers", json_of(take.readers)},
            {"protected", take.is_held()}};
}

}  // namespace

Json json_of(const Reuse& reuse) {
    const auto stale = [](const StaleAgent& agent) {
        return Json{{"name", agent.name},
                    {"frame", agent.frame},
                    {"reason", agent.reason + (agent.by.empty() ? "" : " " + agent.by)},
                    {"by", agent.by.empty() ? Json() : Json(agent.by)}};
    };
    return {{"reused", reuse.is_total},
            {"takes", reuse.takes},
            {"reasons", reuse.reasons},
            {"simulated_agents", reuse.simulated_agents},
            {"simulated_frames", reuse.simulated_frames ? json_of(*reuse.simulated_frames) : Json()},
            {"simulated_agent_frames", reuse.simulated_agent_frames},
            {"agent_frames", reuse.agent_frames},
            {"stale", list_of(reuse.stale, stale)},
            {"removed", reuse.removed}};
}

Json json_of(const Compared& compared) {
    const TakeDiff& diff = compared.diff;
    const auto setting = [](const SettingDiff& each) {
        return Json{{"key", each.key}, {"before", or_null(each.before)}, {"after", or_null(each.after)}};
    };
    const auto is_same = [](const LayerDiff& layer) { return layer.verdict == Verdict::same; };
    return {{"before", compared.before.number()},
            {"after", compared.after.number()},
            {"same", diff.camera == Verdict::same && std::ranges::all_of(diff.layers, is_same)},
            {"camera", name_of(diff.camera)},
            {"settings", list_of(diff.settings, setting)},
            {"layers", list_of(diff.layers, layer_of)}};
}

Json json_of(const Listed& listed) { return {{"takes", list_of(listed.takes, entry_of)}}; }

Json json_of(const Kept& kept) {
    return {{"take", kept.take},
            {"kept", kept.is_kept},
            {"name", kept.name.empty() ? Json() : Json(kept.name)},
            {"former_take", or_null(kept.former_take)}};
}

Json json_of(const Collected& collected) {
    const GarbageResult& result = collected.result;
    return {{"removed", result.removed_takes},
            {"takes", list_of(result.held_takes, entry_of)},
            {"freed_bytes", result.freed_bytes},
            {"store_bytes", result.remaining_bytes}};
}

}  // namespace welter::cli
