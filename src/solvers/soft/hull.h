#pragma once

#include "solvers/soft/body.h"

namespace welter::soft {

/// The triangles of a solid, each wound outward, without those that have no area.
[[nodiscard]] std::vector<Triple> outward(const Vectors& points, const std::vector<Triple>& triangles);

/// The share of `places` that are inside a surface, which may have holes.
[[nodiscard]] double share_inside(const Vectors& places, const Vectors& points, const std::vector<Triple>& triangles);

/// Halves edges until none is longer than `longest`. New points come after the old, and each has the two that it is
/// between.
std::vector<Edge> refine(Vectors& points, std::vector<Triple>& triangles, double longest);

/// Chooses the probes, proxies and stickers of a solid hull from its rest shape and spacing. Its first `shown` points
/// are the artist's.
void choose_probes(Hull& hull, std::size_t shown);

}  // namespace welter::soft
