#pragma once

#include "solvers/soft/element.h"
#include "solvers/soft/spine.h"

namespace welter::soft {

/// What the strip of a chain or a curve is called among its element's objects.
inline constexpr const char* made_strip_name = "strip";

/// A strip along a chain or a curve. It gives the joints and the skin back, moved as the strip has left the animation,
/// and collides by the skin if there is one. It is at rest in the shape of `guide`, or else of the animation.
[[nodiscard]] Element make_arm(const std::string& name, const Spine& spine, const std::optional<Skin>& skin,
                               const std::optional<Spine>& guide, const Settings& settings, double first_time);

}  // namespace welter::soft
