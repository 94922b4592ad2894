#pragma once

#include "shot/layers/regions.h"
#include "solvers/surroundings/surroundings.h"

namespace welter {

/// `liquids`, `forces` and `time_scale`, which simulated layers take.
[[nodiscard]] const Keys& surrounding_keys();

/// A layer's `time_scale`, or the shot's own time if it has none.
[[nodiscard]] TimeScale read_time_scale(const Value& layer);

/// What acts on a simulated layer from around it.
class SurroundingSet {
public:
    /// Once the layers that they name have run.
    struct Resolved {
        SurroundingSettings settings;
        /// Stands for all in them that bears on motion; zero if there are none. Nothing in a dry run if any of them is
        /// out of date, and then they are not to be asked anything.
        std::optional<Hash> key;
        /// The names of those that are out of date.
        std::vector<std::string> unknown;
    };

    SurroundingSet() = default;
    /// Reads whichever of `surrounding_keys` a layer has. It simulates `frames`, with `steps` in each.
    SurroundingSet(const Value& layer, const FrameRange& frames, int steps, LayerGraph& graph);

    [[nodiscard]] Resolved resolve(LayerRun& run) const;

private:
    struct PlannedLiquid {
        Input input;
        /// Without its scene.
        LiquidSource source;
    };
    struct PlannedForce {
        /// Without its zone.
        Force force;
        std::optional<std::size_t> region;
    };

    void add_liquid(const Value& value, const FrameRange& frames, LayerGraph& graph);
    void add_force(const Value& table, const FrameRange& frames, int steps, LayerGraph& graph);

    std::vector<PlannedLiquid> liquids_;
    std::vector<PlannedForce> forces_;
    RegionSet regions_;
    TimeScale time_scale_;
    TimeSpan span_;
    /// What the shot says of its forces and its time scale.
    std::string identity_;
};

}  // namespace welter
