#pragma once

#include "shot/layers/graph.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// Reads each `path` of a layer once, so that agents share it by pointer.
class PathReader {
public:
    PathReader(const FrameRange& frames, LayerGraph& graph) : frames_(frames), graph_(graph) {}

    /// The curve of `value` that is nearest to `position`; null for `path = false`.
    [[nodiscard]] std::shared_ptr<const Path> nearest(const Value& value, const Vec3d& position);
    /// Warns, once for the layer, of an agent that cannot keep its offset, or that has no way of moving along its path.
    void check(const Value& value, const AgentSettings& agent);

private:
    using Paths = std::vector<std::shared_ptr<const Path>>;

    [[nodiscard]] const Paths& read(const Value& value);

    FrameRange frames_;
    LayerGraph& graph_;
    std::map<std::string, Paths> paths_;
    /// The last that was read, which spares spelling out a long list for each agent.
    std::optional<Value> latest_;
    const Paths* latest_paths_ = nullptr;
    bool has_warned_ = false;
};

}  // namespace welter
