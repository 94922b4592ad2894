#include "farm/plan.h"

#include "core/text.h"
#include "shot/layers/layer.h"
#include "shot/values/parse.h"

namespace welter::farm {
namespace {

const Layer* layer_called(const Shot& shot, std::string_view name) {
    const auto is_it = [&](const auto& layer) { return layer->info.name == name; };
    const auto found = std::ranges::find_if(shot.layers, is_it);
    return found != shot.layers.end() ? found->get() : nullptr;
}

/// The one layer whose table "KEY=VALUE" changes, or nothing if it may be any.
std::optional<std::string> layer_set_by(const std::string& assignment, const Shot& shot) {
    Value table = parse_override(assignment).entries().front();
    if (same_word(table.key(), "shot")) return std::nullopt;
    if (same_word(table.key(), "layers")) {
        if (!table.is_table() || table.entries().size() != 1) return std::nullopt;
        table = Value(table.entries().front());
    }
    return layer_called(shot, table.key()) != nullptr ? std::optional(table.key()) : std::nullopt;
}

/// A layer, and all whose settings bear on it.
void add_sources(const Shot& shot, const std::string& name, std::set<std::string>& sources) {
    const Layer* layer = layer_called(shot, name);
    if (!sources.insert(name).second || layer == nullptr) return;
    for (const std::string& other : layer->needs) add_sources(shot, other, sources);
    for (const std::string& other : layer->links) add_sources(shot, other, sources);
}

}  // namespace

void Plan::add(const Shot& shot, std::span<const std::string> wedged) {
    std::map<std::string, std::size_t>& own = takes_.emplace_back();
    // An import passes on what it needs.
    std::map<std::string, std::set<std::size_t>> last_tasks;
    for (const std::shared_ptr<const Layer>& layer : shot.layers) {
        const std::string& name = layer->info.name;
        std::set<std::size_t>& needs = last_tasks[name];
        for (const std::string& other : layer->needs) needs.insert(last_tasks[other].begin(), last_tasks[other].end());
        if (layer->info.kind == "import") continue;

        std::set<std::string> sources;
        add_sources(shot, name, sources);
        std::vector<std::string> bearing;
        for (const std::string& assignment : wedged) {
            if (sources.contains(layer_set_by(assignment, shot).value_or(name))) bearing.push_back(assignment);
        }
        const auto [task, is_new] = known_.try_emplace({name, bearing}, tasks_.size());
        if (is_new) tasks_.push_back({takes_.size() - 1, name, layer->plan().agents, needs});
        needs = {own[name] = task->second};
    }
}

std::optional<std::size_t> Plan::find(std::size_t take, const std::string& layer) const {
    const auto found = takes_[take].find(layer);
    return found != takes_[take].end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace welter::farm
