#include "geometry/scraps.h"

#include <unordered_set>

namespace welter {
namespace {

ScrapOutline whole_outline(const std::array<Vec3d, 3>& corners) { return {{corners[0], corners[1], corners[2]}, 3}; }

/// What lies above a plane if `side` is 1, or below it if -1.
ScrapOutline cut_outline(const ScrapOutline& outline, int axis, double plane, double side) {
    ScrapOutline kept;
    for (std::size_t i = 0; i < outline.count; ++i) {
        const Vec3d &a = outline.corners[i], &b = outline.corners[i + 1 == outline.count ? 0 : i + 1];
        const double from = (a[axis] - plane) * side, to = (b[axis] - plane) * side;
        if (from >= 0) kept.add(a);
        if (from * to >= 0) continue;
        Vec3d cut = lerp(a, b, from / (from - to));
        cut[axis] = plane;
        kept.add(cut);
    }
    return kept;
}

ScrapOutline slice_of(const ScrapOutline& outline, int axis, std::int32_t layer) {
    return cut_outline(cut_outline(outline, axis, layer, 1), axis, layer + 1, -1);
}

/// Calls `visit` with each cell that an outline meets, until it returns false. Those of `cell`'s coordinates that come
/// before `axis` are settled.
template <class Visit>
bool for_cells_of(const ScrapOutline& outline, int axis, LatticeCell cell, const Visit& visit) {
    if (outline.count == 0) return true;
    Boundsd bounds;
    for (std::size_t i = 0; i < outline.count; ++i) bounds.add(outline.corners[i]);
    const std::int32_t first = cell_at(bounds.low)[axis], last = cell_at(bounds.high)[axis];
    for (cell[axis] = first; cell[axis] <= last; ++cell[axis]) {
        if (!(axis == 2 ? visit(cell) : for_cells_of(slice_of(outline, axis, cell[axis]), axis + 1, cell, visit)))
            return false;
    }
    return true;
}

/// The part of a segment that is left as it is held between pairs of planes.
struct SegmentShare {
    double first = 0, last = 1;

    /// Keeps where a measure that runs from `from` to `to` is between `low` and `high`. Returns whether any is left.
    bool keep(double from, double to, double low, double high) {
        if (from == to) return low <= from && from <= high;
        const double a = (low - from) / (to - from), b = (high - from) / (to - from);
        first = std::max(first, std::min(a, b));
        last = std::min(last, std::max(a, b));
        return first <= last;
    }
};

}  // namespace

std::optional<std::vector<Scrap>> scraps_of(const LatticeSurface& surface, std::size_t most_cells) {
    std::vector<Scrap> scraps;
    std::unordered_set<std::uint64_t> met;
    for (std::uint32_t i = 0; i < surface.triangles.size(); ++i) {
        const bool fits = for_cells_of(whole_outline(surface.corners(i)), 0, {}, [&](const LatticeCell& cell) {
            scraps.push_back({cell_key(cell), i, cell});
            met.insert(scraps.back().key);
            return met.size() <= most_cells;
        });
        if (!fits) return std::nullopt;
    }
    std::ranges::stable_sort(scraps, {}, &Scrap::key);
    return scraps;
}

ScrapOutline outline_of(const LatticeSurface& surface, const Scrap& scrap) {
    ScrapOutline outline = whole_outline(surface.corners(scrap.triangle));
    for (int axis = 0; axis < 3; ++axis) outline = slice_of(outline, axis, scrap.cell[axis]);
    return outline;
}

bool passes_through(const Vec3d& a, const Vec3d& b, const LatticeCell& cell) {
    SegmentShare share;
    for (int axis = 0; axis < 3; ++axis) {
        if (!share.keep(a[axis], b[axis], cell[axis], cell[axis] + 1)) return false;
    }
    return true;
}

bool rim_touches(const ScrapOutline& outline, const std::array<Vec3d, 3>& triangle) {
    const Vec3d normal = normalized(cross(triangle[1] - triangle[0], triangle[2] - triangle[0]), {});
    if (normal == Vec3d{}) return false;
    for (std::size_t i = 0; i < outline.count; ++i) {
        const Vec3d &a = outline.corners[i], &b = outline.corners[(i + 1) % outline.count];
        SegmentShare share;
        const auto overlaps_along = [&](const Vec3d& direction) {
            const auto [low, high] =
                std::minmax({dot(triangle[0], direction), dot(triangle[1], direction), dot(triangle[2], direction)});
            return share.keep(dot(a, direction), dot(b, direction), low - touching_distance, high + touching_distance);
        };
        bool touches = overlaps_along(normal);
        for (int side = 0; side < 3 && touches; ++side) {
            // Without the test along each side, the margin would reach far past a sharp corner.
            const Vec3d along = normalized(triangle[(side + 1) % 3] - triangle[side]);
            touches = overlaps_along(cross(normal, along)) && overlaps_along(along);
        }
        if (touches) return true;
    }
    return false;
}

}  // namespace welter
