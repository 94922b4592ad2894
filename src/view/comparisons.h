#pragma once

#include "store/take.h"
#include "view/packet.h"

namespace welter::view {

/// For each layer, the elements that differ between two takes or that a change passed through, with their causes.
[[nodiscard]] Json packed_changes(const Take& before, const Take& after);

/// The paths of the shapes in `source` that `baked` has too, by path and kind.
[[nodiscard]] Json packed_originals(const Scene& baked, const Scene& source);

/// The meshes of `baked` in the world, with the distance from each vertex to the mesh of the same path in `source`.
[[nodiscard]] Json packed_errors(const Scene& baked, const Scene& source, double time, Packet& packet);

}  // namespace welter::view
