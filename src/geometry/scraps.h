#pragma once

#include <optional>

#include "geometry/lattice_surface.h"

namespace welter {

/// What one cell holds of one triangle.
struct Scrap {
    /// Of `cell`.
    std::uint64_t key = 0;
    std::uint32_t triangle = 0;
    LatticeCell cell;
};

/// A surface cut up by cells, in the order of keys and then of triangles; or nothing if it meets over `most_cells`.
[[nodiscard]] std::optional<std::vector<Scrap>> scraps_of(const LatticeSurface& surface, std::size_t most_cells);

/// A convex polygon: a triangle with up to six corners cut off, and room for more that rounding may make.
struct ScrapOutline {
    std::array<Vec3d, 12> corners;
    std::size_t count = 0;

    void add(const Vec3d& corner) {
        if (count < corners.size()) corners[count++] = corner;
    }
};
[[nodiscard]] ScrapOutline outline_of(const LatticeSurface& surface, const Scrap& scrap);

/// Whether some of the segment from `a` to `b` is in a cell.
[[nodiscard]] bool passes_through(const Vec3d& a, const Vec3d& b, const LatticeCell& cell);

/// Whether an edge of `outline` comes within about `touching_distance` of a triangle that has an area.
[[nodiscard]] bool rim_touches(const ScrapOutline& outline, const std::array<Vec3d, 3>& triangle);

}  // namespace welter
