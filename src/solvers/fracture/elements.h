#pragma once

#include "solvers/fracture/rock.h"

namespace welter::fracture {

/// Gives a rock its elements: each cell of our own lattice, or patches of the artist's tetrahedra. It must have its
/// grains and the members of its nodes.
void make_elements(Rock& rock, const Bulk& bulk, const Sowing& sowing);

/// Gives each grain its mass and its lumps. It must have its elements, bonds and shards.
void make_lumps(Rock& rock);

}  // namespace welter::fracture
