#pragma once

#include "shot/layers/colliders.h"
#include "shot/layers/surroundings.h"
#include "solvers/fracture/settings.h"

/// Layers of solids that fracture. See docs/fracture.md.
namespace welter::fracture_layer {

/// What the solver is given, once the layers that it names have run.
struct Job {
    fracture::Shaping shaping;
    fracture::Settings settings;
    /// They stand for the shaping; and for that and all the settings but colliders, surroundings and what is keyed.
    Hash shape_print;
    Hash print;

    /// Stands for what is keyed, and for the colliders and the surroundings, during some frames.
    [[nodiscard]] Hash print_of(const FrameRange& frames) const;
};

/// The weights of crowds on their clips.
class Crowds {
public:
    struct Entry {
        /// Set once the whole shot has been read.
        /// Not owned, since it may well own the solid as its collider.
        const Layer* layer = nullptr;
        Keyed scale;
    };

    Crowds(std::span<const std::shared_ptr<Entry>> entries, const Job& job);

    /// Those near the solid, in an order that does not depend on the agents'. Frames must be asked for in order.
    [[nodiscard]] std::vector<Tread> at(int frame);

private:
    std::vector<std::pair<std::function<std::vector<Tread>(int)>, Keyed>> crowds_;
    Boundsd near_;
};

/// A fracture layer's table, read and checked.
class Brief {
public:
    /// `frames` run from the layer's first, before any preroll.
    Brief(const Value& table, const FrameRange& frames, LayerGraph& graph);

    /// Nothing in a dry run if a layer that it needs is out of date.
    [[nodiscard]] std::optional<Job> job(LayerRun& run) const;
    /// The solid as it is given, standing still.
    [[nodiscard]] ScenePtr unsimulated() const;

    Value table;
    std::vector<std::shared_ptr<Crowds::Entry>> crowds;
    /// With no regions, colliders or surroundings.
    fracture::Settings settings;

private:
    Input solid_;
    std::optional<Input> seams_;
    fracture::Shaping shaping_;
    ColliderSet colliders_;
    SurroundingSet surroundings_;
    RegionSet regions_;
    std::map<std::string, std::size_t> region_places_;
};

}  // namespace welter::fracture_layer
