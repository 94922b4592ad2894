#pragma once

#include "bake/subject.h"
#include "formats/wlt/playback.h"

namespace welter::baking {

struct Comparison {
    const Subject& subject;
    const BakedObject& object;
    /// Holds that object as its `index`.
    const CacheFile& file;
    std::size_t index = 0;
    /// Of all that is baked, in the world.
    Vec3d centre;
    /// Whether to measure between surfaces, and not vertex by vertex.
    bool is_by_surface = false;
};

/// Plays every frame of an object as a game would. Lengths are in the cache's units.
[[nodiscard]] Fidelity compare_with_source(const Comparison& comparison, Progress& progress);

/// The nearest float of 16 bits, or the greatest if it is beyond them.
[[nodiscard]] float half_precision(float value);

}  // namespace welter::baking
