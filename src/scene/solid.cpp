#include "scene/solid.h"

#include <algorithm>

namespace welter {
namespace {

using FaceNodes = std::array<std::uint32_t, 3>;

FaceNodes nodes_of_face(std::span<const Tetrahedron> tetrahedra, std::uint32_t face) {
    const Tetrahedron& corners = tetrahedra[face / 4];
    const auto [a, b, c] = tetrahedron_faces[face % 4];
    return {corners[a], corners[b], corners[c]};
}

bool is_rising(const FaceNodes& face) {
    return int(face[0] < face[1]) + int(face[1] < face[2]) + int(face[2] < face[0]) == 2;
}

void turn_alike(std::span<const Vec3f> nodes, std::vector<Tetrahedron>& tetrahedra) {
    const std::vector<std::uint32_t> twins = twin_faces(tetrahedra);
    std::vector<int> signs(tetrahedra.size());
    for (std::uint32_t first = 0; first < tetrahedra.size(); ++first) {
        if (signs[first] != 0) continue;
        signs[first] = 1;
        std::vector<std::uint32_t> part{first};
        double volume = 0;
        for (std::size_t i = 0; i < part.size(); ++i) {
            const std::uint32_t own = part[i];
            const auto side = [&](int k) { return Vec3d(nodes[tetrahedra[own][k]] - nodes[tetrahedra[own][0]]); };
            volume += signs[own] * dot(side(1), cross(side(2), side(3)));
            for (std::uint32_t face = 4 * own; face < 4 * own + 4; ++face) {
                const std::uint32_t twin = twins[face];
                if (twin == no_twin || signs[twin / 4] != 0) continue;
                const bool agrees =
                    is_rising(nodes_of_face(tetrahedra, face)) != is_rising(nodes_of_face(tetrahedra, twin));
                signs[twin / 4] = agrees ? signs[own] : -signs[own];
                part.push_back(twin / 4);
            }
        }
        for (const std::uint32_t own : part) {
            if ((signs[own] < 0) != (volume < 0)) std::swap(tetrahedra[own][2], tetrahedra[own][3]);
        }
    }
}

}  // namespace

std::vector<std::uint32_t> twin_faces(std::span<const Tetrahedron> tetrahedra) {
    std::vector<std::pair<FaceNodes, std::uint32_t>> faces;
    faces.reserve(4 * tetrahedra.size());
    for (std::uint32_t face = 0; face < 4 * tetrahedra.size(); ++face)
        std::ranges::sort(faces.emplace_back(nodes_of_face(tetrahedra, face), face).first);
    std::ranges::sort(faces);
    std::vector<std::uint32_t> twins(faces.size(), no_twin);
    for (std::size_t i = 0; i + 1 < faces.size(); ++i) {
        if (faces[i].first != faces[i + 1].first) continue;
        twins[faces[i].second] = faces[i + 1].second;
        twins[faces[i + 1].second] = faces[i].second;
        ++i;
    }
    return twins;
}

Mesh solid_mesh(std::span<const Vec3f> nodes, std::vector<Tetrahedron> tetrahedra) {
    turn_alike(nodes, tetrahedra);
    const std::vector<std::uint32_t> twins = twin_faces(tetrahedra);
    enum class Use : std::uint8_t { none, inner, outer };
    std::vector<Use> uses(nodes.size());
    std::vector<std::int32_t> corners, all, numbers(nodes.size());
    for (std::uint32_t face = 0; face < twins.size(); ++face) {
        all.push_back(std::int32_t(tetrahedra[face / 4][face % 4]));
        for (const std::uint32_t node : nodes_of_face(tetrahedra, face)) {
            uses[node] = std::max(uses[node], twins[face] == no_twin ? Use::outer : Use::inner);
            if (twins[face] == no_twin) corners.push_back(std::int32_t(node));
        }
    }
    std::int32_t count = 0;
    const auto take = [&](Use use) {
        std::vector<Vec3f> points;
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            if (uses[node] != use) continue;
            numbers[node] = count++;
            points.push_back(nodes[node]);
        }
        return points;
    };
    Mesh mesh{.positions = take(Use::outer), .inner_points = take(Use::inner)};
    for (std::int32_t& node : corners) node = numbers[node];
    for (std::int32_t& node : all) node = numbers[node];
    mesh.face_sizes = std::vector<std::int32_t>(corners.size() / 3, 3);
    mesh.corners = std::move(corners);
    mesh.tetrahedra = std::move(all);
    return mesh;
}

}  // namespace welter
