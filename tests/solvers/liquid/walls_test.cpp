#include "basins.h"

namespace welter::testing {
namespace {

TEST(LiquidWalls, NothingLeaksFromAClosedBoxThatMovesThreeCellsAFrame) {
    for (const auto& [top, spin] : {std::pair(0.0, 0.0), {0.05, 3.0}, {0.2, 2.0}}) {
        liquid::Settings settings = adrift(Boundsd{{-0.2, -0.2, -0.2}, {0.2, top, 0.2}}, 0.04);
        const auto pose = [&](double time) {
            return Affine::from(Rigidd{{0.48 * trig::sin(6 * time), 0.2 * trig::sin(9 * time), 0},
                                       Quatd::about({0.6, 0, 0.8}, spin * time)});
        };
        settings.colliders = {
            ground({{block_of({-0.2F, -0.2F, -0.2F}, {0.2F, 0.2F, 0.2F})}, {}}, sampled(2, 24, pose))};
        Water water(settings);
        const double volume = water.volume();
        EXPECT_NEAR(volume / (0.16 * (top + 0.2)), 1, 0.01);
        for (int frame = 1; frame <= 24; ++frame) {
            const Affine back = inverse(pose(frame / 24.0));
            const auto is_out = [&](const Vec3d& at, const Vec3d&) {
                return !Boundsd{{}, {}}.grown(0.2).contains(back * at);
            };
            ASSERT_EQ(water.run(1).total(is_out), 0) << frame;
            if (frame % 8 != 0) continue;
            for (const Vec3f& point : water.world.surface().positions)
                ASSERT_FALSE(is_out(water.world.frame().origin + Vec3d(point), {})) << frame;
        }
        EXPECT_NEAR(water.volume(), volume, 1e-9);
        EXPECT_EQ(water.world.tally.unconverged, 0);
    }
}

TEST(LiquidWalls, NoneStartsBehindACurvedOrRoughWall) {
    const auto bowl = [](double x, double z) { return 0.6 - std::sqrt(std::max(0.36 - x * x - z * z, 0.0)); };
    const auto hills = [](double x, double z) { return 0.2 + hill_height(20 * x, 20 * z) / 10; };
    for (const Mesh& mesh : {terrain(24, 0.06, bowl), terrain(60, 0.03, hills)}) {
        liquid::Settings settings = adrift(Boundsd{{-0.7, -0.5, -0.7}, {0.7, 0.45, 0.7}}, 0.09);
        settings.bounds = {{-0.7, -1, -0.7}, {0.7, 1, 0.7}};
        settings.colliders = {still_ground(mesh)};
        EXPECT_GT(Water(settings).run(16).bounds().low.y, bounds_of(mesh.positions).low.y);
    }
}

TEST(LiquidWalls, WithNoBoundsItIsKeptInAVesselThatGoesFarDown) {
    liquid::Settings settings = adrift(Boundsd{{}, {0.04, 0.02, 0.04}}, 0.01);
    settings.colliders = {ground({{block_of({}, {0.04F, 0.04F, 0.04F})}, {}}, sampled(2, 24, [](double time) {
                                     return Affine::translation({0, -3 * time * time, 0});
                                 }))};
    EXPECT_NEAR(Water(settings).run(24).volume(), 0.04 * 0.02 * 0.04, 1e-7);
}

TEST(LiquidWalls, ASheetWithNoThicknessKeepsTwoLevelsApart) {
    // The first passes through the centres of cells, and the second leans.
    for (const double lean : {0.0, 0.3}) {
        liquid::Settings settings = tank({0.8, 1, 0.32}, {{}, {0.3, 0.5, 0.32}}, 0.04);
        settings.fills.push_back({Boundsd{{0.62, 0, 0}, {0.8, 0.2, 0.32}}});
        settings.colliders = {
            still_ground(flat(2, 2), Affine::from(Rigidd{{0.42, 0, 0}, Quatd::about({0, 0, 1}, pi / 2 - lean)}))};
        Water water(settings);
        const auto beyond = [&] {
            return water.total([&](const Vec3d& at, const Vec3d&) { return at.x > 0.42 + std::tan(lean) * at.y; });
        };
        const double before = beyond();
        EXPECT_NEAR(before / (0.18 * 0.2 * 0.32), 1, 0.01);
        water.run(30);
        EXPECT_NEAR(beyond(), before, 1e-9);
    }
}

TEST(LiquidWalls, ADeformingFloorLiftsAPool) {
    liquid::Settings settings = tank({0.4, 2, 0.4}, {{}, {0.4, 0.3, 0.4}}, 0.04);
    const auto height = [](double time, double x) { return 0.05 + time * time * (0.4 + 0.3 * x); };
    const auto floor = [&](double time) { return terrain(12, 0.1, [&](double x, double) { return height(time, x); }); };
    settings.colliders = {ground(sampled(1, 24, floor), {{Affine{}}, {}})};
    Water water(settings);
    const double before = volume_of(water.world.surface());
    EXPECT_EQ(water.run(24).total([&](const Vec3d& at, const Vec3d&) { return at.y < height(1, at.x); }), 0);
    EXPECT_NEAR(volume_of(water.world.surface()) / before, 1, 0.03);
    EXPECT_NEAR(water.mean_velocity(1), 0.92, 0.1);
}

TEST(LiquidWalls, ASlopeIsNoStaircase) {
    for (const double angle : {0.2, 0.6}) {
        const Affine tilt = Affine::from(Rigidd{{}, Quatd::about({0, 0, 1}, -angle)});
        liquid::Settings settings =
            adrift(still_ground(block_of({-0.4F, 0, -0.4F}, {0.4F, 0.2F, 0.4F}), tilt).scene, 0.05);
        settings.colliders = {still_ground(flat(2, 10), tilt)};
        settings.friction = 0;
        settings.steps = 2;
        Water water(settings);
        EXPECT_NEAR(water.volume() / 0.128, 1, 0.02);
        water.run(8);
        const double downhill = water.mean_velocity(0) * std::cos(angle) - water.mean_velocity(1) * std::sin(angle);
        EXPECT_NEAR(downhill / (9.81 * std::sin(angle) / 3), 1, 0.1) << angle;
    }
}

TEST(LiquidWalls, LeavesByAnOpenSideAndNoOther) {
    liquid::Settings settings = tank({0.6, 1, 0.3}, {{}, {0.3, 0.4, 0.3}}, 0.05);
    settings.open[3] = true;
    Water closed(settings);
    settings.open[1] = true;
    Water open(settings);
    EXPECT_NEAR(closed.run(24).volume(), 0.036, 1e-6);
    EXPECT_LT(open.run(24).volume(), 0.3 * 0.036);
    EXPECT_LE(open.bounds().high.x, 0.6);
}

TEST(LiquidWalls, APistonOnASealedPocketStopsNoSolve) {
    liquid::Settings settings = tank({0.3, 0.3, 0.3}, {{}, {0.3, 0.25, 0.3}}, 0.05);
    settings.colliders = {ground({{flat(2, 2)}, {}}, sampled(1, 24, [](double time) {
                                     return Affine::translation({0, 0.26 - 0.4 * time, 0});
                                 }))};
    Water water(settings);
    // Its faces are seen from behind, and it crushes all at last.
    EXPECT_LT(water.run(10).bounds().high.y, 0.26 - 4.0 / 24);
    EXPECT_LT(water.speed(), 2);
    EXPECT_EQ(water.run(14).volume(), 0);
    EXPECT_EQ(water.world.tally.unconverged, 0);
}

}  // namespace
}  // namespace welter::testing
