#include "solvers/rigid/polyhedron.h"

#include "geometry/winding.h"

#include <numeric>

namespace welter {
namespace {

/// The corners of a hull that lie in the plane of one of its triangles, as a polygon.
Hull::Face face_along(const Hull& hull, const Vec3f& normal) {
    const float height = dot(hull.farthest(normal), normal), flatness = 2e-4F * length(hull.half_size);
    std::vector<std::uint8_t> ring;
    Vec3f middle;
    for (std::size_t i = 0; i < hull.corners.size(); ++i) {
        if (dot(hull.corners[i], normal) < height - flatness) continue;
        ring.push_back(std::uint8_t(i));
        middle += hull.corners[i];
    }
    middle = middle / float(ring.size());
    const Vec3f u = perpendicular(normal), v = cross(normal, u);
    std::ranges::stable_sort(ring, {}, [&](std::uint8_t i) {
        return trig::atan2(dot(hull.corners[i] - middle, v), dot(hull.corners[i] - middle, u));
    });
    const auto worth = [&](std::size_t i) {
        const auto at = [&](std::size_t k) { return hull.corners[ring[k % ring.size()]]; };
        return dot(cross(at(i) - at(i + ring.size() - 1), at(i + 1) - at(i)), normal);
    };
    while (ring.size() > 3) {
        std::size_t least = 0;
        for (std::size_t i = 1; i < ring.size(); ++i) least = worth(i) < worth(least) ? i : least;
        if (ring.size() <= Hull::most_face_corners && worth(least) > 0) break;
        ring.erase(ring.begin() + std::ptrdiff_t(least));
    }
    Hull::Face face{normal};
    for (const std::uint8_t corner : ring) face.corners.add(corner);
    return face;
}

/// Whether the middle of each face of a hull is near one of some triangles.
bool clings_to(const Hull& hull, const Facets& surface, std::span<const std::uint32_t> triangles, float tolerance) {
    return std::ranges::all_of(hull.faces, [&](const Hull::Face& face) {
        Vec3f middle;
        for (const std::uint8_t corner : face.corners) middle += hull.corners[corner];
        middle = hull.center + middle / float(face.corners.size());
        return std::ranges::any_of(triangles, [&](std::uint32_t triangle) {
            return length_squared(nearest_on_triangle(surface.corners(triangle), middle) - middle) < squared(tolerance);
        });
    });
}

/// Halves some triangles until each part is close to its hull.
void add_patches(Polyhedron& whole, std::span<std::uint32_t> triangles, int halvings_left) {
    const Facets& surface = whole.surface;
    const auto middle_of = [&](std::uint32_t triangle) { return blend(surface.corners(triangle), Vec3f{1, 1, 1} / 3); };
    std::vector<Vec3f> points;
    Boundsf middles;
    for (const std::uint32_t triangle : triangles) {
        std::ranges::copy(surface.corners(triangle), std::back_inserter(points));
        middles.add(middle_of(triangle));
    }
    Hull hull(points);
    if (halvings_left == 0 || triangles.size() == 1 ||
        clings_to(hull, surface, triangles, 0.03F * length(whole.hull.half_size))) {
        whole.patches.push_back(std::move(hull));
        return;
    }
    const Vec3f size = middles.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::stable_sort(triangles, {}, [&](std::uint32_t triangle) { return middle_of(triangle)[axis]; });
    add_patches(whole, triangles.first(triangles.size() / 2), halvings_left - 1);
    add_patches(whole, triangles.subspan(triangles.size() / 2), halvings_left - 1);
}

Volume volume_of_concave(const Facets& surface) {
    const Facets solid = wound_outward(surface);
    return is_closed(solid) ? volume_within(solid) : volume_of_sheet(surface, Polyhedron::sheet_thickness);
}

}  // namespace

Hull::Hull(std::span<const Vec3f> points) {
    const Facets facets = convex_hull(points, most_corners);
    center = Vec3f(volume_within(facets).center);
    for (const Vec3f& point : facets.points) {
        corners.push_back(point - center);
        half_size = max(half_size, max(corners.back(), -corners.back()));
    }
    for (std::size_t i = 0; i < facets.triangles.size(); ++i) {
        const auto [a, b, c] = facets.corners(i);
        const Vec3d area = cross(Vec3d(b - a), Vec3d(c - a));
        const Vec3f normal(normalized(area));
        const auto is_alike = [&](const Face& face) { return length_squared(face.normal - normal) < 1e-7F; };
        if (area != Vec3d{} && std::ranges::none_of(faces, is_alike)) faces.push_back(face_along(*this, normal));
    }
}

const Vec3f& Hull::farthest(const Vec3f& direction) const {
    const Vec3f* best = corners.data();
    float most = -float_infinity;
    for (const Vec3f& corner : corners) {
        const float along = dot(corner, direction);
        best = along > most ? &corner : best;
        most = std::max(most, along);
    }
    return *best;
}

Polyhedron::Polyhedron(Facets facets, bool is_concave)
    : surface(std::move(facets)),
      volume(is_concave ? volume_of_concave(surface) : volume_within(surface)),
      hull(surface.points) {
    if (!is_concave) return;
    std::vector<Boundsf> boxes(surface.triangles.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        for (const Vec3f& corner : surface.corners(i)) boxes[i].add(corner);
    }
    tree.build(boxes);
    std::vector<std::uint32_t> triangles(boxes.size());
    std::iota(triangles.begin(), triangles.end(), 0);
    add_patches(*this, triangles, 7);
}

}  // namespace welter
