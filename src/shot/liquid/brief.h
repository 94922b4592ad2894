#pragma once

#include "shot/layers/colliders.h"
#include "shot/layers/surroundings.h"
#include "solvers/liquid/settings.h"

/// Layers of liquid. See docs/liquid.md.
namespace welter::liquid_layer {

/// What is added to the frames once they are simulated, so that changing it simulates nothing.
struct Finish {
    /// Linear.
    Vec3f color{0.03F, 0.16F, 0.24F};
    Vec3f spray_color{0.85F, 0.9F, 0.95F};
    /// The width of a usual drop. Metres.
    float spray_size = 0;
    /// For what it acts on. kg/m³.
    float density = 0;
};

/// What the solver is given, once the layers that it names have run.
struct Job {
    liquid::Settings settings;
    liquid::Frame frame;
    /// Another program's particles, which are then only given a surface.
    ScenePtr particles;
    Finish finish;
    /// They stand for the grid; and for that and all the settings that never change.
    Hash shape_print;
    Hash print;
    /// For each emitter, what stands for its region during some times.
    std::vector<std::function<Hash(const TimeSpan&)>> emitter_prints;

    /// Stands for what is keyed, and for all that moves, during some frames.
    [[nodiscard]] Hash print_of(const FrameRange& frames) const;
};

/// A liquid layer's table, read and checked.
class Brief {
public:
    /// `frames` run from the layer's first, before any preroll.
    Brief(const Value& table, const FrameRange& frames, LayerGraph& graph);

    /// Nothing in a dry run if a layer that it needs is out of date.
    [[nodiscard]] std::optional<Job> job(LayerRun& run) const;

    Value table;
    /// With no colliders or surroundings, and with sources as they are known before anything has run.
    liquid::Settings settings;
    /// With no size of spray unless the table gives one.
    Finish finish;

private:
    void read_bounds();
    void read_sources(const FrameRange& frames, LayerGraph& graph);
    void read_spray();

    FrameRange frames_;
    std::optional<Input> particles_;
    ColliderSet colliders_;
    SurroundingSet surroundings_;
    RegionSet regions_;
    /// Of the fills and then of the emitters.
    std::vector<std::size_t> region_numbers_;
};

}  // namespace welter::liquid_layer
