#pragma once

#include "geometry/collider.h"
#include "shot/layers/graph.h"

namespace welter {

/// What a simulated layer collides with.
class ColliderSet {
public:
    /// Once the layers that they name have run.
    struct Resolved {
        std::vector<ColliderSource> sources;
        /// For each, as the shot names it.
        std::vector<std::string> names;
        /// Stands for all in them that bears on motion. Nothing in a dry run if any of them is out of date.
        std::optional<Hash> key;
        /// The names of those that are out of date.
        std::vector<std::string> unknown;
    };

    ColliderSet() = default;
    /// Reads the key `colliders` of a layer that simulates `frames`.
    ColliderSet(const Value& list, const FrameRange& frames, LayerGraph& graph);

    /// Tells the layers among them where the elements that collide with them start.
    void mark_touched(const Boundsd& bounds) const;
    [[nodiscard]] Resolved resolve(LayerRun& run) const;
    /// Those that have a shape with no physics, as that is. None need have run.
    [[nodiscard]] std::vector<ColliderSource> unsimulated() const;

private:
    struct Planned {
        std::string name;
        Input input;
        Surface surface;
    };
    std::vector<Planned> colliders_;
};

}  // namespace welter
