#pragma once

#include "entropy.h"

namespace wlt {

/// Contexts come in groups of nine. The last group is for points that lack some neighbours.
inline constexpr uint32_t context_groups = 33;
inline constexpr uint32_t context_count = 9 * context_groups;
inline constexpr uint32_t first_odd_context = 9 * (context_groups - 1);

/// The earlier points from which a point is predicted, and the shape of the mesh among them.
struct Neighbours {
    /// The two ends of the edge that it grew from; the next on the front; the one behind the edge; the one before
    /// it on the front; and those behind the edges to either side.
    uint32_t points[7];
    uint32_t context;
};

/// The sizes of a mesh's connectivity.
struct Counts {
    uint32_t points = 0;
    uint32_t triangles = 0;
    /// The triangles that close its holes.
    uint32_t fillers = 0;
    /// Symbols for what lies across an edge, and three for each first triangle.
    uint32_t steps = 0;
};

/// The most of any one thing in a frame of an object.
inline constexpr uint32_t most_elements = 1U << 26;

/// What `read_connectivity` borrows from its scratch memory, beside `list_scratch`.
[[nodiscard]] uint64_t connectivity_scratch(const Counts& most);

/// Gives three points for each triangle, with room needed for the fillers too, and the neighbours of each point.
[[nodiscard]] bool read_connectivity(Reader& in, const Counts& counts, uint32_t* corners, Neighbours* neighbours,
                                     Arena scratch);

}  // namespace wlt
