#pragma once

#include "solvers/fit/capsule.h"
#include "solvers/fit/segments.h"

namespace welter::fit {

/// No capsule is thinner than this share of the figure's height.
inline constexpr double least_radius = 0.015;

/// For each segment, one or two capsules that hug its skin. None reaches below the lowest skin.
[[nodiscard]] std::vector<Capsules> shapes_from_skin(const Figure& figure, const Anatomy& anatomy,
                                                     const std::vector<Segment>& segments);

/// For each segment, the flesh that such a creature would have on its bones. Soles are level with the lowest joints.
[[nodiscard]] std::vector<Capsules> shapes_from_bones(const Figure& figure, const Anatomy& anatomy,
                                                      const std::vector<Segment>& segments);

}  // namespace welter::fit
