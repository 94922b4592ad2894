#include "shot/layers/locks.h"

#include <fmt/format.h>

#include <set>
#include "core/files.h"
#include "shot/values/globs.h"
#include "shot/values/keys.h"
#include "shot/values/parse.h"
#include "shot/values/quantities.h"
#include "store/reach.h"

namespace welter {
namespace {

std::shared_ptr<ApprovedLayer> open_layer(const Past& past, int number, const std::string& name,
                                          const FrameRate& rate) {
    const Take take(past, number);
    const std::size_t layer = take.find_layer(name);
    const std::shared_ptr<const History> history = take.history(layer);
    if (!history) {
        throw InputError(take.place(),
                         fmt::format("does not keep how {} was simulated; run the shot as it was for "
                                     "that take (`welter info --json` has its text), and lock to the new one",
                                     name));
    }
    if (take.info().rate.fps() != rate.fps()) {
        throw InputError(take.place(),
                         fmt::format("is at {:g} fps, and the shot at {:g}; set fps back, or remove the lock",
                                     take.info().rate.fps(), rate.fps()));
    }
    if (!is_whole(*take.chunks(), LayerRoot{LayerForm::puppets, take.root(layer).chunk})) {
        throw InputError(take.place(),
                         "is damaged; restore the store from a copy, or mend it by running the shot once without the "
                         "lock, as it was for that take (`welter info --json` has its text)");
    }
    return std::make_shared<ApprovedLayer>(take, layer);
}

void open_origins(const Past& past, ApprovedLayer& layer, const std::string& name, Reporter& reporter) {
    std::set<int> origins;
    for (const CastMember& member : layer.history->cast()) {
        for (const Phase& phase : read_recipe(member.recipe).phases) origins.insert(phase.origin);
    }
    origins.erase(0);
    for (const int origin : origins) {
        try {
            layer.origins.emplace(origin, open_layer(past, origin, name, layer.take.info().rate));
        } catch (const InputError& error) {
            reporter.warn(fmt::format(
                "take {} was locked to take {}, without which its agents may push others a little differently: {}",
                layer.take.number(), origin, error.what()));
        }
    }
}

std::vector<std::size_t> read_agents(const Value& lock, const ApprovedLayer& layer, Reporter& reporter) {
    const std::vector<PuppetAgent>& all = layer.crowd.agents;
    const Value* globs = lock.find("agents");
    if (globs != nullptr && globs->items().empty())
        reporter.warn(globs->place().text() + ": the list of agents is empty, so it locks nothing");
    const std::span<const Value> items = lock.items_of("agents");
    std::vector<std::string> names;
    names.reserve(all.size());
    for (const PuppetAgent& agent : all) names.push_back(agent.name);
    const std::vector<std::vector<std::size_t>> fitted = globs_in(items, &Value::text).fitted_by(names);
    std::vector<bool> is_held(all.size(), globs == nullptr);
    for (std::size_t i = 0; i < items.size(); ++i) {
        const Value& glob = items[i];
        // An agent's own name means only it, though it may hold a wildcard.
        const std::optional<std::size_t> named = layer.history->find(glob.text());
        for (const std::size_t agent : named ? std::vector{*named} : fitted[i]) is_held[agent] = true;
        if (fitted[i].empty()) {
            reporter.warn(fmt::format("{}: no agent of take {} fits '{}', so it locks nothing; check the name",
                                      glob.place().text(), layer.take.number(), glob.text()));
        }
    }
    std::vector<std::size_t> agents;
    for (std::size_t agent = 0; agent < all.size(); ++agent) {
        if (is_held[agent]) agents.push_back(agent);
    }
    return agents;
}

/// Up to the whole frame that its last sample leads to, so that motion blur is locked too.
FrameRange read_frames(const Value& lock, const ApprovedLayer& layer) {
    const FrameRange all{int(std::ceil(layer.samples.front())), int(std::ceil(layer.samples.back()))};
    const Value* value = lock.find("frames");
    if (value == nullptr) return all;
    const FrameRange asked = read_frame_range(*value);
    const int beyond = std::ranges::max(layer.take.info().sample_offsets) > 0 ? 1 : 0;
    const FrameRange both{std::max(asked.first, all.first), std::min(asked.last + beyond, all.last)};
    if (both.count() < 1) {
        value->reject(fmt::format("choose among the frames of take {}, which are {} to {}", layer.take.number(),
                                  layer.take.info().frames.first, layer.take.info().frames.last));
    }
    return both;
}

}  // namespace

int read_locked_take(const Value& lock, const Store& store) {
    static const Keys keys{"a lock", {"take", "agents", "frames"}};
    if (!lock.is_table()) lock.reject("give a table, such as { take = 3, agents = [\"rider_*\"] }");
    keys.check(lock);
    const Value& take = required(lock, "take", "3");
    if (!take.is_number() && take.text().empty()) take.reject("give a take's number or name");
    return find_take(store, take.is_number() ? fmt::to_string(read_integer(take, {1, 1e9})) : take.text(),
                     take.place());
}

std::vector<Lock> read_locks(const Value& list, const std::string& layer, const FrameRate& rate, const Past& past,
                             Reporter& reporter) {
    std::vector<Lock> locks;
    std::map<int, std::shared_ptr<ApprovedLayer>> layers;
    for (const Value& lock : list.items()) {
        const int take = read_locked_take(lock, past.store());
        std::shared_ptr<ApprovedLayer>& approved = layers[take];
        if (!approved) {
            approved = lock.blamed([&] { return open_layer(past, take, layer, rate); });
            open_origins(past, *approved, layer, reporter);
        }
        locks.push_back({approved, read_agents(lock, *approved, reporter), read_frames(lock, *approved), lock.place()});
    }
    return locks;
}

std::vector<int> locked_takes(const Store& store) {
    std::error_code ignored;
    if (!std::filesystem::exists(store.shot(), ignored)) return {};
    const Value file = parse_toml(read_text(store.shot(), nullptr, largest_settings_file), store.shot());
    std::vector<int> takes;
    const auto add = [&](const Value& table) {
        for (const Value& lock : table.items_of("lock")) takes.push_back(read_locked_take(lock, store));
    };
    const Value* layers = file.find("layers");
    for (const Value& layer : layers != nullptr ? layers->entries() : std::span<const Value>{}) {
        add(layer);
        const Value* elements = layer.find("elements");
        if (elements != nullptr) std::ranges::for_each(elements->entries(), add);
    }
    return takes;
}

}  // namespace welter
