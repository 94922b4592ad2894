#include "solvers/soft/scatter.h"

#include <map>
#include <random>

#include "solvers/soft/hull.h"
#include "solvers/soft/shape.h"
#include "solvers/soft/surface.h"

namespace welter::soft {

Patch::Patch(Vectors rest, const Canvas& canvas, const std::vector<Area>& region)
    : points_(std::move(rest)), triangles_(outward(points_, triangles_of(canvas.mesh))) {
    // A region may be smaller than a face, so the surface is cut finer first.
    const std::vector<Edge> parents = refine(points_, triangles_, length(bounds_of(points_).size()) / 50);
    Canvas fine = canvas;
    for (const auto& [a, b] : parents) fine.places.push_back(lerp(fine.places[a], fine.places[b], 0.5));
    std::vector<double> weights(points_.size(), region.empty() ? 1 : 0);
    for (const Area& area : region) {
        std::vector<double> own = (area.region ? fine : canvas).weights(area);
        for (std::size_t i = 0; i < parents.size() && !area.region; ++i)
            own.push_back((own[parents[i].first] + own[parents[i].second]) / 2);
        for (std::size_t i = 0; i < own.size(); ++i) weights[i] = std::max(weights[i], own[i]);
    }
    for (const auto& [a, b, c] : triangles_) {
        sums_.push_back(area() + length(cross(points_[b] - points_[a], points_[c] - points_[a])) / 2 *
                                     std::min({weights[a], weights[b], weights[c]}));
    }
}

std::vector<std::pair<Vec3d, Vec3d>> Patch::scattered(std::size_t count, std::uint64_t seed) const {
    std::mt19937_64 engine(seed);
    const auto draw = [&] { return double(engine() >> 11) * 0x1p-53; };
    const Vectors normals = point_normals(points_, triangles_);
    // Darts that must miss all earlier ones, by less and less as the room runs out.
    const double side = std::sqrt(area() / double(count));
    double clearance = side;
    std::map<std::array<double, 3>, Vectors> grid;
    std::vector<std::pair<Vec3d, Vec3d>> found;
    for (int misses = 0; found.size() < count;) {
        const Triple& t = triangles_[std::min<std::size_t>(
            std::ranges::upper_bound(sums_, draw() * area()) - sums_.begin(), sums_.size() - 1)];
        const double root = std::sqrt(draw()), turn = draw();
        const auto blend = [&](const Vectors& values) {
            return lerp(values[t[0]], lerp(values[t[1]], values[t[2]], turn), root);
        };
        const Vec3d place = blend(points_), cell = (place - points_[0]) / side;
        const auto key = [&](int i) {
            return std::array{std::floor(cell.x) + (i % 3 - 1), std::floor(cell.y) + int(i / 3 % 3 - 1),
                              std::floor(cell.z) + int(i / 9 - 1)};
        };
        bool is_clear = true;
        for (int i = 0; i < 27 && is_clear; ++i) {
            const auto near = grid.find(key(i));
            is_clear = near == grid.end() || std::ranges::none_of(near->second, [&](const Vec3d& other) {
                           return length(other - place) < clearance;
                       });
        }
        if (is_clear) {
            grid[key(13)].push_back(place);
            found.emplace_back(place, normalized(blend(normals)));
        }
        misses = is_clear ? 0 : misses + 1;
        if (misses > 0 && misses % 40 == 0) clearance *= 0.97;
    }
    return found;
}

}  // namespace welter::soft
