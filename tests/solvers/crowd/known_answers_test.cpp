#include "support/show.h"

namespace welter::testing {
namespace {

/// Every case runs at the origin and 10 km from it.
class KnownAnswer : public ::testing::TestWithParam<double> {
protected:
    const Vec3d origin{GetParam(), GetParam() / 10, -GetParam()};

    /// Rises at `speed` from 0.5 s to 1 s, as a rigid mesh or by its points.
    [[nodiscard]] ColliderSource piston(double speed, double rate, bool deforms) const {
        const auto height = [&](double t) { return speed * std::clamp(t - 0.5, 0.0, 0.5); };
        const auto surface = [&](double t) { return terrain(8, 1, [&](double, double) { return height(t); }); };
        if (deforms) return ground(sampled(2, rate, surface), {{Affine::translation(origin)}, {}});
        return ground({{flat(8, 1)}, {}},
                      sampled(2, rate, [&](double t) { return Affine::translation(origin + Vec3d{0, height(t), 0}); }));
    }

    /// The velocity with which a crate leaves the piston.
    [[nodiscard]] Vec3d thrown(double speed, double rate, bool deforms) const {
        const AgentSettings crate{"crate", lone_body(box_shape({1, 1, 1}), 50), {}, .0};
        CrowdSettings settings = crowd_of({crate}, {piston(speed, rate, deforms)});
        settings.agents[0].position = origin + Vec3d{0.3, 0.5, 0.2};
        Show show(settings);
        show.run_to(25);
        return show.velocity(0) + Vec3d{0, g / 48, 0};
    }

    /// A crate's acceleration down a slope of many triangles.
    [[nodiscard]] double slide(double degrees, double friction, double heading) const {
        const Quatd tilt = Quatd::about({0, 1, 0}, heading) * Quatd::about({1, 0, 0}, to_radians(degrees));
        const auto block = lone_body(box_shape({0.6, 0.2, 0.6}), 20, tilt);
        block->bodies[0].friction = 2 * friction;
        ColliderSource slope = still_ground(flat(80, 0.4), Affine::from(Rigidd{origin, tilt}));
        slope.friction = friction / 2;
        Show show(
            crowd_of({{.name = "block", .asset = block, .position = origin + tilt * Vec3d{0, 0.1, -10}}}, {slope}));
        show.run_to(12);
        const Vec3d early = show.velocity(0);
        show.run_to(48);
        const Vec3d change = inverse(tilt) * (show.velocity(0) - early) / 1.5;
        EXPECT_NEAR(change.x, 0, 0.01);
        EXPECT_NEAR((inverse(tilt) * (show.position(0) - origin)).y, 0.1, 1e-3);
        return length(show.velocity(0)) < 1e-4 ? 0 : change.z;
    }
};

INSTANTIATE_TEST_SUITE_P(Distances, KnownAnswer, ::testing::Values(0.0, 10000.0));

TEST_P(KnownAnswer, RisingGroundThrowsACrateAtItsOwnSpeed) {
    for (const bool deforms : {false, true}) {
        const Vec3d coarse = thrown(10, 24, deforms), fine = thrown(10, 240, deforms);
        EXPECT_NEAR(coarse.y, 10, 0.05);
        EXPECT_NEAR(fine.y, coarse.y, 0.01);
        EXPECT_NEAR(length(Vec3d{coarse.x, 0, coarse.z}), 0, 0.05);
    }
}

TEST_P(KnownAnswer, GroundThatMovesBetweenStepsStillThrows) {
    // Up and back within one frame of the shot: only the file's own samples show it.
    const auto jolt = [&](double t) {
        return Affine::translation(origin +
                                   Vec3d{0, std::max(0.0, 5 * (1.0 / 240 - std::abs(t - 0.5 - 1.0 / 240))), 0});
    };
    Show show(crowd_of({{.name = "ball", .asset = lone_body(sphere_shape(0.2)), .position = origin + Vec3d{0, 0.2, 0}}},
                       {ground({{flat(4, 1)}, {}}, sampled(1, 240, jolt))}));
    show.run_to(14);
    EXPECT_NEAR(show.velocity(0).y + g * (1.5 / 24 - 1.0 / 240), 5, 0.15);
}

TEST_P(KnownAnswer, NothingTunnelsAtFortyMetresASecond) {
    const std::vector<std::shared_ptr<const Asset>> assets{lone_body(sphere_shape(0.03)),
                                                           lone_body(box_shape({0.1, 0.02, 0.3})),
                                                           lone_body(capsule_shape(0.02, 0.5)), ragdoll()};
    Dice dice(3);
    std::vector<AgentSettings> falling, waiting;
    for (int i = 0; i < 36; ++i) {
        const int row = i / 6;
        const Vec3d at = origin + Vec3d{1.2 * (i % 6) - 3, dice.between(0.3, 2), 1.2 * row - 3};
        waiting.push_back(
            {.name = std::to_string(i), .asset = assets[i % 4], .position = at, .heading = dice.between(0, 6)});
        falling.push_back(waiting.back());
        falling.back().velocity = Vec3d{0, -40, 0} + dice.within(3);
    }
    Show dropped(crowd_of(falling, {still_ground(flat(100, 0.5), Affine::translation(origin))}));
    const auto rise = [&](double t) { return Affine::translation(origin + Vec3d{0, 40 * std::max(0.0, t - 0.25), 0}); };
    Show struck(crowd_of(waiting, {ground({{flat(100, 0.5)}, {}}, sampled(1, 24, rise))}));
    for (int frame = 1; frame <= 18; ++frame) {
        dropped.run_to(frame);
        struck.run_to(frame);
        for (std::size_t i = 0; i < falling.size(); ++i) {
            EXPECT_GT(dropped.clearance(i, level) - origin.y, -0.02) << i << " at " << frame;
            EXPECT_GT(struck.clearance(i, level) - rise(frame / 24.0).position.y, -0.02) << i << " at " << frame;
        }
    }
}

TEST_P(KnownAnswer, BlockSticksOrSlidesAsTheorySays) {
    for (const double heading : {0.0, 0.7}) {
        EXPECT_EQ(slide(20, 0.5, heading), 0);
        EXPECT_EQ(slide(26, 0.5, heading), 0);
        for (const auto& [degrees, friction] : {std::pair(28.0, 0.5), {35.0, 0.5}, {30.0, 0.1}, {15.0, 0.0}}) {
            const double expected = g * (std::sin(to_radians(degrees)) - friction * std::cos(to_radians(degrees)));
            EXPECT_NEAR(slide(degrees, friction, heading), expected, 0.01 * expected) << degrees;
        }
    }
}

TEST_P(KnownAnswer, ChainWithAHeavyEndHolds) {
    for (const Vec3d& along : {Vec3d{0, -1, 0}, Vec3d{1, 0, 0}}) {
        const auto chain = std::make_shared<Asset>();
        for (int i = 0; i < 11; ++i) {
            const Shape shape = i < 10 ? capsule_shape(0.03, 0.14) : sphere_shape(0.1);
            const Rigidd pose{along * (0.2 * i + 0.1), Quatd::between({0, 1, 0}, along)};
            chain->bodies.push_back(
                {.name = std::to_string(i), .pose = pose, .shapes = {shape}, .mass = i < 10 ? 1.0 : 100.0});
            chain->constraints.push_back(
                {.kind = ConstraintKind::ball, .bodies = {i - 1, i}, .anchor = along * (0.2 * i), .axis = along});
        }
        Show show(crowd_of({{.name = "chain", .asset = chain, .position = origin}}, {}));
        double lowest = 0;
        for (int frame = 1; frame <= 120; ++frame) {
            show.run_to(frame);
            lowest = std::min(lowest, show.position(0, 10).y - origin.y);
        }
        EXPECT_LT(show.quality().worst_joint_gap, 0.005);
        EXPECT_NEAR(lowest, -2.1, 0.03);
    }
}

TEST_P(KnownAnswer, BodiesSlideOverSeamsWithoutCatching) {
    for (const Shape& shape : {sphere_shape(0.1), capsule_shape(0.1, 0.6), box_shape({0.2, 0.7, 0.5})}) {
        for (const double cell : {0.07, 0.9}) {
            const auto asset = lone_body(shape, 5, Quatd::about({0, 1, 0}, 0.4) * Quatd::about({0, 0, 1}, pi / 2));
            asset->bodies[0].friction = 0;
            const Vec3d velocity{9, 0, 4};
            Show show(crowd_of(
                {{.name = "puck", .asset = asset, .position = origin + Vec3d{-5, 0.1, -2}, .velocity = velocity}},
                {still_ground(flat(int(14 / cell), cell), Affine::translation(origin))}));
            for (int frame = 1; frame <= 24; ++frame) {
                show.run_to(frame);
                ASSERT_LT(length(show.velocity(0) - velocity), 0.01)
                    << int(shape.kind) << " " << cell << " at " << frame;
            }
        }
    }
}

TEST_P(KnownAnswer, BallRollsDownASlopeAtFiveSeventhsOfASlide) {
    const Quatd tilt = Quatd::about({1, 0, 0}, 0.3);
    Show show(crowd_of(
        {{.name = "ball", .asset = lone_body(sphere_shape(0.2)), .position = origin + tilt * Vec3d{0, 0.2, -9}}},
        {still_ground(flat(40, 0.5), Affine::from(Rigidd{origin, tilt}))}));
    show.run_to(48);
    EXPECT_NEAR(length(show.velocity(0)), g * std::sin(0.3) * 5 / 7 * (47.5 / 24), 0.02);
}

TEST_P(KnownAnswer, BounceReachesTheSquareOfRestitution) {
    for (const Shape& shape : {sphere_shape(0.1), box_shape({0.2, 0.2, 0.2})}) {
        const auto asset = lone_body(shape);
        asset->bodies[0].restitution = 0.7;
        Show show(
            crowd_of({{.name = "ball", .asset = asset, .position = origin + Vec3d{0, 3.1, 0}}}, {{.floor = origin.y}}));
        double highest = 0;
        for (int frame = 21; frame < 40; ++frame) {
            show.run_to(frame);
            highest = std::max(highest, show.position(0).y - origin.y - 0.1);
        }
        EXPECT_NEAR(highest, 3 * 0.49, 0.04);
        show.run_to(144);
        EXPECT_LT(length(show.velocity(0)), 1e-3);
    }
}

TEST_P(KnownAnswer, BeltCarriesWhatLiesOnIt) {
    const auto slide_along = [&](double t) { return Affine::translation(origin + Vec3d{2 * t, 0, 0}); };
    Show show(
        crowd_of({{.name = "crate", .asset = lone_body(box_shape({1, 0.4, 1})), .position = origin + Vec3d{0, 0.2, 0}}},
                 {ground({{flat(10, 1)}, {}}, sampled(2, 24, slide_along))}));
    show.run_to(24);
    EXPECT_NEAR(show.velocity(0).x, 2, 1e-3);
    EXPECT_NEAR(show.position(0).x - origin.x, 2 - squared(2.0) / (2 * 0.6 * g), 0.01);
}

}  // namespace
}  // namespace welter::testing
