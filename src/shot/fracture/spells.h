#pragma once

#include "shot/fracture/brief.h"
#include "shot/fracture/record.h"
#include "solvers/fracture/world.h"

namespace welter::fracture_layer {

/// Finds a solid's spells in earlier takes, or else simulates and records them. A spell is known by the checkpoint that
/// it starts from and by all that acts on it.
class Spells {
public:
    /// With `keeps_every_step` there are snapshots between frames too.
    Spells(const Brief& brief, const Job& job, bool keeps_every_step, LayerRun& run, Reuse& reuse);

    /// Adds to `spells` until they reach a frame. Returns false if a dry run would have to simulate. If a solve fails,
    /// they end with its last finished frame, and `failure` is set.
    bool extend(std::vector<Spell>& spells, int last_frame);
    /// Meshes it, the first time.
    [[nodiscard]] const fracture::Rock& rock();
    /// Settles it as a run would, and gives the greatest ratio of stress to strength.
    [[nodiscard]] double try_start();

    std::exception_ptr failure;

private:
    /// For each of a spell's frames, with that at which it starts.
    using Weights = std::vector<std::vector<Tread>>;

    [[nodiscard]] fracture::World& world();
    [[nodiscard]] Spell simulate(const FrameRange& frames, const Hash& from, const Weights& weights, int last_frame);

    const Brief& brief_;
    const Job& job_;
    bool keeps_every_step_;
    LayerRun& run_;
    Reuse& reuse_;
    std::unique_ptr<fracture::Rock> rock_;
    std::unique_ptr<fracture::World> world_;
};

}  // namespace welter::fracture_layer
