#pragma once

#include "bake/baked.h"
#include "runtime/detail/particles.h"

namespace welter::baking {

using ColumnSteps = std::array<float, wlt::column_count>;

/// Writes what `wlt::ParticlePlayer` reads, into an object whose times, flags and step are set.
class ParticleWriter {
public:
    ParticleWriter(BakedObject& object, const ColumnSteps& steps);

    /// The next frame, in order of id.
    void add(std::vector<wlt::Particle> now);

private:
    BakedObject& object_;
    ColumnSteps steps_;
    std::vector<wlt::Particle> before_;
};

}  // namespace welter::baking
