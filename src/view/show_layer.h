#pragma once

#include "store/take.h"
#include "view/packet.h"

namespace welter::view {

/// A layer of a take, or a top object of a file, as the page draws it. Safe on any thread.
class ShowLayer {
public:
    virtual ~ShowLayer() = default;

    /// Its elements, and all that never changes.
    [[nodiscard]] virtual Json describe(Packet& packet) const = 0;
    /// The rest, at one of the show's samples. `next` is the time of the following one, or the same at the end.
    [[nodiscard]] virtual Json frame(Packet& packet, double time, double next) const = 0;
    /// The collision shapes, masses and constraints of a crowd's agents.
    [[nodiscard]] virtual Json anatomy(Packet& /*packet*/) const { return {}; }

    std::string name;
    /// As in the shot file; empty for a file's.
    std::string kind;
    bool is_exported = true;
    std::function<std::vector<Event>()> events;
    /// Null unless it is a crowd that has one.
    std::shared_ptr<const History> history;
};

/// Some shapes of a scene, drawn together. An element is each of them, or with `by_top` each top object.
[[nodiscard]] std::unique_ptr<ShowLayer> shape_layer(ScenePtr scene, const std::vector<ObjectId>& shapes, bool by_top);

/// Agents, drawn as instances of their models. `history` may be null.
[[nodiscard]] std::unique_ptr<ShowLayer> crowd_layer(PuppetCrowd crowd, std::shared_ptr<const History> history);

}  // namespace welter::view
