#include "shot/layers/colliders.h"

namespace welter {

ColliderSet::ColliderSet(const Value& list, const FrameRange& frames, LayerGraph& graph) {
    static const Keys keys = Keys{"a collider", {"friction", "restitution"}} + source_keys();
    for (const Value& value : list.items()) {
        if (value.is_table()) keys.check(value);
        Input input = graph.input(value, frames);
        if (objects_of_kind(*input.outline, ObjectKind::mesh).empty()) value.reject("name something that has a mesh");
        std::string name = input.source.name().text() + (value.is_table() ? " " + value.shown() : "");
        if (std::ranges::count(colliders_, name, &Planned::name) > 0) value.reject("list each collider once");
        const Surface surface = read_surface(value, input.surface());
        colliders_.push_back({std::move(name), std::move(input), surface});
    }
}

void ColliderSet::mark_touched(const Boundsd& bounds) const {
    for (const auto& [name, input, surface] : colliders_) {
        if (input.layer) input.layer->mark_touched(transformed(inverse(input.source.placement()), bounds));
    }
}

std::vector<ColliderSource> ColliderSet::unsimulated() const {
    std::vector<ColliderSource> sources;
    for (const auto& [name, input, surface] : colliders_) {
        if (const ScenePtr scene = input.unsimulated())
            sources.push_back({scene, surface.friction, surface.restitution, surface.floor});
    }
    return sources;
}

ColliderSet::Resolved ColliderSet::resolve(LayerRun& run) const {
    Resolved resolved;
    ByteWriter all;
    for (const auto& [name, input, surface] : colliders_) {
        const auto& [friction, restitution, floor] = surface;
        const KeyedScene source = input.resolve(run);
        resolved.sources.push_back({source.scene, friction, restitution, floor});
        resolved.names.push_back(name);
        // A floor's square follows the agents about, and is only for show.
        all.put(floor ? Hash{} : source.key);
        all.put(std::array{friction, restitution, floor.value_or(infinity)});
        if (!source.is_known) resolved.unknown.push_back(input.source.name().text());
    }
    if (resolved.unknown.empty()) resolved.key = hash_of(all.bytes());
    return resolved;
}

}  // namespace welter
