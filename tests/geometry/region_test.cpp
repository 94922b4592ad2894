#include "geometry/region.h"

#include <gtest/gtest.h>

#include "scene/memory_scene.h"
#include "support/dice.h"

namespace welter {
namespace {

TEST(Region, FadesOutsideItsShape) {
    for (const Region& region : {Region(Boundsd{{-1, -1, -1}, {1, 1, 1}}, 2), Region(Region::Sphere{{}, 1}, 2)}) {
        EXPECT_EQ(region.weight({0.9, 0, 0}, 0), 1);
        EXPECT_DOUBLE_EQ(region.weight({2, 0, 0}, 0), 0.5);
        EXPECT_EQ(region.weight({0, 3.1, 0}, 0), 0);
    }
}

TEST(Region, IsTheInsideOfAMovingMeshEvenWithAHole) {
    const Mesh open_box{
        .positions =
            {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}},
        .face_sizes = {4, 4, 4, 4, 4},
        .corners = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 0, 2, 3, 1, 4, 5, 7, 6}};
    const auto scene = std::make_shared<MemoryScene>();
    scene->add_mesh(scene->add_transform(no_object, "box", {Affine{}, Affine::translation({10, 0, 0})}, {0, 1}), "mesh",
                    {open_box});
    const Region region(scene, 1);
    EXPECT_EQ(region.weight({0.5, 0.5, 0}, 0), 1);
    EXPECT_EQ(region.weight({0.5, 0.5, 0}, 1), 0);
    EXPECT_EQ(region.weight({10.5, 0.5, 0}, 1), 1);
    EXPECT_NEAR(region.weight({11.5, 0, 0}, 1), 0.5, 1e-6);
}

TEST(Region, OfAFineMeshAnswersAlikeHoweverMuchIsAsked) {
    // A ball with no top, which wraps by more than a half exactly what lies below its rim.
    constexpr int around = 40, rings = 15;
    std::vector<Vec3f> points;
    std::vector<std::int32_t> corners;
    for (int i = 0; i < around * (rings + 1); ++i) {
        const int ring = i / around, next = ring * around + (i + 1) % around;
        const Quatd turn = Quatd::about({0, 1, 0}, 2 * pi * i / around) * Quatd::about({0, 0, 1}, ring * pi / 20);
        points.emplace_back(turn * Vec3d{0, -1, 0});
        if (ring < rings) corners.insert(corners.end(), {i, next, next + around, i + around});
    }
    const auto scene = std::make_shared<MemoryScene>();
    const std::vector<std::int32_t> sizes(corners.size() / 4, 4);
    scene->add_mesh(no_object, "bowl", {{.positions = points, .face_sizes = sizes, .corners = corners}});
    const Region region(scene);
    testing::Dice dice(1);
    for (int i = 0; i < 2000; ++i) {
        const Vec3d point = dice.within(1.1);
        if (std::abs(length(point) - 1) < 0.02) continue;
        ASSERT_EQ(region.weight(point, 0), length(point) < 1 && point.y < std::sqrt(0.5) ? 1 : 0) << i;
    }
}

TEST(Region, RidesWhatItIsAttachedTo) {
    const auto scene = std::make_shared<MemoryScene>();
    const Affine turned = Affine::from(Rigidd{{0, 5, 0}, Quatd::about({0, 1, 0}, pi / 2)});
    const Region region(Region::Sphere{{0, 0, 3}, 1}, 0,
                        {scene, scene->add_transform(no_object, "arm", {Affine{}, turned}, {0, 1}), 0});
    EXPECT_EQ(region.weight({0, 0, 3}, 0), 1);
    EXPECT_EQ(region.weight({0, 0, 3}, 1), 0);
    EXPECT_EQ(region.weight({3, 5, 0}, 1), 1);
}

}  // namespace
}  // namespace welter
