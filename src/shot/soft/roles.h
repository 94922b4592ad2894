#pragma once

#include "shot/layers/colliders.h"
#include "shot/layers/regions.h"
#include "shot/soft/settings.h"
#include "solvers/soft/element.h"

namespace welter::passes {

/// An element as the shot asks for it.
struct Role {
    std::string name;
    /// Its own, over those of the globs that fit it, over its layer's.
    Value table;
    /// By key, such as "animation".
    std::map<std::string, Input> inputs;
    ColliderSet colliders;
    /// The skeleton of the file that a chain is in, if it has one.
    std::shared_ptr<const Model> rig;
};

/// A shape, and what an element made from it is called: after its parent, unless that holds other shapes too.
struct NamedShape {
    std::string name;
    soft::Shape shape;
    /// Which of its curves, if it is curves.
    std::size_t curve = 0;
};
/// The meshes of a scene, or each of its curves. Those hidden at `time` are left out unless `takes_hidden`.
[[nodiscard]] std::vector<NamedShape> named_shapes(const ScenePtr& scene, ObjectKind kind, double time,
                                                   bool takes_hidden = false);

/// The key of the source that gives a layer its elements.
[[nodiscard]] const char* main_key(Kind kind);

/// The elements of a layer that simulates `frames`, in order of name.
class Roles {
public:
    Roles(Kind kind, const Value& layer, const FrameRange& frames, LayerGraph& graph);

    [[nodiscard]] const std::vector<Role>& all() const { return roles_; }
    /// Once the layers that they name have run. `prints` gains what stands for each region that is asked for.
    [[nodiscard]] RegionReader regions(const std::vector<KeyedRegion>& resolved, double time, ByteWriter& prints) const;
    [[nodiscard]] std::vector<KeyedRegion> resolve_regions(LayerRun& run) const { return regions_.resolve(run); }

private:
    [[nodiscard]] Input input(const Value& value, const FrameRange& frames, LayerGraph& graph);
    [[nodiscard]] std::vector<std::string> names_in(const Value& layer, LayerGraph& graph);
    [[nodiscard]] Role read_role(const std::string& name, const Value& table, LayerGraph& graph);

    Kind kind_;
    FrameRange frames_;
    std::vector<Role> roles_;
    RegionSet regions_;
    std::map<std::string, std::size_t> region_places_;
    std::map<std::string, Input> inputs_;
    std::map<std::string, ColliderSet> colliders_;
    /// Around the middles of the meshes in each source that is a file.
    std::map<ScenePtr, Boundsd> middles_;
};

}  // namespace welter::passes
