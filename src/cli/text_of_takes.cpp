#include "cli/lines.h"
#include "core/text.h"

namespace welter::cli {
namespace {

constexpr std::size_t most_stale = 5;
constexpr std::size_t most_changes = 30;
constexpr std::size_t most_settings = 12;
constexpr std::size_t most_links = 3;

std::string takes_text(const std::vector<int>& takes) {
    std::vector<std::string> words;
    words.reserve(takes.size());
    for (const int take : takes) words.push_back(take == 0 ? "an interrupted run" : fmt::format("take {}", take));
    return listed(words);
}

std::string length_text(double metres) {
    if (metres < 1e-4) return "under 0.1 mm";
    return metres < 1 ? fmt::format("{:.1f} mm", metres * 1000) : fmt::format("{:.2f} m", metres);
}

std::string bytes_text(std::uint64_t bytes) {
    if (bytes < 1'000'000) return fmt::format("{:.1f} kB", double(bytes) / 1e3);
    return bytes < 1'000'000'000 ? fmt::format("{:.1f} MB", double(bytes) / 1e6)
                                 : fmt::format("{:.2f} GB", double(bytes) / 1e9);
}

void add_work(Lines& lines, const LayerResult& layer, bool is_dry) {
    const Reuse& reuse = layer.reuse;
    if (reuse.is_total) return;
    std::string rest;
    if (!reuse.takes.empty() && reuse.simulated_agent_frames != reuse.agent_frames)
        rest = (is_dry ? "; would reuse the rest from " : "; reused the rest from ") + takes_text(reuse.takes);
    if (reuse.simulated_frames) {
        const char* verb = !is_dry ? "simulated" : (reuse.stale.empty() ? "out of date:" : "out of date: at least");
        lines.add(
            "    {} {} of {} in frames {} to {}, {:.3g}% of the work{}", verb, reuse.simulated_agents,
            layer.elements > 0 ? counted(layer.elements, "element") : counted(layer.agents, "agent"),
            reuse.simulated_frames->first, reuse.simulated_frames->last,
            reuse.agent_frames > 0 ? 100.0 * double(reuse.simulated_agent_frames) / double(reuse.agent_frames) : 100,
            rest);
    } else if (!reuse.takes.empty()) {
        lines.add("    {}{}", is_dry ? "out of date" : "simulated nothing", rest);
    }
}

std::string change_of(const AgentDiff& agent) {
    const std::string look = agent.look.empty() ? "" : "differs in its " + listed(agent.look);
    if (!agent.departure)
        return agent.verdict == Verdict::restyled ? "moves the same, and " + look : name_of(agent.verdict);
    const Departure& by = *agent.departure;
    return fmt::format("from frame {:g}, by {} at {:g}{}", by.first_frame, length_text(by.distance), by.distance_frame,
                       look.empty() ? "" : ", and " + look);
}

void add_agents(Lines& lines, const LayerDiff& layer) {
    std::vector<std::size_t> shown;
    std::vector<std::string> held;
    for (std::size_t i = 0; i < layer.agents.size(); ++i) {
        if (layer.agents[i].verdict != Verdict::same) shown.push_back(i);
        if (layer.agents[i].is_held) held.push_back(layer.agents[i].name);
    }
    // Where a change begins comes before what it reached.
    std::ranges::stable_sort(shown, {}, [&](std::size_t i) {
        const AgentDiff& agent = layer.agents[i];
        return std::tuple(agent.verdict == Verdict::restyled, agent.cause && agent.cause->by,
                          agent.departure ? agent.departure->first_frame : -infinity);
    });
    for (const std::size_t i : first_of(shown, most_changes)) {
        const AgentDiff& agent = layer.agents[i];
        const bool has_chain = agent.departure && agent.cause;
        lines.add("    {}: {}{}", agent.name, change_of(agent),
                  has_chain ? ": " + chain_text(layer, i, most_links) : "");
    }
    lines.add_rest("    ", shown.size(), most_changes);
    if (!held.empty()) lines.add("    held by a lock: {}", listed(held, 6));
    if (!shown.empty() && !layer.has_causes) lines.add("    one of the takes is too old to tell causes");
}

void add_layer(Lines& lines, const LayerDiff& layer) {
    std::vector<std::string> facts;
    for (const Verdict verdict :
         {Verdict::changed, Verdict::added, Verdict::removed, Verdict::restyled, Verdict::same}) {
        const auto count = std::ranges::count(layer.agents, verdict, &AgentDiff::verdict);
        if (count > 0)
            facts.push_back(fmt::format("{} {}", counted(count, "agent"),
                                        verdict == Verdict::same ? "the same to the bit" : name_of(verdict)));
    }
    if (facts.empty()) facts.emplace_back(layer.verdict == Verdict::same ? "the same" : name_of(layer.verdict));
    if (!layer.agents.empty())
        facts.push_back(layer.frames ? fmt::format("over frames {:g} to {:g}", (*layer.frames)[0], (*layer.frames)[1])
                                     : "with no frame in common to compare");
    lines.add("  {} ({}): {}", layer.name, layer.kind, fmt::join(facts, ", "));
    add_agents(lines, layer);
    for (const ObjectDiff& object : first_of(layer.objects, most_changes))
        lines.add("    {}: {}", object.path.substr(1),
                  object.first_frame ? fmt::format("from frame {:g}", *object.first_frame) : name_of(object.verdict));
    lines.add_rest("    ", layer.objects.size(), most_changes);
}

/// Why `gc` leaves a take.
std::string holds_of(const TakeEntry& take) {
    std::vector<std::string> holds;
    if (take.is_latest) holds.emplace_back("latest");
    if (take.is_latest_whole && !take.is_latest) holds.emplace_back("latest of the whole shot");
    if (take.is_kept) holds.push_back(take.names.empty() ? "kept" : "kept as " + listed(take.names));
    if (take.is_wanted) holds.emplace_back("the shot is locked to it");
    if (!take.locked_by.empty()) holds.push_back("locked to by " + takes_text(take.locked_by));
    for (const std::filesystem::path& reader : take.readers) holds.push_back("read by " + reader.string());
    return fmt::to_string(fmt::join(holds, "; "));
}

}  // namespace

std::string total_reuse_text(const Reuse& reuse, bool is_dry) {
    return (is_dry ? "up to date in " : "reused all of it from ") + takes_text(reuse.takes);
}

void add_reuse(Lines& lines, const LayerResult& layer, bool is_dry) {
    const Reuse& reuse = layer.reuse;
    add_work(lines, layer, is_dry);
    const bool has_work = reuse.simulated_frames || !reuse.takes.empty();
    for (const std::string& reason : reuse.reasons)
        lines.add("    {}{}", has_work ? "  " : (is_dry ? "out of date: " : "recorded: "), reason);
    if (!reuse.removed.empty()) lines.add("      removed: {}", listed(reuse.removed, most_stale));
    for (const StaleAgent& agent : first_of(reuse.stale, most_stale))
        lines.add("      {} {}{}, from frame {:g}", agent.name, agent.reason, agent.by.empty() ? "" : " " + agent.by,
                  std::floor(agent.frame));
    lines.add_rest("      ", reuse.stale.size(), most_stale);
    if (layer.locked_agents > 0)
        lines.add("    {} locked{}", counted(layer.locked_agents, layer.elements > 0 ? "element" : "agent"),
                  is_dry ? "" : fmt::format(", of which {} had to replay", layer.replayed_agents));
}

void add(Lines& lines, const Compared& compared) {
    lines.add("from {} to {}", compared.before.place().text(), compared.after.place().text());
    for (const SettingDiff& setting : first_of(compared.diff.settings, most_settings))
        lines.add("  {}: {} → {}", setting.key, setting.before.value_or("not set"), setting.after.value_or("not set"));
    lines.add_rest("  ", compared.diff.settings.size(), most_settings);
    if (compared.diff.camera != Verdict::same) lines.add("  the camera: {}", name_of(compared.diff.camera));
    for (const LayerDiff& layer : compared.diff.layers) add_layer(lines, layer);
}

void add(Lines& lines, const Listed& listed) {
    lines.add("{} has {}", listed.shot.string(), counted(listed.takes.size(), "take"));
    for (const TakeEntry& take : listed.takes) {
        const TakeInfo& info = take.info;
        std::vector<std::string> facts{take.fault};
        if (take.fault.empty())
            facts = {info.date, fmt::format("frames {} to {}", info.frames.first, info.frames.last)};
        if (!info.complete) facts.emplace_back("incomplete");
        if (info.is_partial) facts.emplace_back("partial");
        for (const std::string& text : info.overrides) facts.push_back("--set " + text);
        if (take.is_held()) facts.push_back("[" + holds_of(take) + "]");
        if (!info.comment.empty()) facts.push_back(info.comment);
        lines.add("{:>4}  {}", take.number, fmt::join(facts, "  "));
    }
}

void add(Lines& lines, const Kept& kept) {
    if (!kept.is_kept) {
        lines.add("take {} of {} is no longer kept", kept.take, kept.shot.string());
        return;
    }
    lines.add("kept take {} of {}{}", kept.take, kept.shot.string(), kept.name.empty() ? "" : " as " + kept.name);
    if (kept.former_take) lines.add("take {} had that name, and stays kept without it", *kept.former_take);
}

void add(Lines& lines, const Collected& collected) {
    const GarbageResult& result = collected.result;
    lines.add("{} {} of {}{}", collected.is_dry ? "would remove" : "removed",
              counted(result.removed_takes.size(), "take"), collected.shot.string(),
              result.removed_takes.empty() ? "" : fmt::format(": {}", fmt::join(result.removed_takes, ", ")));
    for (const TakeEntry& take : result.held_takes) lines.add("  take {} stays: {}", take.number, holds_of(take));
    lines.add("{} {}, which leaves {} in the store", collected.is_dry ? "would free" : "freed",
              bytes_text(result.freed_bytes), bytes_text(result.remaining_bytes));
}

}  // namespace welter::cli
