#pragma once

#include "shot/layers/graph.h"

namespace welter {

/// [[x0, y0, z0], [x1, y1, z1]].
[[nodiscard]] Boundsd read_box(const Value& value);

/// The keys of a region's table.
[[nodiscard]] const Keys& region_keys();

struct KeyedRegion {
    Region region;
    /// Stands for what the shot says of it.
    Hash key;
    /// Stands for the mesh that it is and the motion that it rides, during some times. Zero if it has neither. It gives
    /// a hash of its own if they are not known, as in a dry run; the region is then not to be asked anything.
    std::function<Hash(const TimeSpan&)> print;
    /// Around all that has a weight at a time. Empty if it is not known.
    std::function<Boundsd(double)> bounds;
    /// What `region` was made from.
    Region::Shape shape;
    Region::Attachment ride{nullptr, no_object, 0};
};

/// The regions of one layer, each read once however many elements name it.
class RegionSet {
public:
    /// Reads a region for a layer that simulates `frames`, and gives its index among those that `resolve` gives.
    [[nodiscard]] std::size_t add(const Value& table, LayerGraph& graph, const FrameRange& frames);
    /// One of them as it is known before anything has run.
    [[nodiscard]] Region::Shape outline(std::size_t index) const {
        return regions_[index].mesh ? regions_[index].mesh->outline : regions_[index].shape;
    }
    /// The regions, once the layers that they name have run.
    [[nodiscard]] std::vector<KeyedRegion> resolve(LayerRun& run) const;

private:
    struct Planned {
        /// Unless it is a mesh.
        Region::Shape shape;
        std::optional<Input> mesh;
        double falloff = 0;
        /// What it rides, if anything, and from which time.
        std::shared_ptr<const Layer> layer;
        std::string part;
        double time = 0;
    };
    static Planned read(const Value& table, LayerGraph& graph, const FrameRange& frames);

    std::vector<Planned> regions_;
    std::map<std::string, std::size_t> indices_;
};

}  // namespace welter
