#pragma once

#include "geometry/box_tree.h"
#include "geometry/closest.h"
#include "scene/memory_scene.h"
#include "solvers/fracture/settings.h"

/// Solids that tests and benchmarks break.
namespace welter::testing {

/// An outline of Z and Y, drawn out along X.
inline Mesh prism(const std::vector<std::array<float, 2>>& outline, float from, float to) {
    const auto count = std::int32_t(outline.size());
    std::vector<Vec3f> points;
    std::vector<std::int32_t> sizes(outline.size(), 4), corners;
    for (const float x : {from, to}) {
        for (const auto& [z, y] : outline) points.emplace_back(x, y, z);
    }
    for (std::int32_t i = 0; i < count; ++i)
        corners.insert(corners.end(), {i, i + count, (i + 1) % count + count, (i + 1) % count});
    for (std::int32_t i = 0; i < 2 * count; ++i) corners.push_back(i < count ? i : 3 * count - 1 - i);
    sizes.insert(sizes.end(), {count, count});
    return {.positions = std::move(points), .face_sizes = std::move(sizes), .corners = std::move(corners)};
}

inline Mesh block(const Vec3f& low, const Vec3f& high) {
    return prism({{low.z, low.y}, {high.z, low.y}, {high.z, high.y}, {low.z, high.y}}, low.x, high.x);
}

/// A road at height 0 that juts 9 m along +Z from a wall 16 m high, whose back is at Z = -4.
inline Mesh ledge(float length) { return prism({{-4, -16}, {0, -16}, {0, -4}, {9, -3}, {9, 0}, {-4, 0}}, 0, length); }

inline ScenePtr still_scene(Mesh mesh, const Affine& place = {}) {
    auto scene = std::make_shared<MemoryScene>();
    scene->add_mesh(scene->add_transform(no_object, "solid", {place}), "solid", {std::move(mesh)});
    return scene;
}

inline soft::Area box_area(const Vec3d& low, const Vec3d& high) { return {Region(Boundsd{low, high})}; }

/// The ledge, held by its back, with a weight on its middle that grows until it breaks.
inline fracture::Settings loaded_ledge(double length) {
    fracture::Settings settings{
        .strength = 1.3, .variation = 0.2, .pin = {box_area({-1, -20, -5}, {length + 1, 1, -3.9})}};
    settings.loads = {{box_area({0.25 * length, -1, 4}, {0.75 * length, 1, 9}), {{1, 12}, {0, 2e4 * length}}}};
    settings.colliders = {{nullptr, 0.8, 0, -16}};
    return settings;
}

/// Tells how deep points are in a mesh of closed pieces, as a referee that shares nothing with the solvers.
class Burial {
public:
    explicit Burial(const Mesh& mesh) {
        const Attribute* const buried = find_attribute(mesh.attributes, buried_attribute);
        std::vector<Boundsf> boxes;
        for (const FaceTriangle& face : triangulate(mesh)) {
            if (buried->number(face.face) != 0) continue;
            Corners& corners = triangles_.emplace_back();
            boxes.emplace_back();
            for (int k = 0; k < 3; ++k) boxes.back().add(corners[k] = mesh.positions[mesh.corners[face.corners[k]]]);
        }
        tree_.build(boxes);
    }

    /// 0 outside; and at most a metre.
    [[nodiscard]] double depth_of(const Vec3f& point) const {
        int windings = 0;
        tree_.query({point, point + Vec3f{1e4, 0, 0}}, [&](std::uint32_t i) {
            const auto at = [&](int k) { return Vec3d(triangles_[i][k]) - Vec3d(point); };
            const Vec3d weights{cross(at(1), at(2)).x, cross(at(2), at(0)).x, cross(at(0), at(1)).x};
            const int sign = weights.x > 0 ? 1 : -1;
            if (std::min({sign * weights.x, sign * weights.y, sign * weights.z,
                          sign * dot(weights, Vec3d{at(0).x, at(1).x, at(2).x})}) > 0)
                windings += sign;
        });
        if (windings <= 0) return 0;
        float depth = 1;
        tree_.query(Boundsf{point, point}.grown(1), [&](std::uint32_t i) {
            depth = std::min(depth, length(nearest_on_triangle(triangles_[i], point) - point));
        });
        return depth;
    }

private:
    std::vector<Corners> triangles_;
    BoxTree tree_;
};

}  // namespace welter::testing
