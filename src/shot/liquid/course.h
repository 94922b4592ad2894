#pragma once

#include "shot/layers/preview.h"
#include "shot/liquid/spell.h"

namespace welter::liquid_layer {

/// Finds a liquid's spells in earlier takes, or else simulates and records them.
class Course {
public:
    Course(const Value& table, const Job& job, LayerRun& run, LayerResult& result)
        : table_(table), job_(job), run_(run), result_(result), reuse_(result.reuse) {}

    /// Adds to `spells` until they reach a frame. Returns false if a dry run would have to simulate. If a solve fails,
    /// they end with its last finished frame, and `failure` is set.
    bool extend(std::vector<Spell>& spells, int last_frame);

    std::exception_ptr failure;

private:
    /// `before` is null for the first.
    [[nodiscard]] Spell simulate(const FrameRange& frames, const Spell* before, int last_frame);
    [[nodiscard]] Spell surface(const FrameRange& frames, int last_frame) const;
    void report(const char* verb, int frame, int last_frame) const;

    const Value& table_;
    const Job& job_;
    LayerRun& run_;
    const LayerResult& result_;
    Reuse& reuse_;
    Preview preview_;
    std::unique_ptr<liquid::World> world_;
};

}  // namespace welter::liquid_layer
