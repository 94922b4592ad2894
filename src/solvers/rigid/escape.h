#pragma once

#include "geometry/collider.h"
#include "solvers/rigid/step.h"

namespace welter {

/// A body that is crushed between a rock and the ground ends up inside the rock. This finds the shortest straight way
/// by which all of its tree gets clear of solid colliders and passes through no others; nothing if it needs none.
/// A limb alone is left to its contacts until the tree has all but stopped. Adds to the sweep's `searched`.
[[nodiscard]] std::optional<Escape> find_escape(const Assembly& assembly, const Linkage::Tree& tree,
                                                const Collider& collider, float duration, Sweep& sweep);

/// Ends a step by moving the tree some of that way, along with the rock.
void take_escape(const Escape& escape, float duration, Assembly& assembly);

}  // namespace welter
