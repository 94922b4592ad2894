#pragma once

#include <functional>

#include "bake/ellipsoids/target.h"

/// Changes to one ellipsoid.
namespace welter::baking::fitting {

/// How far outside an ellipsoid a sample still bears on it.
inline constexpr float usual_reach = 2.5F;

/// What an ellipsoid is fitted among.
struct Setting {
    const Target& target;
    /// How far a sample is outside the nearest of all other ellipsoids.
    std::function<float(std::uint32_t)> others;
    std::span<const Ellipsoid> neighbours;
    /// Probes of its surface, for about each sample's area.
    float probe_density = 1;
};

/// Where an ellipsoid stands farthest out of the liquid.
struct Bulge {
    float height = 0;
    Vec3f on_ball;
};

/// Leaves out what its neighbours hide.
[[nodiscard]] Bulge bulge_of(const Ellipsoid& shape, const Setting& setting);

/// One step of Gauss-Newton on the distances both ways: from the samples that it is nearest to, and from its bare
/// surface to the liquid's. `strictness` weighs standing out of the liquid against falling short. Returns about how far
/// its surface moved.
float refit(Ellipsoid& shape, const Setting& setting, float reach = usual_reach, float strictness = 1);

/// The greatest ball in the liquid that touches a sample.
[[nodiscard]] Ellipsoid ball_under(const Target& target, std::uint32_t sample);

/// Moves it for `seconds` with a flow that has this velocity at its centre, and this gradient.
void carry(Ellipsoid& shape, const Vec3f& velocity, const Mat3f& gradient, float seconds);

/// The same shape, with its axes named so that they lie nearest to `like`.
[[nodiscard]] Ellipsoid with_axes_like(const Ellipsoid& shape, const Mat3f& like);

}  // namespace welter::baking::fitting
