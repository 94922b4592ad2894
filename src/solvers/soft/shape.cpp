#include "solvers/soft/shape.h"

#include "core/error.h"

namespace welter::soft {

Vectors Shape::points(double time) const {
    const Affine to_world = scene->world(id, time);
    Vectors all;
    for (const Vec3f& position : scene->positions(id, time)) all.push_back(to_world * Vec3d(position));
    return all;
}

Vectors Shape::rest_points(double time) const {
    const Mesh mesh = scene->mesh(id, time);
    const Attribute* const rest = find_attribute(mesh.attributes, rest_attribute);
    Vectors all = points(time);
    if (rest == nullptr || rest->is_text() || rest->width != 3 || rest->element_count() != all.size()) return all;
    const Affine to_world = scene->world(id, time);
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i] = to_world * Vec3d(rest->number(i, 0), rest->number(i, 1), rest->number(i, 2));
    return all;
}

void Shape::require_constant_topology() const {
    if (object().change == Change::topology)
        throw InputError(
            {}, scene->path(id) +
                    " changes its topology during the shot; export it with the same points and faces on every frame");
}

std::vector<Triple> triangles_of(const Mesh& mesh) {
    std::vector<Triple> triangles;
    for (const FaceTriangle& face : triangulate(mesh)) {
        const auto corner = [&](int i) { return std::uint32_t(mesh.corners[face.corners[i]]); };
        triangles.push_back({corner(0), corner(1), corner(2)});
    }
    return triangles;
}

Boundsd bounds_of(const Vectors& points) {
    Boundsd bounds;
    for (const Vec3d& point : points) bounds.add(point);
    return bounds;
}

std::vector<Edge> edges_of(const std::vector<Triple>& triangles) {
    std::vector<Edge> edges;
    edges.reserve(3 * triangles.size());
    for (const Triple& t : triangles) {
        for (int side = 0; side < 3; ++side) edges.emplace_back(std::minmax(t[side], t[(side + 1) % 3]));
    }
    std::ranges::sort(edges);
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
    return edges;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
}

}  // namespace welter::soft
