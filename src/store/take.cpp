#include "store/take.h"

#include <fmt/format.h>

#include "core/text.h"
#include "scene/slot_cache.h"
#include "store/manifest.h"
#include "store/puppet_layer.h"
#include "store/scene_layer.h"

namespace welter {

struct Take::State {
    /// `known` may be null.
    State(const Store& store, int new_number, const ChunksPtr& known)
        : place{fmt::format("{}@{}", store.shot().string(), new_number)},
          number(new_number),
          manifest(read_manifest(store.manifest_path(number))),
          chunks(known ? known : std::make_shared<Chunks>(store)),
          puppet_layers(manifest.layers.size()) {
        const Bytes text = chunks->read(manifest.shot_text);
        manifest.info.shot_text.assign(reinterpret_cast<const char*>(text.data()), text.size());
    }

    /// Null for a layer of another form.
    [[nodiscard]] std::shared_ptr<const PuppetLayer> puppets(std::size_t layer) const {
        const LayerRoot& root = manifest.roots.at(layer);
        if (root.form != LayerForm::puppets) return nullptr;
        return *puppet_layers[layer].get(0, [&] { return std::make_shared<const PuppetLayer>(chunks, root.chunk); });
    }

    Place place;
    int number;
    Manifest manifest;
    /// Listed after the manifest is read, so that its pack is among them.
    ChunksPtr chunks;
    std::vector<SlotCache<std::shared_ptr<const PuppetLayer>, 1>> puppet_layers;
};

Take::Take(const Store& store, std::optional<int> number)
    : state_(std::make_shared<State>(store, find_take(store, number ? std::to_string(*number) : "", {store.shot()}),
                                     nullptr)) {}

Take::Take(const Past& past, int number) : state_(std::make_shared<State>(past.store(), number, past.chunks())) {}

int Take::number() const { return state_->number; }
const Place& Take::place() const { return state_->place; }
const TakeInfo& Take::info() const { return state_->manifest.info; }
const std::vector<LayerInfo>& Take::layers() const { return state_->manifest.layers; }
const Manifest& Take::manifest() const { return state_->manifest; }
const ChunksPtr& Take::chunks() const { return state_->chunks; }
const LayerRoot& Take::root(std::size_t layer) const { return state_->manifest.roots.at(layer); }

std::size_t Take::find_layer(const std::string& name) const {
    std::vector<std::string> names;
    for (const LayerInfo& layer : layers()) {
        if (layer.name == name) return names.size();
        names.push_back(layer.name);
    }
    throw InputError(state_->place, fmt::format("has no layer \"{}\"; use one of: {}", name, listed(names)));
}

ScenePtr Take::scene(std::size_t layer) const {
    if (std::optional<PuppetCrowd> puppets = crowd(layer)) return puppet_scene(std::move(*puppets));
    return read_scene_layer(state_->chunks, state_->manifest.roots[layer].chunk);
}

std::optional<PuppetCrowd> Take::crowd(std::size_t layer) const {
    const auto puppets = state_->puppets(layer);
    return puppets ? std::optional(PuppetLayer::crowd(puppets)) : std::nullopt;
}

std::vector<Event> Take::events(std::size_t layer) const {
    const auto puppets = state_->puppets(layer);
    return puppets ? puppets->events() : read_scene_events(*state_->chunks, state_->manifest.roots[layer].chunk);
}

std::shared_ptr<const History> Take::history(std::size_t layer) const {
    return root(layer).history ? std::make_shared<History>(chunks(), *root(layer).history) : nullptr;
}

ScenePtr Take::camera() const {
    const std::optional<Hash>& root = state_->manifest.camera;
    return root ? read_scene_layer(state_->chunks, *root) : nullptr;
}

PuppetCrowd read_puppet_layer(ChunksPtr chunks, const Hash& root) {
    return PuppetLayer::crowd(std::make_shared<PuppetLayer>(std::move(chunks), root));
}

}  // namespace welter
