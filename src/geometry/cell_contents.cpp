#include "geometry/cell_contents.h"

namespace welter {
namespace {

struct ScrapShape {
    std::uint32_t member = 0;
    std::array<Vec3d, 3> triangle;
    Vec3d normal;
    ScrapOutline outline;
    Boundsd bounds;
    Vec3d middle;
    double area = 0;
};

/// From low x to high.
std::vector<ScrapShape> shapes_in(const LatticeSurface& surface, const CellContents& contents) {
    std::vector<ScrapShape> shapes(contents.scraps.size());
    for (std::uint32_t i = 0; i < shapes.size(); ++i) {
        ScrapShape& shape = shapes[i];
        shape.member = CellContents::first_scrap + i;
        shape.triangle = surface.corners(contents.scraps[i].triangle);
        shape.normal = normalized(surface.normal(contents.scraps[i].triangle), {});
        shape.outline = outline_of(surface, contents.scraps[i]);
        const auto& [corners, count] = shape.outline;
        for (std::size_t j = 0; j < count; ++j) {
            shape.bounds.add(corners[j]);
            shape.middle += corners[j] / double(count);
            if (j >= 2) shape.area += length(cross(corners[j - 1] - corners[0], corners[j] - corners[0])) / 2;
        }
    }
    std::erase_if(shapes, [](const ScrapShape& shape) { return shape.outline.count == 0; });
    std::ranges::stable_sort(shapes, {}, [](const ScrapShape& shape) { return shape.bounds.low.x; });
    return shapes;
}

void join_touching(std::span<const ScrapShape> shapes, DisjointSets& members) {
    for (auto a = shapes.begin(); a != shapes.end(); ++a) {
        const Boundsd reach = a->bounds.grown(touching_distance);
        for (auto b = a + 1; b != shapes.end() && b->bounds.low.x <= reach.high.x; ++b) {
            if (!reach.overlaps(b->bounds) || members.find(a->member) == members.find(b->member)) continue;
            if (rim_touches(a->outline, b->triangle) || rim_touches(b->outline, a->triangle))
                members.join(a->member, b->member);
        }
    }
}

/// The first other scrap on the way from the middle of one to `target`, or null.
const ScrapShape* first_in_the_way(std::span<const ScrapShape> shapes, const ScrapShape& from, const Vec3d& target) {
    const ScrapShape* first = nullptr;
    const Vec3d way = target - from.middle;
    double nearest = 1 + 1e-9;
    for (const ScrapShape& shape : shapes) {
        const double closing = dot(way, shape.normal);
        if (&shape == &from || closing == 0) continue;
        const double share = dot(shape.triangle[0] - from.middle, shape.normal) / closing;
        if (share < 0 || share >= nearest) continue;
        const Vec3d hit = from.middle + way * share;
        bool is_within = shape.bounds.grown(1e-9).contains(hit);
        for (int i = 0; i < 3 && is_within; ++i) {
            const Vec3d side = shape.triangle[(i + 1) % 3] - shape.triangle[i];
            is_within = dot(cross(side, hit - shape.triangle[i]), shape.normal) >= -1e-12;
        }
        if (!is_within) continue;
        first = &shape;
        nearest = share;
    }
    return first;
}

struct SightTarget {
    Vec3d place;
    std::uint32_t member = 0;
};

/// Looks from a scrap at the nearest few targets that are not yet joined to it.
void join_in_sight(std::span<const ScrapShape> shapes, const ScrapShape& from, std::vector<SightTarget> targets,
                   DisjointSets& members) {
    constexpr std::size_t most_looks = 12;
    const auto look = [&](const Vec3d& place, std::uint32_t member) {
        const ScrapShape* hit = first_in_the_way(shapes, from, place);
        const Vec3d way = place - from.middle;
        if (hit == nullptr && member < CellContents::first_scrap) members.join(from.member, member);
        if (hit != nullptr && dot(way, from.normal) < 0 && dot(way, hit->normal) > 0)
            members.join(from.member, hit->member);
    };
    look(from.middle - from.normal * 2.0, CellContents::nothing);
    std::erase_if(targets, [&](const SightTarget& to) { return members.find(to.member) == members.find(from.member); });
    std::ranges::stable_sort(targets, {},
                             [&](const SightTarget& to) { return length_squared(to.place - from.middle); });
    for (std::size_t i = 0; i < std::min(targets.size(), most_looks); ++i) look(targets[i].place, targets[i].member);
}

}  // namespace

void join_along_edges(const LatticeSurface& surface, const CellContents& contents, DisjointSets& members) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> edges;
    edges.reserve(3 * contents.scraps.size());
    for (std::uint32_t i = 0; i < contents.scraps.size(); ++i) {
        const auto& triangle = surface.triangles[contents.scraps[i].triangle];
        for (int side = 0; side < 3; ++side)
            edges.emplace_back(edge_key(triangle[side], triangle[(side + 1) % 3]), CellContents::first_scrap + i);
    }
    std::ranges::sort(edges);
    for (std::size_t i = 1; i < edges.size(); ++i) {
        const auto [edge, member] = edges[i];
        if (edge == edges[i - 1].first &&
            passes_through(surface.places[edge >> 32], surface.places[std::uint32_t(edge)], contents.cell))
            members.join(member, edges[i - 1].second);
    }
}

void join_by_geometry(const LatticeSurface& surface, const CellContents& contents, DisjointSets& members) {
    const std::vector<ScrapShape> shapes = shapes_in(surface, contents);
    join_touching(shapes, members);

    std::vector<const ScrapShape*> largest(CellContents::first_scrap + contents.scraps.size());
    for (const ScrapShape& shape : shapes) {
        const ScrapShape*& best = largest[members.find(shape.member)];
        if (best == nullptr || shape.area > best->area) best = &shape;
    }
    std::erase(largest, nullptr);
    std::vector<SightTarget> targets;
    for (std::uint32_t sample = 0; sample < CellContents::first_scrap; ++sample) {
        if (!contents.holds(sample)) continue;
        Vec3d place;
        for (int axis = 0; axis < 3; ++axis)
            place[axis] = ScanLines::coordinate(axis, contents.cell[axis] * 4 + int(sample >> 2 * axis & 3));
        targets.push_back({place, sample});
    }
    for (const ScrapShape* shape : largest) targets.push_back({shape->middle, shape->member});
    for (const ScrapShape* shape : largest) join_in_sight(shapes, *shape, targets, members);
}

}  // namespace welter
