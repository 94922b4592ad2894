#pragma once

#include "solvers/fit/anatomy.h"

namespace welter::fit {

/// Whether a part and all below it are too slight for a body of their own.
[[nodiscard]] bool is_twig(const Figure& figure, const Anatomy& anatomy, int part);

/// From a part down the longest way, short of any twig.
[[nodiscard]] Path path_from(const Figure& figure, const Anatomy& anatomy, int part);

/// Whether a part or one below it is at the floor.
[[nodiscard]] bool is_grounded(const Figure& figure, const Anatomy& anatomy, int part);

/// Finds the branches that have a mirror twin, given `parts` and `size`, and fills in `limbs` and `trunk`. Returns the
/// first parts of the trunk's other branches.
[[nodiscard]] std::vector<int> find_limbs(const Figure& figure, Anatomy& anatomy);

}  // namespace welter::fit
