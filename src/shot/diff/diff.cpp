#include <fmt/format.h>

#include <map>

#include "core/text.h"
#include "shot/diff/comparison.h"
#include "shot/shot.h"
#include "shot/values/value.h"

namespace welter {
namespace {

using Settings = std::map<std::string, std::string>;

void flatten(const Value& table, const std::string& prefix, Settings& settings) {
    for (const Value& entry : table.entries()) {
        if (entry.is_table() && entry.shorthand() != nullptr)
            settings[prefix + entry.key()] = entry.shorthand()->shown();
        if (entry.is_table()) {
            flatten(entry, prefix + entry.key() + ".", settings);
        } else {
            settings[prefix + entry.key()] = entry.shown();
        }
    }
}

Settings settings_of(const Take& take) {
    Settings settings;
    flatten(parse_shot(take.info().shot_text, take.place().file, take.info().overrides), "", settings);
    // These may have come from --frames.
    settings["shot.frames"] = fmt::format("[{}, {}]", take.info().frames.first, take.info().frames.last);
    return settings;
}

std::vector<SettingDiff> compare_settings(const Settings& before, const Settings& after) {
    std::map<std::string, SettingDiff> all;
    for (const auto& [key, text] : before) all[key].before = text;
    for (const auto& [key, text] : after) all[key].after = text;
    std::vector<SettingDiff> changed;
    for (const auto& [key, setting] : all) {
        if (setting.before != setting.after) changed.push_back({key, setting.before, setting.after});
    }
    return changed;
}

/// The layers compared so far that changed, and that one of a layer's keys names.
std::vector<std::string> changed_sources(const std::string& layer, const std::string& key, const Settings& settings,
                                         const TakeDiff& earlier) {
    const auto sources = settings.find("layers." + layer + "." + key);
    std::vector<std::string> names;
    for (const LayerDiff& other : earlier.layers) {
        const auto is_named = [&](char end) {
            return sources->second.find('"' + other.name + end) != std::string::npos;
        };
        const auto is_its = [&](const SettingDiff& setting) {
            return setting.key.starts_with("layers." + other.name + ".");
        };
        const bool has_changed = other.verdict != Verdict::same || std::ranges::any_of(earlier.settings, is_its);
        if (has_changed && sources != settings.end() && (is_named('"') || is_named('/'))) names.push_back(other.name);
    }
    return names;
}

TimeSpan shared_span(const Take& before, const Take& after) {
    const TimeSpan a = before.info().span(), b = after.info().span();
    return {std::max(a.first, b.first), std::min(a.last, b.last)};
}

void compare_layers(const TakeLayer& before, const TakeLayer& after, const ChangedSources& sources, LayerDiff& layer,
                    Reporter& reporter) {
    const LayerRoot &old = before.take.root(before.index), &now = after.take.root(after.index);
    const FrameRate& rate = after.take.info().rate;
    if (old.form != now.form) {
        layer.verdict = Verdict::changed;
    } else if (now.form == LayerForm::puppets) {
        compare_agents(before, after, layer, reporter);
        if (old.history && now.history)
            find_causes(*before.take.history(before.index), *after.take.history(after.index), rate, sources, layer);
    } else if (const TimeSpan span = shared_span(before.take, after.take); old.chunk != now.chunk) {
        layer.objects = compare_objects(*before.take.scene(before.index), *after.take.scene(after.index), span, rate);
    }
    const auto differs = [](const AgentDiff& agent) { return agent.verdict != Verdict::same; };
    if (!layer.objects.empty() || std::ranges::any_of(layer.agents, differs)) layer.verdict = Verdict::changed;
}

Verdict compare_cameras(const Take& before, const Take& after) {
    const std::optional<Hash>&old = before.manifest().camera, &now = after.manifest().camera;
    if (old == now) return Verdict::same;
    if (!old || !now) return now ? Verdict::added : Verdict::removed;
    const bool is_same =
        compare_objects(*before.camera(), *after.camera(), shared_span(before, after), after.info().rate).empty();
    return is_same ? Verdict::same : Verdict::changed;
}

}  // namespace

TakeDiff diff_takes(const Take& before, const Take& after, Reporter& reporter) {
    const Settings settings = settings_of(after);
    TakeDiff diff{.camera = compare_cameras(before, after),
                  .settings = compare_settings(settings_of(before), settings)};
    const auto has = [](const Take& take, const LayerInfo& layer) {
        return std::ranges::count(take.layers(), layer.name, &LayerInfo::name) > 0;
    };
    for (std::size_t index = 0; index < after.layers().size(); ++index) {
        const LayerInfo& info = after.layers()[index];
        LayerDiff layer{info.name, info.kind, has(before, info) ? Verdict::same : Verdict::added};
        if (has(before, info)) {
            compare_layers({before, before.find_layer(info.name)}, {after, index},
                           {changed_sources(info.name, "colliders", settings, diff),
                            changed_sources(info.name, "liquids", settings, diff)},
                           layer, reporter);
        }
        diff.layers.push_back(std::move(layer));
    }
    for (const LayerInfo& info : before.layers()) {
        if (!has(after, info)) diff.layers.push_back({info.name, info.kind, Verdict::removed});
    }
    return diff;
}

std::vector<std::size_t> chain_of(const LayerDiff& layer, std::size_t agent) {
    std::vector<std::size_t> chain;
    for (std::optional link = agent; link;) {
        const std::optional<Cause>& cause = layer.agents[chain.emplace_back(*link)].cause;
        link = cause ? cause->by : std::nullopt;
    }
    std::ranges::reverse(chain);
    return chain;
}

std::string chain_text(const LayerDiff& layer, std::size_t agent, std::size_t most_links) {
    const std::vector<std::size_t> chain = chain_of(layer, agent);
    const AgentDiff& first = layer.agents[chain.front()];
    if (!first.cause) return first.name;
    std::string text = first.name + " " + first.cause->what;
    if (!first.cause->layers.empty()) text += " (" + listed(first.cause->layers) + ")";
    const std::size_t left_out = chain.size() > most_links + 2 ? chain.size() - 1 - most_links : 0;
    if (left_out > 0) text += fmt::format(" → … {} more", left_out);
    for (const std::size_t link : std::span(chain).subspan(1 + left_out)) {
        const AgentDiff& next = layer.agents[link];
        text += fmt::format(" → {} {} at {:g}", next.cause.value().what, next.name, next.cause.value().frame);
    }
    return text;
}

}  // namespace welter
