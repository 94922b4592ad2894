#include "scene/mesh.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace welter {
namespace {

Mesh polygon(const std::vector<Vec3f>& points) {
    std::vector<std::int32_t> corners(points.size());
    std::iota(corners.begin(), corners.end(), 0);
    return {.positions = points, .face_sizes = {std::int32_t(points.size())}, .corners = corners};
}

/// For a counter-clockwise polygon in the XY plane: triangles that overlap or stray have more area than it has.
void expect_covered_exactly(const std::vector<Vec3f>& points) {
    double area = 0, covered = 0;
    for (std::size_t i = 0; i < points.size(); ++i)
        area += cross(Vec3d(points[i]), Vec3d(points[(i + 1) % points.size()])).z;
    const std::vector<FaceTriangle> triangles = triangulate(polygon(points));
    for (const FaceTriangle& triangle : triangles) {
        const auto at = [&](int i) { return Vec3d(points[triangle.corners[i]]); };
        covered += std::abs(cross(at(1) - at(0), at(2) - at(0)).z);
    }
    EXPECT_EQ(triangles.size(), points.size() - 2);
    EXPECT_NEAR(covered, area, 1e-9);
}

TEST(Triangulate, AConvexFaceIsAFanAndALineIsNothing) {
    const Mesh mesh{
        .positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, .face_sizes = {2, 4}, .corners = {0, 1, 0, 1, 2, 3}};
    const std::vector<FaceTriangle> triangles = triangulate(mesh);
    ASSERT_EQ(triangles.size(), 2U);
    EXPECT_EQ(triangles[1].corners, (std::array{2, 4, 5}));
    EXPECT_EQ(triangles[1].face, 1);
}

TEST(ReverseFaces, KeepsEachValueAtItsCornerWithOrWithoutIndices) {
    Mesh mesh{.positions = std::vector<Vec3f>(4), .face_sizes = {3, 3}, .corners = {0, 1, 2, 0, 2, 3}};
    mesh.attributes = {
        {.name = "plain", .scope = Scope::corner, .values = Array<float>{0, 1, 2, 0, 2, 3}},
        {.name = "indexed", .scope = Scope::corner, .values = Array<float>{3, 2, 1, 0}, .indices = {3, 2, 1, 3, 1, 0}}};
    reverse_faces(mesh);
    EXPECT_EQ(mesh.corners.copy(), (std::vector{2, 1, 0, 3, 2, 0}));
    for (const Attribute& attribute : mesh.attributes) {
        for (std::size_t corner = 0; corner < 6; ++corner)
            EXPECT_EQ(attribute.number(corner), mesh.corners[corner]) << attribute.name;
    }
}

TEST(Triangulate, CoversRandomStars) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> radius(0.1, 1);
    for (int count = 4; count < 100; ++count) {
        std::vector<Vec3f> points(count);
        for (int i = 0; i < count; ++i) {
            points[i] = Vec3f(Vec3d(std::cos(2 * pi * i / count), std::sin(2 * pi * i / count), 0) * radius(random));
        }
        expect_covered_exactly(points);
    }
}

TEST(Triangulate, CoversShapesWhoseCornersLineUpFromEveryStart) {
    const std::vector<std::vector<Vec3f>> shapes{
        {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}},
        {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {3, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}},
        {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}}};
    for (std::vector<Vec3f> points : shapes) {
        for (std::size_t start = 0; start < points.size(); ++start) {
            expect_covered_exactly(points);
            std::ranges::rotate(points, points.begin() + 1);
        }
    }
}

TEST(Mesh, BlendsOnlyWherePointsCorrespond) {
    const Mesh low = polygon({{0, 0, 0}}), high = polygon({{0, 4, 0}});
    EXPECT_EQ(interpolate(low, high, 0.25).positions[0], Vec3f(0, 1, 0));
    EXPECT_EQ(interpolate(low, polygon({{1, 1, 1}, {2, 2, 2}}), 0.9).positions, low.positions);
}

TEST(Mesh, AnIndexedAttributeLooksItsElementsUp) {
    const Attribute uv{"uv", Scope::corner, Meaning::uv, 2, Array<float>{1, 2, 3, 4}, {1, 1, 0}};
    EXPECT_EQ(uv.element_count(), 3U);
    EXPECT_EQ(uv.number(1, 1), 4);
    EXPECT_EQ(uv.number(2), 1);
}

}  // namespace
}  // namespace welter
