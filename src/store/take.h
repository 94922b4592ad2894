#pragma once

#include <optional>

#include "core/bytes.h"
#include "scene/puppet_scene.h"
#include "store/catalogue.h"
#include "store/history.h"
#include "store/past.h"

namespace welter {

/// One recorded run of a shot, read as it is asked for, from any thread. It needs none of the shot's inputs, and
/// what it hands out outlives it. Whatever finds a chunk damaged or missing throws InputError, naming the file.
class Take {
public:
    /// By default the latest. Throws InputError if there is no such take, or it is damaged or of a newer version.
    explicit Take(const Store& store, std::optional<int> number = {});
    /// The same, without reading the index of the store's chunks again.
    Take(const Past& past, int number);

    [[nodiscard]] int number() const;
    /// Such as "shot.toml@3".
    [[nodiscard]] const Place& place() const;
    [[nodiscard]] const TakeInfo& info() const;
    /// In the order in which they ran.
    [[nodiscard]] const std::vector<LayerInfo>& layers() const;
    /// The index of a layer. Throws InputError, with the names that there are, if none has this one.
    [[nodiscard]] std::size_t find_layer(const std::string& name) const;

    [[nodiscard]] const Manifest& manifest() const;
    [[nodiscard]] const ChunksPtr& chunks() const;
    [[nodiscard]] const LayerRoot& root(std::size_t layer) const;
    /// Null if the layer has none.
    [[nodiscard]] std::shared_ptr<const History> history(std::size_t layer) const;

    /// A layer with its events. Each element is at the top of the scene.
    [[nodiscard]] ScenePtr scene(std::size_t layer) const;
    /// The agents and poses of a layer of puppets, in order of name; nothing for any other layer.
    [[nodiscard]] std::optional<PuppetCrowd> crowd(std::size_t layer) const;
    /// A layer's events, in order of time, without reading its geometry.
    [[nodiscard]] std::vector<Event> events(std::size_t layer) const;
    /// The scene of the shot's camera, or null.
    [[nodiscard]] ScenePtr camera() const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

/// The agents and poses of the layer of puppets with that root, in order of name.
[[nodiscard]] PuppetCrowd read_puppet_layer(ChunksPtr chunks, const Hash& root);

}  // namespace welter
