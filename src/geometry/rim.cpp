#include <algorithm>

#include "geometry/box_tree.h"
#include "geometry/facets.h"

namespace welter {
namespace {

/// Between two points, the lower first, with how many more faces go along it that way than the other.
struct Seam {
    std::array<std::int32_t, 2> ends{};
    int excess = 0;
};

Seam seam_from(std::int32_t from, std::int32_t to, int count) {
    return from < to ? Seam{{from, to}, count} : Seam{{to, from}, -count};
}

std::vector<Seam> unmatched(std::vector<Seam> seams) {
    std::ranges::sort(seams, {}, &Seam::ends);
    std::vector<Seam> left;
    for (const Seam& seam : seams) {
        if (left.empty() || left.back().ends != seam.ends) left.push_back({seam.ends});
        left.back().excess += seam.excess;
        if (left.back().excess == 0) left.pop_back();
    }
    return left;
}

/// Cut wherever the end of one lies on another.
std::vector<Seam> cut_at_junctions(const std::vector<Seam>& seams, const std::vector<Vec3f>& points) {
    std::vector<std::int32_t> ends;
    for (const Seam& seam : seams) ends.insert(ends.end(), seam.ends.begin(), seam.ends.end());
    std::ranges::sort(ends);
    ends.erase(std::ranges::unique(ends).begin(), ends.end());
    std::vector<Boundsf> boxes;
    boxes.reserve(ends.size());
    for (const std::int32_t end : ends) boxes.push_back({points[end], points[end]});
    BoxTree tree;
    tree.build(boxes);

    // A heap of long loose triangles would have each edge try every point.
    std::int64_t tries_left = 100'000 + 100 * std::ssize(seams);
    std::vector<Seam> pieces;
    for (const auto& [own, excess] : seams) {
        const Vec3d start(points[own[0]]), along = Vec3d(points[own[1]]) - start;
        // Files round their numbers to six digits, or to four places.
        const double slack = std::min(0.02 * length(along), 1e-3 * length(along) + 2e-5 * length(start));
        Boundsd box{start, start};
        box.add(start + along);
        std::vector<std::pair<double, std::int32_t>> stops{{0, own[0]}, {1, own[1]}};
        tree.query(enclosing(box.grown(slack)), [&](std::uint32_t i) {
            --tries_left;
            const Vec3d offset = Vec3d(points[ends[i]]) - start;
            const double share = dot(offset, along) / length_squared(along);
            if (share > 0 && share < 1 && length(offset - along * share) <= slack) stops.emplace_back(share, ends[i]);
        });
        if (tries_left < 0) return seams;
        std::ranges::sort(stops);
        for (std::size_t i = 1; i < stops.size(); ++i)
            pieces.push_back(seam_from(stops[i - 1].second, stops[i].second, excess));
    }
    return pieces;
}

}  // namespace

double rim_length(const Facets& facets) {
    std::vector<Seam> seams;
    seams.reserve(3 * facets.triangles.size());
    for (const auto& triangle : facets.triangles) {
        for (int i = 0; i < 3; ++i) seams.push_back(seam_from(triangle[i], triangle[(i + 1) % 3], 1));
    }
    double rim = 0;
    for (const auto& [ends, excess] : unmatched(cut_at_junctions(unmatched(std::move(seams)), facets.points)))
        rim += std::abs(excess) * double(length(facets.points[ends[0]] - facets.points[ends[1]]));
    return rim;
}

}  // namespace welter
