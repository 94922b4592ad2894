#include "support/show.h"
#include "support/vehicles.h"

namespace welter::testing {
namespace {

ColliderSource slope(double radians, int cells = 60) {
    ColliderSource source = still_ground(flat(cells, 0.7), Affine::from(Rigidd{{}, Quatd::about({1, 0, 0}, radians)}));
    source.friction = 1;
    return source;
}

TEST(Shapes, ACylinderRollsDownASlopeAtTwoThirdsOfTheFreeRate) {
    constexpr double tilt = 0.25;
    for (const double length : {0.06, 1.0}) {
        const auto wheel = lone_body(cylinder_shape(0.4, length), 10, Quatd::about({0, 0, 1}, pi / 2));
        const Quatd turn = Quatd::about({1, 0, 0}, tilt);
        Show show(
            crowd_of({{.name = "wheel", .asset = wheel, .position = turn * Vec3d{0.1, 0.4, -15}}}, {slope(tilt)}));
        for (int frame = 1; frame <= 120; ++frame) {
            show.run_to(frame);
            ASSERT_NEAR((inverse(turn) * show.position(0)).y, 0.4, 5e-4) << frame;
        }
        const Vec3d end = inverse(turn) * show.position(0);
        EXPECT_NEAR((end.z + 15) / (g * std::sin(tilt) / 3 * 25), 1, 0.01) << length;
        EXPECT_NEAR(end.x, 0.1, 0.05);
        EXPECT_TRUE(show.impacts.empty());
    }
}

TEST(Shapes, RollingFrictionStopsAWheelInItsKnownDistance) {
    const auto wheel = lone_body(cylinder_shape(0.4, 0.5), 10, Quatd::about({0, 0, 1}, pi / 2));
    wheel->bodies[0].rolling_friction = 0.05;
    Show show(
        crowd_of({{.name = "wheel", .asset = wheel, .position = {0, 0.4, 0}, .velocity = {0, 0, 3}}}, {{.floor = 0}}));
    show.run_to(12);
    const double start = show.position(0).z, speed = show.velocity(0).z;
    show.run_to(240);
    // Its spin holds half as much energy again.
    const double slowing = 0.05 * g / 1.5;
    EXPECT_NEAR((show.position(0).z - start) / (speed * speed / 2 / slowing), 1, 0.03);
    EXPECT_LT(show.unrest(0), 1e-3);
}

TEST(Shapes, EveryKindComesToRestOnTheGroundFromAnyThrow) {
    Dice dice(1);
    const std::array shapes{cylinder_shape(0.4, 0.08), rock_shape(dice, 9, {0.4, 0.2, 0.3}),
                            rock_shape(dice, 40, {0.5, 0.15, 0.3}), bowl_shape(0.4, 0.03, 1.0, 9),
                            bowl_shape(0.4, 0, 1.0, 9)};
    std::vector<AgentSettings> agents;
    for (int i = 0; i < 30; ++i) {
        const auto thing = lone_body(shapes[i % shapes.size()], 10, Quatd::from_turn(dice.within(2)));
        if (i % shapes.size() == 0) thing->bodies[0].rolling_friction = 0.05;
        agents.push_back({.name = fmt::format("thing_{}", i),
                          .asset = thing,
                          .position = {i % 6 * 8.0 - 20, dice.between(1, 6), std::floor(i / 6.0) * 8 - 16},
                          .velocity = dice.within(1)});
    }
    for (const ColliderSource& ground : {still_ground(flat(400, 0.3)), ColliderSource{.floor = 0}}) {
        Show show(crowd_of(agents, {ground}));
        for (int frame = 1; frame <= 360; ++frame) {
            show.run_to(frame);
            for (std::size_t i = 0; i < agents.size(); ++i)
                ASSERT_GT(show.clearance(i, level), -0.012) << i << " at " << frame;
        }
        for (std::size_t i = 0; i < agents.size(); ++i) {
            EXPECT_NEAR(show.clearance(i, level), 0, 0.001) << i;
            EXPECT_LT(show.unrest(i), 0.002) << i;
        }
    }
}

TEST(Shapes, CylindersAndHullsStack) {
    const Shape block = box_shape({0.7, 0.3, 0.7});
    const std::array shapes{hull_shape(mesh_of({&block, 1}).positions), cylinder_shape(0.3, 0.3), block,
                            cylinder_shape(0.35, 0.3)};
    std::vector<AgentSettings> agents;
    agents.reserve(7);
    for (int i = 0; i < 7; ++i) {
        agents.push_back({.name = fmt::format("block_{}", i),
                          .asset = lone_body(shapes[i % 4]),
                          .position = {0.02 * i, 0.15 + 0.3 * i, 0},
                          .heading = 0.4 * i});
    }
    Show show(crowd_of(agents, {still_ground(flat(8, 0.5))}));
    show.run_to(120);
    EXPECT_LT(length(show.position(6) - agents[6].position), 0.005);
    EXPECT_LT(show.unrest(6), 0.001);
}

TEST(Shapes, ABallStaysInTheHollowOfATumblingBowl) {
    // The mouth is narrower than the ball, so only the walls could let it out.
    for (const double wall : {0.04, 0.0}) {
        for (const int around : {12, 48}) {
            const auto bowl = lone_body(bowl_shape(0.5, wall, pi - 0.2, around), 8);
            const Vec3d start = Quatd::about({1, 0, 0}, 0.4) * Vec3d{0, 2, -18};
            Show show(crowd_of(
                {{.name = "bowl", .asset = bowl, .position = start},
                 {.name = "ball", .asset = lone_body(sphere_shape(0.13), 2), .position = start + Vec3d{0.1, 0.1, 0}}},
                {slope(0.4)}));
            double farthest = 0;
            for (int frame = 1; frame <= 110; ++frame) {
                show.run_to(frame);
                farthest = std::max(farthest, length(show.position(1) - show.position(0)));
            }
            EXPECT_GT(length(show.position(0) - start), 10);
            EXPECT_NEAR(farthest, 0.5 - 0.13 - 0.01, 0.02) << wall << " " << around;
        }
    }
}

TEST(Shapes, ThingsDroppedIntoAnOpenBowlLieOnItsBottom) {
    Dice dice(2);
    for (const Shape& shape :
         {sphere_shape(0.1), capsule_shape(0.1, 0.1), box_shape({0.2, 0.2, 0.2}), cylinder_shape(0.1, 0.2),
          rock_shape(dice, 30, {0.12, 0.1, 0.12}), bowl_shape(0.12, 0.01, pi / 2, 9)}) {
        Show show(crowd_of({{.name = "bowl", .asset = lone_body(bowl_shape(0.6, 0.03), 200), .position = {0, 0.63, 0}},
                            {.name = "thing", .asset = lone_body(shape, 1), .position = {0.05, 3, 0}}},
                           {{.floor = 0}}));
        show.run_to(200);
        const Vec3d inside = inverse(show.joint(0)) * show.position(1);
        EXPECT_NEAR(length(inside), 0.5, 0.06) << int(shape.kind);
        EXPECT_LT(inside.y, -0.35) << int(shape.kind);
    }
}

TEST(Shapes, AnUpturnedBowlComesDownOverAPeak) {
    const auto peak = [](double x, double z) { return std::max(0.0, 0.35 - 2 * std::max(std::abs(x), std::abs(z))); };
    Show show(crowd_of({{.name = "bowl",
                         .asset = lone_body(bowl_shape(0.5, 0.03), 10, Quatd::about({1, 0, 0}, pi)),
                         .position = {0.02, 1, 0}}},
                       {still_ground(terrain(20, 0.175, peak))}));
    show.run_to(48);
    EXPECT_LT(length(show.position(0) - Vec3d{0.02, 0, 0}), 0.01);
    EXPECT_LT(show.unrest(0), 0.002);
}

TEST(Shapes, ACentreOfMassPastTheEdgeTipsACrateThatStartsWhereItDid) {
    for (const double offset : {0.0, 0.45, 0.6}) {
        const auto crate = lone_body(box_shape({1, 1, 1}));
        crate->bodies[0].center_of_mass = {offset, 0, 0};
        Show show(crowd_of({{.name = "crate", .asset = crate, .position = {0, 0.5, 0}}}, {{.floor = 0}}));
        EXPECT_LT(length(show.position(0) - Vec3d{0, 0.5, 0}), 1e-7);
        EXPECT_EQ(show.joint(0).rotation, Quatd{});
        show.run_to(72);
        EXPECT_NEAR(length(show.joint(0).rotation.turn()), offset > 0.5 ? pi / 2 : 0, 0.01) << offset;
    }
}

TEST(Shapes, AConcaveSolidWeighsTheSameHoweverItsShellsAreWound) {
    const auto with_cube = [](Facets facets, float side, float x, bool is_inward) {
        const auto first = std::int32_t(facets.points.size());
        const Facets cube = facets_of(mesh_of(std::array{box_shape({side, side, side})}));
        for (const Vec3f& point : cube.points) facets.points.push_back(point + Vec3f{x, 0, 0});
        for (const auto& [a, b, c] : cube.triangles)
            facets.triangles.push_back({first + a, first + (is_inward ? c : b), first + (is_inward ? b : c)});
        return facets;
    };
    const auto volume = [](const Facets& facets) { return concave_shape(facets).mesh->volume; };
    for (const bool is_inward : {false, true}) {
        const Facets cube = with_cube({}, 1, 0, is_inward);
        const Volume mirrored = volume(with_cube(cube, 1, 2, !is_inward));
        EXPECT_NEAR(mirrored.size, 2, 1e-5);
        EXPECT_NEAR(mirrored.center.x, 1, 1e-5);
        EXPECT_NEAR(mirrored.inertia_per_mass.y.y, 1 + 1.0 / 6, 1e-5);
        EXPECT_NEAR(volume(with_cube(cube, 0.5F, 0, !is_inward)).size, 0.875, 1e-5);
        Facets stray = cube;
        std::swap(stray.triangles[0][0], stray.triangles[0][1]);
        EXPECT_NEAR(volume(stray).size, 1, 1e-5);
    }
}

TEST(Shapes, GroupsPassThroughEachOtherInAnyAgent) {
    for (const char* ignored : {"debris", "other"}) {
        const auto low = lone_body(box_shape({1, 1, 1})), high = lone_body(sphere_shape(0.2));
        low->bodies[0].groups = {"debris"};
        high->bodies[0].ignored_groups = {ignored};
        Show show(crowd_of({{.name = "low", .asset = low, .position = {0, 0.5, 0}},
                            {.name = "high", .asset = high, .position = {0, 2, 0}}},
                           {{.floor = 0}}));
        show.run_to(48);
        EXPECT_NEAR(show.position(1).y, ignored == std::string("debris") ? 0.2 : 1.2, 0.002);
    }
}

TEST(Impacts, AFallIsOneEventWithItsPlaceAndSpeed) {
    for (const int substeps : {8, 32}) {
        CrowdSettings settings =
            crowd_of({{.name = "high", .asset = lone_body(box_shape({1, 1, 1})), .position = {0, 5.5, 0}},
                      {.name = "low", .asset = lone_body(sphere_shape(0.5)), .position = {5, 0.7, 0}}},
                     {{.floor = 0}});
        settings.substeps = substeps;
        Show show(settings);
        show.run_to(72);
        ASSERT_EQ(show.impacts.size(), 1);
        const Event& impact = show.impacts[0];
        EXPECT_EQ(impact.element + "/" + impact.part, "high/body");
        EXPECT_NEAR(impact.time, std::sqrt(10 / g), 0.015);
        EXPECT_NEAR(impact.strength, std::sqrt(10 * g), 0.15);
        EXPECT_NEAR(impact.position.y, 0, 0.01);
    }
}

}  // namespace
}  // namespace welter::testing
