#include "support/show.h"

namespace welter::testing {
namespace {

const std::array shapes{sphere_shape(0.1), box_shape({0.2, 0.2, 0.2}), capsule_shape(0.02, 1),
                        box_shape({0.05, 0.05, 2})};

ColliderSource solid_box(const Vec3d& size, const Vec3d& center) {
    return still_ground(mesh_of(std::array{box_shape(size)}), Affine::translation(center));
}

CrowdSettings weightless(CrowdSettings settings) {
    settings.gravity = {};
    return settings;
}

TEST(Violence, NothingThrownAboutARoomGetsOutOrGainsSpeed) {
    Dice dice(1);
    for (int trial = 0; trial < 80; ++trial) {
        const Shape& shape = shapes[trial % 4];
        const auto asset = lone_body(shape, 10, Quatd::from_turn(dice.within(2)));
        asset->bodies[0].restitution = trial < 40 ? 0 : 0.8;
        Show show(weightless(crowd_of({{.name = "thrown",
                                        .asset = asset,
                                        .position = dice.within(0.5),
                                        .velocity = normalized(dice.within(1)) * 40}},
                                      {solid_box({6, 6, 6}, {})})));
        for (int frame = 1; frame <= 24; ++frame) {
            show.run_to(frame);
            ASSERT_LT(length(show.velocity(0)), 40.01) << trial;
            const Rigidd pose = show.joint(0);
            for (const Vec3d& out : {Vec3d{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
                ASSERT_LT(dot(pose * support(shape, inverse(pose.rotation) * out), out), 3.03) << trial;
            }
        }
    }
}

TEST(Violence, NearMissesAreMisses) {
    Dice dice(2);
    const Vec3d velocity{40, 0, 0};
    for (int trial = 0; trial < 160; ++trial) {
        const Shape &flying = shapes[trial % 4], &standing = shapes[trial / 4 % 4];
        const bool is_mesh = trial >= 120;
        const double top = is_mesh ? 0.5 : support(standing, {0, 1, 0}).y;
        const Vec3d start{dice.between(-3, -2), top + 0.05 + support(flying, {0, 1, 0}).y, 0};
        CrowdSettings settings = weightless(
            crowd_of({{.name = "flying", .asset = lone_body(flying), .position = start, .velocity = velocity}}, {}));
        if (is_mesh) settings.colliders.push_back(solid_box({1, 1, 1}, {}));
        if (!is_mesh) settings.agents.push_back({.name = "standing", .asset = lone_body(standing)});
        Show show(settings);
        show.run_to(4);
        EXPECT_LT(length(show.velocity(0) - velocity), 0.01) << trial;
    }
}

TEST(Violence, StruckCrateDoesNotGoThroughWhatIsBehindIt) {
    Dice dice(3);
    for (int trial = 0; trial < 10; ++trial) {
        Show show(weightless(
            crowd_of({{.name = "striker",
                       .asset = lone_body(shapes[1]),
                       .position = {dice.between(-3, -2), 0, 0},
                       .velocity = {40, 0, 0}},
                      {.name = "crate", .asset = lone_body(shapes[1])},
                      {.name = "plate", .asset = lone_body(box_shape({0.02, 3, 3}), 10000), .position = {0.16, 0, 0}}},
                     {})));
        show.run_to(12);
        EXPECT_LT(show.position(1).x, show.position(2).x - 0.1) << trial;
    }
}

TEST(Violence, CrossedPlanksHit) {
    Dice dice(4);
    for (int trial = 0; trial < 20; ++trial) {
        const Quatd across = Quatd::from_turn(dice.within(0.4)) * Quatd::about({1, 0, 0}, pi / 2);
        Show show(
            weightless(crowd_of({{.name = "a",
                                  .asset = lone_body(shapes[3], 10, across),
                                  .position = {dice.between(-3, -2), 0, 0},
                                  .velocity = {40, 0, 0}},
                                 {.name = "b", .asset = lone_body(shapes[3], 10, Quatd::from_turn(dice.within(0.4)))}},
                                {})));
        show.run_to(6);
        EXPECT_GT(show.velocity(1).x, 12) << trial;
    }
}

TEST(Violence, FigureUnderAPressStaysAboveTheFloor) {
    for (const double speed : {1.3, 3.0, 9.0}) {
        const auto press = [&](double t) {
            return Affine::translation({0, 0.4 + std::abs(2.6 - std::clamp(speed * (t - 1), 0.0, 5.2)), 0});
        };
        Show show(crowd_of({{.name = "figure", .asset = ragdoll(), .velocity = {1, 0, 0.5}}},
                           {still_ground(flat(10, 1)),
                            ground({{mesh_of(std::array{box_shape({6, 1, 6})})}, {}}, sampled(6, 24, press))}));
        show.run_to(144);
        EXPECT_GT(show.position(0).y, -0.2) << speed;
    }
}

TEST(Violence, ChainOfHeavyAndLightLinksInTurnHolds) {
    for (const int links : {3, 10, 30}) {
        const auto chain = std::make_shared<Asset>();
        for (int i = 0; i < links; ++i) {
            chain->bodies.push_back({.name = std::to_string(i),
                                     .pose = {{0.2 * i + 0.1, 0, 0}, {}},
                                     .shapes = {sphere_shape(0.09)},
                                     .mass = i % 2 == 0 ? 100.0 : 1.0});
            chain->constraints.push_back(
                {.kind = ConstraintKind::ball, .bodies = {i - 1, i}, .anchor = {0.2 * i, 0, 0}});
        }
        Show show(crowd_of({{.name = "chain", .asset = chain}}, {}));
        for (int frame = 1; frame <= 240; ++frame) {
            show.run_to(frame);
            // It was let go level with its hook, so without new energy its middle stays below.
            double moment = 0;
            for (int i = 0; i < links; ++i) moment += chain->bodies[i].mass * show.position(0, i).y;
            ASSERT_LT(moment, 0) << links << " at " << frame;
        }
        EXPECT_LT(show.quality().worst_joint_gap, 0.005) << links;
    }
}

}  // namespace
}  // namespace welter::testing
