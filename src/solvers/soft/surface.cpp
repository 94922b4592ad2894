#include "solvers/soft/surface.h"

namespace welter::soft {

bool Hit::is_better_than(const Hit& other) const {
    if (!(std::abs(distance - other.distance) <= 1e-7 * distance)) return distance < other.distance;
    return std::pair(std::abs(dot(face, away)), triangle) >
           std::pair(std::abs(dot(other.face, other.away)), other.triangle);
}

void Surface::fit() {
    std::vector<Boundsf> around(start.size()), boxes(triangles.size());
    for (std::size_t i = 0; i < start.size(); ++i)
        around[i] = enclosing({min(start[i], end[i]), max(start[i], end[i])});
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        for (const std::uint32_t corner : triangles[i]) boxes[i].add(around[corner]);
    }
    tree_.refit(boxes);
}

bool Surface::may_meet(const Boundsd& box) const {
    return floor ? box.low.y <= *floor : !triangles.empty() && tree_.bounds().overlaps(enclosing(box));
}

void Surface::gather(const Boundsd& box, std::vector<std::uint32_t>& found) const {
    found.clear();
    if (!may_meet(box)) return;
    if (floor) return found.push_back(0);
    tree_.query(enclosing(box), [&](std::uint32_t triangle) { found.push_back(triangle); });
}

Hit Surface::hit(std::uint32_t triangle, const Vec3d& place, double share) const {
    if (floor)
        return {0,
                {place.x, *floor, place.z},
                {0, 1, 0},
                {0, place.y < *floor ? -1.0 : 1.0, 0},
                std::abs(place.y - *floor),
                true};
    const Triple& t = triangles[triangle];
    const std::array corners{point(t[0], share) - place, point(t[1], share) - place, point(t[2], share) - place};
    const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const double size = length_squared(normal);
    if (!(size > 1e-40)) return {};
    Hit found{triangle,
              Vec3d(dot(cross(corners[1], corners[2]), normal), dot(cross(corners[2], corners[0]), normal),
                    dot(cross(corners[0], corners[1]), normal)) *
                  (1 / size),
              normal * (1 / std::sqrt(size))};
    const Vec3d weights = found.weights;
    if (std::min({weights.x, weights.y, weights.z}) >= -1e-9) {
        const double height = -dot(corners[0], found.face);
        return {triangle, weights, found.face, height < 0 ? -found.face : found.face, std::abs(height), true};
    }
    for (int side = 0; side < 3; ++side) {
        if (weights[(side + 2) % 3] >= 0) continue;
        const Vec3d along = corners[(side + 1) % 3] - corners[side];
        const double part = std::clamp(-dot(corners[side], along) / length_squared(along), 0.0, 1.0);
        const Vec3d foot = corners[side] + along * part;
        if (!(length_squared(foot) < found.distance)) continue;
        found.distance = length_squared(foot);
        found.away = -foot;
        found.weights = {};
        found.weights[side] = 1 - part;
        found.weights[(side + 1) % 3] = part;
    }
    found.distance = std::sqrt(found.distance);
    found.away = normalized(found.away, found.face);
    return found;
}

Hit Surface::nearest(const Vec3d& place, double share, double radius, double limit) const {
    std::vector<std::uint32_t> found;
    Hit best;
    for (int doublings = 0; doublings < 64; ++doublings) {
        gather(Boundsd{place, place}.grown(radius), found);
        std::ranges::sort(found);
        for (const std::uint32_t triangle : found) {
            if (const Hit own = hit(triangle, place, share); own.is_better_than(best)) best = own;
        }
        if (best.distance <= radius) break;
        if (radius >= limit) return {};
        radius = std::min({3 * radius, 1.001 * best.distance, limit});
    }
    return best;
}

Vec3d Surface::point(std::uint32_t triangle, const Vec3d& weights, double share) const {
    if (floor) return weights;
    const Triple& t = triangles[triangle];
    const Vec3d first = point(t[0], share);
    return first + (point(t[1], share) - first) * weights.y + (point(t[2], share) - first) * weights.z;
}

Vec3d Surface::area(std::uint32_t triangle, double share) const {
    if (floor) return {0, 1, 0};
    const Triple& t = triangles[triangle];
    return cross(point(t[1], share) - point(t[0], share), point(t[2], share) - point(t[0], share));
}

Surface still_surface(Vectors points, std::vector<Triple> triangles) {
    Surface surface;
    surface.start = points;
    surface.end = std::move(points);
    surface.triangles = std::move(triangles);
    surface.fit();
    return surface;
}

Vectors point_normals(const Vectors& points, const std::vector<Triple>& triangles) {
    Vectors normals(points.size());
    for (const Triple& t : triangles) {
        const Vec3d area = cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]]);
        for (const std::uint32_t corner : t) normals[corner] += area;
    }
    return normals;
}

}  // namespace welter::soft
