#include <tbb/global_control.h>

#include "solvers/crowd/venue.h"
#include "support/show.h"
#include "support/waters.h"

namespace welter::testing {
namespace {

const ColliderSource sea_floor{std::make_shared<MemoryScene>(), 0.6, 0, 0};

CrowdSettings lone_in(const std::shared_ptr<Asset>& asset, const Vec3d& position, SurroundingSettings surroundings) {
    CrowdSettings settings = crowd_of({{.name = "a", .asset = asset, .position = position}}, {});
    settings.surroundings = std::move(surroundings);
    return settings;
}

CrowdSettings marchers_in(SurroundingSettings surroundings, const std::vector<Vec3d>& places = {{2, 0, 0}}) {
    const std::shared_ptr<const Asset> asset = ragdoll();
    CrowdSettings settings = crowd_of({}, {sea_floor});
    for (const Vec3d& place : places)
        settings.agents.push_back({.name = fmt::format("m{}", settings.agents.size()),
                                   .asset = asset,
                                   .motion = march(*asset),
                                   .position = place});
    settings.surroundings = std::move(surroundings);
    return settings;
}

/// The share of a convex shape that lies below Y = 0, from its surface.
double share_under(const Shape& shape, const Rigidd& pose) {
    const Mesh mesh = mesh_of({&shape, 1});
    double under = 0, whole = 0;
    constexpr int cuts = 16;
    for (const FaceTriangle& face : triangulate(mesh)) {
        const auto corner = [&](int i) { return pose * Vec3d(mesh.positions[mesh.corners[face.corners[i]]]); };
        const Vec3d a = corner(0), u = corner(1) - a, v = corner(2) - a;
        for (int i = 0; i < cuts; ++i) {
            for (int j = 0; i + j < cuts; ++j) {
                for (int third = 1; third <= (i + j + 1 < cuts ? 2 : 1); ++third) {
                    const double y = (a + u * ((i + third / 3.0) / cuts) + v * ((j + third / 3.0) / cuts)).y;
                    under += cross(u, v).y * std::min(y, 0.0);
                    whole += cross(u, v).y * y;
                }
            }
        }
    }
    return under / whole;
}

TEST(Floating, BodiesSettleAsDeepAsTheirDensitySays) {
    const Shape barrel{.kind = ShapeKind::cylinder, .radius = 0.3, .length = 0.9};
    const std::vector<Vec3f> tips{{-0.5, 0, -0.4}, {0.6, 0, -0.3}, {0, 0.1, 0.7}, {0, 0.5, 0}, {0.1, -0.3, 0}};
    const Shape rock{.kind = ShapeKind::hull, .mesh = std::make_shared<Polyhedron>(convex_hull(tips), false)};
    for (const Shape& shape : {box_shape({1, 1, 1}), box_shape({0.05, 0.05, 0.05}), box_shape({8, 2, 3}),
                               box_shape({2, 0.04, 0.3}), sphere_shape(0.4), capsule_shape(0.2, 2), barrel, rock}) {
        for (const double ratio : {0.1, 0.5, 0.85}) {
            SCOPED_TRACE(fmt::format("shape {} of {} m at {}", int(shape.kind), shape.size.x, ratio));
            const auto asset =
                lone_body(shape, 1000 * ratio * volume_of({&shape, 1}).size, Quatd::from_turn({0.1, 0, 0.2}));
            Show show(lone_in(asset, {0, 0.5, 0}, {{pool()}}));
            show.run_to(24 * 15);
            // The mesh that measures a capsule has only eight sides.
            const double tolerance = ratio == 0.5 ? 0.015 : shape.kind == ShapeKind::capsule ? 0.04 : 0.025;
            EXPECT_NEAR(share_under(shape, show.joint(0)), ratio, tolerance);
            EXPECT_LT(std::abs(show.velocity(0).y), 0.005);
        }
    }
}

TEST(Floating, APlankLiesFlatAndARaftBearsItsLoad) {
    Show plank(lone_in(lone_body(box_shape({2, 0.1, 0.6}), 60, Quatd::from_turn({1.2, 0, 0.5})), {}, {{pool()}}));
    plank.run_to(24 * 8);
    EXPECT_GT(std::abs((plank.joint(0).rotation * Vec3d{0, 1, 0}).y), 0.999);

    CrowdSettings settings = lone_in(lone_body(box_shape({2, 0.3, 2}), 10), {}, {{pool()}});
    settings.agents.push_back(
        {.name = "load", .asset = lone_body(box_shape({1, 0.2, 1}), 590), .position = {0, 0.25, 0}});
    Show raft(settings);
    raft.run_to(24 * 8);
    EXPECT_NEAR(raft.position(0).y, 0, 0.005);
}

TEST(Floating, ParticlesAndOpenSheetsAreLiquidsToo) {
    std::vector<Vec3f> places(24000);
    for (int i = 0; i < std::ssize(places); ++i)
        places[i] = Vec3f(Vec3d(i % 40 - 19.5, -0.5 - std::floor(i / 1600.0), i / 40 % 40 - 19.5) * 0.1);
    const auto cache = std::make_shared<MemoryScene>();
    cache->add_points(no_object, "points", {{.positions = places}});
    Mesh heavy = flat(4, 10);
    heavy.attributes.push_back({.name = "density", .values = Array<float>{2000}});
    for (const auto& [source, height] : std::vector<std::pair<LiquidSource, double>>{
             {{cache, 1000, 0.1}, 0}, {{cache}, 0}, {liquid_of({flat(4, 10)}), 0}, {liquid_of({heavy}), 0.1}}) {
        Show show(lone_in(lone_body(box_shape({1, 0.4, 1}), 200), {0, 0.3, 0}, {{source}}));
        show.run_to(24 * 6);
        EXPECT_NEAR(show.position(0).y, height, 0.015);
    }
}

TEST(Floating, AnyMassIsCarriedAtTheCurrentsSpeed) {
    for (const double density : {0.1, 10.0, 900.0}) {
        Show show(
            lone_in(lone_body(box_shape({0.2, 0.2, 0.2}), 0.008 * density), {-90, -2, 0}, {{pool(0, {30, 0, 0})}}));
        for (int frame = 1; frame <= 24 * 5; ++frame) {
            show.step();
            ASSERT_LT(show.velocity(0).x, 30.1) << density;
            ASSERT_LT(std::abs(show.velocity(0).y), 4) << density;
        }
        EXPECT_NEAR(show.velocity(0).x, 30, 0.3) << density;
    }
}

TEST(Waves, KnockAgentsOffTheirClipsUnlessTheyAreShallow) {
    Show trickle(marchers_in({{bore(0.1, 4, 2)}})), wading(marchers_in({{pool(0.9)}}));
    for (Show* show : {&trickle, &wading}) {
        show->run_to(48);
        EXPECT_TRUE(show->log.empty());
    }
    const std::vector<Vec3d> places{{2, 0, -2}, {2, 0, 6}};
    CrowdSettings dry = marchers_in({}, places), wet = marchers_in({{bore(1.5, 8, 3)}}, places);
    dry.agents[1].triggers.frame = wet.agents[1].triggers.frame = 5;
    Show spared(dry), swept(wet);
    spared.run_to(48);
    swept.run_to(48);
    ASSERT_EQ(swept.log.size(), 2);
    EXPECT_EQ(swept.log[1].cause, "liquid");
    EXPECT_NEAR(swept.log[1].time, 0.25, 0.04);
    EXPECT_NEAR(swept.velocity(0).x, 8, 1);
    EXPECT_LT(swept.quality().worst_joint_gap, 0.005);
    EXPECT_EQ(swept.checkpoint(1), spared.checkpoint(1));
}

TEST(Waves, GiveTheSameBitsOnOneThreadAndAfterAResume) {
    CrowdSettings settings = marchers_in({{bore(1.2, 6, 2)}, {wind_of({0, 0, 9})}, TimeScale({{10, 20}, {1, 0.3}})},
                                         {{1, 0, 0}, {1.7, 0, 0.2}, {2.4, 0, 0}});
    settings.surroundings.forces[0].turbulence = Keyed::constant(0.5);
    Show whole(settings);
    whole.run_to(15);
    std::vector<Bytes> checkpoints;
    std::vector<const AgentSettings*> agents;
    for (const AgentSettings& agent : settings.agents) {
        checkpoints.push_back(whole.checkpoint(agents.size()));
        agents.push_back(&agent);
    }
    whole.run_to(30);
    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    Crowd resumed(std::make_shared<Venue>(settings), agents, 15, checkpoints);
    while (resumed.frame() < 30) resumed.advance();
    for (std::size_t i = 0; i < agents.size(); ++i) EXPECT_EQ(resumed.checkpoint(i), whole.checkpoint(i));
}

TEST(Wind, GivesTheTerminalSpeedOfTheory) {
    const Shape disc{.kind = ShapeKind::cylinder, .radius = 0.3, .length = 0.05};
    const Shape cube{.kind = ShapeKind::hull,
                     .mesh = std::make_shared<Polyhedron>(facets_of(water_box({{-1, -1, -1}, {1, 1, 1}})), false),
                     .mesh_scale = 0.25};
    for (const auto& [shape, area] : std::vector<std::pair<Shape, double>>{{sphere_shape(0.5), pi / 4},
                                                                           {box_shape({1, 0.1, 0.5}), 0.5},
                                                                           {capsule_shape(0.3, 1), pi * 0.09},
                                                                           {disc, pi * 0.09},
                                                                           {cube, 0.25}}) {
        for (const double mass : {1e-4, 0.05, 5.0}) {
            Show show(lone_in(lone_body(shape, mass), {}, {.forces = {wind_of({0, 3, 0})}}));
            show.run_to(24 * 8);
            const double terminal = std::sqrt(2 * mass * g / (1.2 * area));
            EXPECT_NEAR(3 - show.velocity(0).y, terminal, 0.01 * terminal) << int(shape.kind) << " of " << mass;
        }
    }
}

TEST(Wind, MovesNothingThatFrictionHoldsAndOnlyAGaleFellsAMan) {
    CrowdSettings settings =
        lone_in(lone_body(box_shape({1, 0.5, 1}), 10), {0, 0.25, 0}, {.forces = {wind_of({12, 0, 0})}});
    settings.colliders = {sea_floor};
    Show crate(settings), breeze(marchers_in({.forces = {wind_of({15, 0, 0})}})),
        gale(marchers_in({.forces = {wind_of({0, 0, -45})}}));
    for (Show* show : {&crate, &breeze, &gale}) show->run_to(48);
    EXPECT_LT(crate.position(0).x, 0.001);
    EXPECT_TRUE(breeze.log.empty());
    EXPECT_EQ(gale.log.at(0).cause, "wind");
}

TEST(Forces, DragAndBlastsDoWhatTheySay) {
    const Force drag{.kind = Force::Kind::drag, .rate = Keyed::constant(2)};
    const Force blast{.kind = Force::Kind::blast, .position = {-1, 0, 0}, .radius = 4, .speed = 8, .frame = 3};
    CrowdSettings settings = lone_in(lone_body(sphere_shape(0.1)), {}, {.forces = {drag, blast}});
    settings.gravity = {};
    Show show(settings);
    show.run_to(3);
    EXPECT_EQ(show.position(0), Vec3d{});
    show.run_to(27);
    EXPECT_NEAR(show.position(0).x, 6.0 / 2 * (1 - std::exp(-2)), 0.01);
    const Air air = Forces(settings.surroundings.forces, {3, 0.125, 0.5, 0.1}).at({});
    EXPECT_NEAR(air.velocity_change({}, 0, 0.1).x, 6 * std::exp(-0.2), 1e-3);

    Show men(marchers_in({.forces = {blast}}, {{0, 0, 0}, {2.5, 0, 0}}));
    men.run_to(5);
    ASSERT_EQ(men.log.size(), 1);
    EXPECT_EQ(men.log[0].cause + men.log[0].element, "blastm0");
}

TEST(Kicks, AddToOneBodyOrAllAndAreBlows) {
    CrowdSettings settings = marchers_in({}, {{0, 0, 0}, {5, 0, 0}, {10, 0, 0}});
    settings.agents[0].kicks = {{4, Kick::whole, {0, 6, 0}}};
    settings.agents[1].kicks = {{4, 3, {5, 0, 0}}};
    settings.agents[2].kicks = {{4, 3, {1, 0, 0}}};
    Show show(settings);
    show.run_to(5);
    ASSERT_EQ(show.log.size(), 2);
    EXPECT_EQ(show.log[0].cause, "kick");
    EXPECT_NEAR(show.velocity(0).y, 6 - g / 48, 0.4);
    EXPECT_GT(show.velocity(1, 3).x, 0.8);
    EXPECT_LT(show.velocity(1, 0).x, 0.5);
}

TEST(SlowMotion, PlaysTheSameMotionAtItsRateAndFreezesAtZero) {
    const auto scaled_by = [](const Keyed& rate) {
        CrowdSettings settings = marchers_in({.time_scale = TimeScale(rate)});
        settings.agents.push_back({.name = "ball", .asset = lone_body(sphere_shape(0.1)), .position = {9, 20, 0}});
        settings.agents.push_back(
            {.name = "crate", .asset = lone_body(box_shape({1, 1, 1})), .position = {-9, 0.5, 0}});
        return settings;
    };
    Show plain(scaled_by(Keyed::constant(1)));
    plain.run_to(24);
    // Each of these adds up to 24 frames by its last.
    for (const auto& [rate, last] : std::vector<std::pair<Keyed, int>>{{Keyed::constant(0.25), 96},
                                                                       {Keyed::constant(3), 8},
                                                                       {{{10, 12, 40, 42}, {1, 0, 0, 1}}, 54},
                                                                       {{{10, 11, 61, 62}, {1, 0.02, 0.02, 1}}, 74}}) {
        Show show(scaled_by(rate));
        Vec3d ball;
        while (show.frame() < last) {
            ball = show.position(1);
            show.step();
            ASSERT_LT(length(show.velocity(2)), 0.005) << last;
            ASSERT_EQ(ball == show.position(1), rate.at(show.frame() - 0.5) == 0);
        }
        for (const std::size_t agent : {0, 1})
            EXPECT_LT(length(show.position(agent) - plain.position(agent)), 0.02) << last;
    }
}

TEST(SlowMotion, KeepsAFallingRagdollTogetherAndCalm) {
    CrowdSettings settings = marchers_in({.time_scale = TimeScale({{20, 21, 60, 61}, {1, 0.002, 0.002, 1}})});
    settings.agents[0].triggers.frame = 2;
    Show show(settings);
    show.run_to(22);
    while (show.frame() < 60) {
        show.step();
        ASSERT_LT(show.unrest(0), 0.05) << show.frame();
    }
    while (show.frame() < 120) {
        show.step();
        ASSERT_LT(show.position(0).y, 1);
    }
    EXPECT_LT(show.quality().worst_joint_gap, 0.005);
}

}  // namespace
}  // namespace welter::testing
