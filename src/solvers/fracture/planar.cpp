// A constrained Delaunay triangulation by gift wrapping, which suits the few points of a grain's face.
#include "solvers/fracture/planar.h"

#include <map>
#include <set>

#include "core/disjoint_sets.h"
#include "solvers/soft/shape.h"

namespace welter::fracture {
namespace {

using soft::Edge;

class Wrapper {
public:
    Wrapper(const Vectors& points, std::size_t corners)
        : points_(points), near_(1e-9 * length(soft::bounds_of(points).size())), is_on_side_(points.size()) {
        for (std::uint32_t from = 0; from < corners; ++from)
            add_side(from, std::uint32_t((from + 1) % corners), corners);
    }

    Tiling wrap(const std::vector<Edge>& lines) {
        std::set<Edge> walls;
        std::vector<int> ends(points_.size());
        bool is_tidy = true;
        for (const auto& [a, b] : lines) {
            ++ends[a], ++ends[b];
            if (is_crossed(a, b)) {
                is_tidy = false;
            } else if (walls.insert(std::minmax(a, b)).second) {
                edges_.emplace_back(a, b);
            }
        }
        for (std::size_t i = 0; i < ends.size(); ++i) is_tidy = is_tidy && (is_on_side_[i] || ends[i] % 2 == 0);
        Tiling tiling;
        while (!open_.empty()) {
            const Edge edge = open_.back();
            open_.pop_back();
            if (!owners_.contains(edge)) add_triangle(edge, tiling.triangles);
        }
        DisjointSets regions;
        regions.reset(tiling.triangles.size());
        for (const auto& [edge, own] : owners_) {
            const auto other = owners_.find({edge.second, edge.first});
            if (is_tidy && own != none && other != owners_.end() && other->second != none &&
                !walls.contains(std::minmax(edge.first, edge.second)))
                regions.join(own, other->second);
        }
        for (std::uint32_t i = 0; i < tiling.triangles.size(); ++i) tiling.regions.push_back(regions.find(i));
        return tiling;
    }

private:
    /// How far a point is to the left of a line.
    [[nodiscard]] double height(std::uint32_t from, std::uint32_t to, std::uint32_t point) const {
        const Vec3d along = points_[to] - points_[from];
        return cross(along, points_[point] - points_[from]).z / length(along);
    }

    [[nodiscard]] bool is_crossed(std::uint32_t a, std::uint32_t b) const {
        const auto parts = [&](const Edge& line, const Edge& ends) {
            const double first = height(line.first, line.second, ends.first),
                         second = height(line.first, line.second, ends.second);
            return std::min(first, second) < -near_ && std::max(first, second) > near_;
        };
        return std::ranges::any_of(edges_,
                                   [&](const Edge& edge) { return parts({a, b}, edge) && parts(edge, {a, b}); });
    }

    void add_side(std::uint32_t from, std::uint32_t to, std::size_t corners) {
        const Vec3d along = points_[to] - points_[from];
        std::vector<std::pair<double, std::uint32_t>> stops{{1.0, to}};
        for (auto i = std::uint32_t(corners); i < points_.size(); ++i) {
            const double share = dot(points_[i] - points_[from], along) / length_squared(along);
            if (share > 0 && share < 1 && height(from, to, i) < 100 * near_) stops.emplace_back(share, i);
        }
        std::ranges::sort(stops);
        for (const auto& [share, stop] : stops) {
            open_.emplace_back(from, stop);
            owners_[{stop, from}] = none;
            is_on_side_[from = stop] = true;
        }
    }

    /// With the point that sees the edge under the widest angle.
    void add_triangle(const Edge& edge, std::vector<Triple>& triangles) {
        const auto [a, b] = edge;
        std::vector<std::pair<double, std::uint32_t>> choices;
        for (std::uint32_t c = 0; c < points_.size(); ++c) {
            const double over = height(a, b, c);
            if (over > near_) choices.emplace_back(-dot(points_[a] - points_[c], points_[b] - points_[c]) / over, c);
        }
        std::ranges::make_heap(choices);
        for (; !choices.empty(); choices.pop_back()) {
            std::ranges::pop_heap(choices);
            const std::uint32_t c = choices.back().second;
            if (owners_.contains({b, c}) || owners_.contains({c, a}) || is_crossed(a, c) || is_crossed(b, c)) continue;
            for (const Edge& side : {edge, Edge{b, c}, Edge{c, a}}) {
                owners_[side] = std::uint32_t(triangles.size());
                if (owners_.contains({side.second, side.first})) continue;
                open_.emplace_back(side.second, side.first);
                edges_.push_back(side);
            }
            triangles.push_back({a, b, c});
            return;
        }
    }

    const Vectors& points_;
    double near_;
    std::vector<bool> is_on_side_;
    /// All that may not be crossed.
    std::vector<Edge> edges_;
    /// Those that still need a triangle on their left, and those that have one.
    std::vector<Edge> open_;
    std::map<Edge, std::uint32_t> owners_;
};

}  // namespace

Tiling tile(const Vectors& points, std::size_t corners, const std::vector<soft::Edge>& lines) {
    return Wrapper(points, corners).wrap(lines);
}

}  // namespace welter::fracture
