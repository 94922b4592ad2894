#include "bake/surface_distance.h"

#include <gtest/gtest.h>

#include <random>

#include "geometry/closest.h"

namespace welter::baking {
namespace {

TriangleMesh strewn_triangles(std::uint32_t count, std::uint32_t seed, float scale = 1) {
    std::mt19937 random(seed);
    const auto place = [&] { return Vec3f{float(random() % 1000), float(random() % 1000), float(random() % 1000)}; };
    std::vector<Vec3f> positions;
    std::vector<Triple> triangles;
    for (std::uint32_t i = 0; i < count; ++i) {
        const Vec3f center = place() * 0.001F;
        for (int corner = 0; corner < 3; ++corner) positions.push_back((center + place() * 0.0002F) * scale);
        triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    return {positions, triangles};
}

Errors trying_every_triangle(const TriangleMesh& from, const TriangleMesh& to) {
    Errors errors;
    for (const Vec3f& point : from.positions) {
        float least = float_infinity;
        for (const auto& [a, b, c] : to.triangles) {
            const Vec3f foot = nearest_on_triangle({to.positions[a], to.positions[b], to.positions[c]}, point);
            least = std::min(least, length(foot - point));
        }
        errors.add(least);
    }
    return errors;
}

TEST(SurfaceDistance, AgreesWithTryingEveryTriangle) {
    for (const std::uint32_t count : {1, 4, 5, 17, 33, 300}) {
        const TriangleMesh a = strewn_triangles(count, 1), b = strewn_triangles(count + 2, 2);
        Errors expected = trying_every_triangle(a, b);
        expected += trying_every_triangle(b, a);
        const Errors found = surface_distance(a, b);
        EXPECT_EQ(found.count, expected.count);
        EXPECT_NEAR(found.rms(), expected.rms(), 1e-6);
        EXPECT_NEAR(found.largest, expected.largest, 1e-6);
    }
}

TEST(SurfaceDistance, HoldsAtAnyScale) {
    const double expected = surface_distance(strewn_triangles(50, 1), strewn_triangles(50, 2)).rms();
    for (const float scale : {1e-6F, 1e9F}) {
        const Errors found = surface_distance(strewn_triangles(50, 1, scale), strewn_triangles(50, 2, scale));
        EXPECT_NEAR(found.rms() / scale, expected, 1e-6);
    }
}

TEST(SurfaceDistance, TakesTrianglesWithoutAreaAsLinesAndPoints) {
    const TriangleMesh line{{{-1, 0, 0}, {0, 0, 0}, {1, 0, 0}}, {Triple{0, 1, 2}}};
    const TriangleMesh point{{Vec3f{0.5F, 2, 0}}, {Triple{0, 0, 0}}};
    const Errors errors = surface_distance(line, point);
    EXPECT_EQ(errors.count, 4U);
    EXPECT_NEAR(errors.squares, 4 + 6.25 + 4.25 + 4.25, 1e-6);
    EXPECT_NEAR(errors.largest, 2.5, 1e-6);
}

TEST(SurfaceDistance, IsNoneWithoutTriangles) {
    const TriangleMesh some = strewn_triangles(3, 1);
    EXPECT_EQ(surface_distance(some, {some.positions, {}}).count, 0U);
    EXPECT_EQ(surface_distance({}, some).count, 0U);
}

}  // namespace
}  // namespace welter::baking
