#include "shot/reuse/precedent.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace welter {
namespace {

/// Older ones are not looked at, unless agents are locked to them.
constexpr std::size_t most_takes = 32;
/// A farm leaves a draft for each layer of each wedge.
constexpr std::size_t most_drafts = 1024;

/// For each take, the share of the cast that is locked to it.
std::map<int, double> locked_shares(const Production& production) {
    std::map<int, double> shares;
    for (const Performer& performer : production.cast) {
        const auto locked = std::ranges::find_if(performer.recipe.phases, [](const Phase& p) { return p.take != 0; });
        if (locked != performer.recipe.phases.end()) shares[locked->take] += 1.0 / double(production.cast.size());
    }
    return shares;
}

bool has_samples_of(const Chapter& old, const Chapter& wanted) {
    return std::ranges::all_of(wanted.samples, [&](double sample) {
        return sample > old.frames.last || std::ranges::binary_search(old.samples, sample);
    });
}

/// The places in a run of the layer's namesake, and of any with its cast: one that has only been renamed has that.
std::vector<std::size_t> likely_layers(const Past& past, const Past::Run& run, const std::string& layer,
                                       std::span<const Hash> cast) {
    const std::vector<LayerInfo>& layers = run.manifest.layers;
    const auto namesake = std::size_t(std::ranges::find(layers, layer, &LayerInfo::name) - layers.begin());
    std::vector<std::size_t> places = past.layers_with_cast(run, cast);
    if (std::ranges::count(places, namesake) > 0) return {namesake};
    if (namesake < layers.size()) places.insert(places.begin(), namesake);
    return places;
}

}  // namespace

std::string changed_rules(const Premise& before, const Premise& after) {
    std::vector<std::string> changes;
    for (const auto& [name, text] : after.rule_texts) {
        const auto old = std::ranges::find(before.rule_texts, name, &std::pair<std::string, std::string>::first);
        if (old == before.rule_texts.end() || old->second == text) continue;
        changes.push_back(fmt::format("{} changed from {} to {}", name, old->second, text));
    }
    return fmt::to_string(fmt::join(changes, ", "));
}

void Forerunner::match(const Production& production, std::span<const CastMember> members) {
    if (!old_of.empty()) return;
    const std::vector<CastMember>& old = history->cast();
    old_of.resize(members.size());
    new_of.resize(old.size());
    for (std::size_t place = 0; place < old.size(); ++place) {
        const std::optional<std::size_t> agent = new_of[place] = production.find(old[place].name);
        if (!agent) continue;
        old_of[*agent] = place;
        if (old[place].recipe != members[*agent].recipe) old_recipes.emplace(*agent, read_recipe(old[place].recipe));
    }
}

Precedents::Precedents(const Past& past, const std::string& layer, const Production& production, const Premise& premise,
                       std::span<const CastMember> members)
    : production_(production), members_(members) {
    const std::vector<Hash> buckets = past.runs().empty() ? std::vector<Hash>{} : cast_hashes(members);
    const Buckets<std::size_t> places = into_buckets(members);
    std::map<int, double> shares = locked_shares(production);
    std::multimap<double, Forerunner, std::greater<>> ranked;
    std::size_t drafts = 0, takes = 0;
    for (const Past::Run& run : past.runs()) {
        const int take = run.take;
        const bool is_recent = take == 0 ? ++drafts <= most_drafts : ++takes <= most_takes;
        if (!is_recent && (take == 0 || !shares.contains(take))) continue;
        for (const std::size_t place : likely_layers(past, run, layer, buckets)) {
            const std::optional<Hash>& root = run.manifest.roots[place].history;
            if (!root) continue;
            if (!past.chunks()->still_has(*root)) {
                if (lack_.empty()) lack_ = "its earlier take was damaged in the store";
                continue;
            }
            auto history = std::make_shared<const History>(past.chunks(), *root);
            if (history->premise().rules != premise.rules) {
                if (lack_.empty()) lack_ = changed_rules(history->premise(), premise);
                continue;
            }
            // Mostly the share of agents that are as they were. A new lock hides that, and a new ground may be local.
            double likeness = (history->premise().ground == premise.ground ? 0.125 : 0) +
                              (shares.contains(take) ? shares[take] / 2 : 0);
            for (std::size_t b = 0; b < bucket_count; ++b) {
                if (history->cast_hashes()[b] == buckets[b])
                    likeness += (double(places[b].size()) + 0.01) / double(members.size());
            }
            ranked.emplace(likeness, Forerunner{take, std::move(history)});
        }
    }
    for (auto& [likeness, run] : ranked) runs_.push_back(std::move(run));
    if (!runs_.empty()) lack_.clear();
    if (runs_.empty() && lack_.empty()) lack_ = "there is no earlier take of it to reuse";
}

std::optional<Precedent> Precedents::find(const Chapter& chapter, std::string& why_not) {
    why_not = "are new";
    Forerunner* best = nullptr;
    const Chapter* best_chapter = nullptr;
    for (Forerunner& run : runs_) {
        const Chapter* old = run.history->chapter(chapter.block);
        if (old == nullptr || old->frames.first != chapter.frames.first) continue;
        if (best != nullptr && old->frames.last <= best_chapter->frames.last) continue;
        if (old->frames.last > chapter.frames.last) {
            why_not = "end between two checkpoints";
        } else if (!has_samples_of(*old, chapter)) {
            why_not = "have new samples";
        } else if (!run.history->is_whole(chapter.block)) {
            why_not = "were damaged in the store";
        } else {
            best = &run;
            best_chapter = old;
        }
    }
    if (best == nullptr) return std::nullopt;
    best->match(production_, members_);
    return Precedent{*best, *best_chapter, best->history->pages(chapter.block)};
}

}  // namespace welter
