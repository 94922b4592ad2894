#include "solvers/crowd/admission.h"
#include "solvers/crowd/muscles.h"
#include "support/show.h"

namespace welter::testing {
namespace {

AgentSettings marcher(const std::string& name, const Vec3d& position, Triggers triggers = Triggers::automatic()) {
    static const std::shared_ptr<const Asset> asset = ragdoll();
    static const std::shared_ptr<const Motion> motion = march(*asset);
    return {.name = name, .asset = asset, .motion = motion, .position = position, .triggers = std::move(triggers)};
}

/// A field whose far half, from z = 0.5 on, goes down as `drop` says.
ColliderSource subsiding(const std::function<double(double)>& drop) {
    return ground(
        sampled(4, 24,
                [&](double t) { return terrain(60, 0.5, [&](double, double z) { return z > 0 ? -drop(t) : 0; }); }),
        {{Affine{}}, {}});
}

TEST(OnClips, AgentsMarchWhereTheyAreHeaded) {
    std::vector agents{marcher("plain", {}), marcher("turned", {5, 9, 0}), marcher("brisk", {10, -7, 0}),
                       marcher("big", {-5, 0, 0}), marcher("told", {-10, 0, 0})};
    agents[1].heading = pi;
    agents[1].clip_offset = 0.37;
    agents[2].clip_speed = Keyed::constant(2);
    agents[3].scale = 1.5;
    agents[4].travel = Keyed{{0, 48}, {0, 2}};
    Show show(crowd_of(agents, {still_ground(flat(30, 1))}));
    EXPECT_LT(length(show.position(1) - Vec3d{5, 0.96, 0}), 0.03);
    show.run_to(48);
    const std::array<Vec3d, 5> expected{
        {{0, 0.98, 2.8}, {5, 0.96, -2.8}, {10, 0.98, 5.6}, {-5, 1.47, 4.2}, {-10, 0.98, 2}}};
    for (std::size_t i = 0; i < agents.size(); ++i)
        EXPECT_LT(length(show.position(i) - expected[i]), 0.03) << agents[i].name;
    EXPECT_TRUE(show.log.empty());
}

TEST(OnClips, PrerollEndsWhereTheAgentWasPlaced) {
    CrowdSettings settings = crowd_of({marcher("early", {3, 0, 4})}, {{.floor = 0}});
    Show plain(settings);
    settings.first_frame = -30;
    Show early(settings);
    early.run_to(0);
    for (std::size_t body = 0; body < 12; ++body)
        EXPECT_LT(length(early.position(0, body) - plain.position(0, body)), 1e-3);
}

TEST(OnClips, FeetStayOnSlopesWithNoPop) {
    for (const double heading : {0.0, pi / 2, pi}) {
        const auto slope = [](double, double z) { return 0.5 * z; };
        AgentSettings agent = marcher("climber", {});
        agent.heading = heading;
        Show show(crowd_of({agent}, {still_ground(terrain(30, 0.5, slope))}));
        for (int frame = 1; frame <= 72; ++frame) {
            show.run_to(frame);
            ASSERT_NEAR(show.clearance(0, slope), 0, 0.03) << heading << " at " << frame;
            ASSERT_LT(length(show.velocity(0)), 2.4) << heading << " at " << frame;
        }
        EXPECT_TRUE(show.log.empty());
    }
}

/// `ragdoll()` with a foot at the end of each shin, a body of its own or a part of the shin, `hover` above the floor.
std::shared_ptr<Asset> shod(bool has_ankles, double hover = 0) {
    const std::shared_ptr<Asset> asset = ragdoll();
    for (const int shin : {7, 11}) {
        const Quatd along_z = Quatd::about({1, 0, 0}, pi / 2);
        Shape foot = capsule_shape(0.04, 0.18);
        foot.pose = {{0, has_ankles ? hover + 0.02 : -0.46, 0.07}, along_z};
        if (!has_ankles) {
            asset->bodies[shin].shapes = {foot};
            continue;
        }
        asset->bodies[shin].shapes[0].length -= 0.15;
        const int sole = shin == 7 ? 12 : 13;
        asset->bodies.push_back({.name = fmt::format("foot_{}", sole), .joint = sole, .shapes = {foot}, .mass = 1});
        asset->constraints.push_back({.bodies = {shin, sole}, .anchor = {shin == 7 ? 0.1 : -0.1, 0.02, 0}});
    }
    return asset;
}

TEST(OnClips, AFootThatIsPartOfItsShinDoesNotDigIntoASlope) {
    const auto slope = [](double, double z) { return 0.6 * z; };
    AgentSettings agent = marcher("climber", {}, {});
    agent.asset = shod(false);
    agent.clip_speed = Keyed::constant(0);
    agent.clip_offset = 0.25;
    Show show(crowd_of({agent}, {still_ground(terrain(8, 1, slope))})), plain(crowd_of({agent}, {{.floor = 0}}));
    EXPECT_NEAR(show.clearance(0, slope), plain.clearance(0, level), 0.02);
}

TEST(OnClips, FeetThatTheClipLeavesHoveringAreSetDown) {
    AgentSettings agent = marcher("agent", {}, {});
    agent.asset = shod(true, 0.05);
    Show show(crowd_of({agent}, {{.floor = 0}}));
    double lowest = infinity;
    for (int frame = 1; frame <= 24; ++frame) {
        show.run_to(frame);
        lowest = std::min(lowest, show.clearance(0, level));
    }
    EXPECT_NEAR(lowest, -0.01, 0.015);
}

TEST(OnClips, StairsAreTakenWithNoJoltAndNoKneeling) {
    const auto stairs = [](double, double z) { return 0.18 * std::floor((z + 0.31) / 0.6); };
    const ColliderSource flight = still_ground(terrain(300, 0.025, stairs));
    for (const double heading : {0.0, pi}) {
        AgentSettings agent = marcher("climber", {}, {});
        agent.heading = heading;
        Show show(crowd_of({agent}, {flight}));
        for (int frame = 1; frame <= 56; ++frame) {
            show.run_to(frame);
            const Vec3d hips = show.position(0);
            ASSERT_LT(std::abs(show.velocity(0).y), 1.9) << heading << " at " << frame;
            ASSERT_GT(hips.y - 0.3 * hips.z, 0.7) << heading << " at " << frame;
        }
    }
}

TEST(OnClips, NoBodyIsBuriedInASteepSlopeFromTheFirstFrame) {
    for (const double rise : {1.2, 2.0, 3.7}) {
        const auto slope = [&](double, double z) { return rise * z; };
        std::vector<AgentSettings> agents;
        for (int i = 0; i < 8; ++i) {
            agents.push_back(marcher(fmt::format("agent_{}", i), {4.0 * i - 14, 0, 0}, {}));
            agents.back().heading = i * pi / 4;
            agents.back().clip_offset = 0.11 * i;
        }
        Show show(crowd_of(agents, {still_ground(terrain(40, 1, slope))}));
        for (int frame = 0; frame <= 24; ++frame) {
            show.run_to(frame);
            for (std::size_t i = 0; i < agents.size(); ++i) {
                ASSERT_GT(show.clearance(i, slope), -0.07) << rise << ", agent " << i << " at " << frame;
            }
        }
    }
}

TEST(OnClips, AToeInTheFaceOfATerraceDoesNotLiftTheAgentOntoIt) {
    Mesh terrace = terrain(10, 1, [](double, double z) { return z > 2.5 ? 1.5 : 0; });
    std::vector<Vec3f> positions(terrace.positions.begin(), terrace.positions.end());
    for (Vec3f& position : positions) position.z -= position.y > 0 ? 1 : 0;
    terrace.positions = std::move(positions);
    for (const double offset : {0.0, 0.12, 0.25, 0.37}) {
        AgentSettings agent = marcher("agent", {});
        agent.clip_offset = offset;
        Show show(crowd_of({agent}, {still_ground(terrace)}));
        for (int frame = 1; frame <= 48; ++frame) {
            show.run_to(frame);
            ASSERT_LT(show.position(0).y, 1.2) << offset << " at " << frame;
        }
    }
}

TEST(OnClips, ARoofIsNotTakenForGround) {
    const ColliderSource roof =
        still_ground(mesh_of(std::array{box_shape({6, 0.1, 6})}), Affine::translation({0, 1.9, 0}));
    Show show(crowd_of({marcher("agent", {}, {})}, {still_ground(flat(10, 1)), roof}));
    show.run_to(24);
    EXPECT_NEAR(show.position(0).y, 0.98, 0.03);
}

TEST(OnClips, AgentsRideGroundThatMovesSteadily) {
    const auto ship = [](double t) { return Affine::translation(Vec3d{3, -2, 0} * t); };
    Show show(crowd_of({marcher("sailor", {})}, {ground({{flat(10, 1)}, {}}, sampled(3, 24, ship))}));
    show.run_to(48);
    EXPECT_LT(length(show.position(0) - Vec3d{6, -4 + 0.98, 2.8}), 0.02);
    EXPECT_TRUE(show.log.empty());
}

TEST(Triggers, FrameHandsOverWithNoPop) {
    AgentSettings falling = marcher("agent", {}, {.frame = 17});
    for (const double tilt : {0.0, 0.4}) {
        const ColliderSource field = still_ground(terrain(20, 1, [&](double, double z) { return tilt * z; }));
        Show show(crowd_of({falling}, {field})), clip(crowd_of({marcher("agent", {}, {})}, {field}));
        show.run_to(17);
        clip.run_to(17);
        EXPECT_EQ(show.pose(0).joints, clip.pose(0).joints);
        show.run_to(18);
        clip.run_to(18);
        ASSERT_EQ(show.log.size(), 1);
        EXPECT_EQ(show.log[0].cause, "frame");
        EXPECT_DOUBLE_EQ(show.log[0].time, 17.0 / 24);
        for (std::size_t body = 0; body < 12; ++body) {
            // The clip takes no notice of the ground's grip, which the shins meet first.
            const bool is_shin = falling.asset->bodies[body].name.ends_with("shin");
            EXPECT_LT(length(show.position(0, body) - clip.position(0, body)), is_shin ? 0.06 : 0.03) << body;
        }
        show.run_to(120);
        EXPECT_LT(show.position(0, 3).y - tilt * show.position(0, 3).z, 0.5);
        EXPECT_LT(show.quality().worst_joint_gap, 0.002);
    }
}

TEST(Triggers, AnElbowThatIsOffItsHingeStillStraightens) {
    const Physique physique(*ragdoll(), 1);
    constexpr std::size_t arm = 4, forearm = 5;
    const Quatf roll = Quatf::about({0, 1, 0}, 0.9), bend = Quatf::about({-1, 0, 0}, 1.3);
    for (const Quatf& turn : {bend * roll, roll * bend}) {
        Assembly assembly = physique.assemble("agent", {});
        const JointState& elbow = assembly.joints[forearm - 1];
        assembly.bodies[forearm].rotation = turn;
        assembly.bodies[forearm].position =
            assembly.bodies[arm].position + Vec3d(elbow.parent_anchor - turn * elbow.child_anchor);
        admit_pose(assembly, forearm - 1);
        const Vec3f axle = elbow.parent_frame * Vec3f{1, 0, 0};
        EXPECT_NEAR(dot(axle, turn * elbow.child_frame * Vec3f{1, 0, 0}), 1, 1e-5);
        EXPECT_LT((Quatf::about(axle, -1.3) * turn * Vec3f{0, -1, 0}).y, -0.99);
    }
}

TEST(Triggers, OnlyThoseOnGroundThatDropsLoseSupport) {
    Show show(crowd_of({marcher("safe", {0, 0, -10}), marcher("doomed", {0, 0, 5}), marcher("stubborn", {5, 0, 5}, {})},
                       {subsiding([](double t) { return std::min(4.9 * squared(std::max(0.0, t - 1)), 6.0); })}));
    show.run_to(90);
    ASSERT_EQ(show.log.size(), 1);
    EXPECT_EQ(show.log[0].element, "doomed");
    EXPECT_EQ(show.log[0].cause, "unsupported");
    EXPECT_NEAR(show.log[0].time, 1.06, 0.06);
    EXPECT_NEAR(show.clearance(1, level), -6, 0.002);
    EXPECT_NEAR(show.clearance(2, level), -6, 0.03);
}

TEST(Triggers, WalkingOffAnEdgeOrIntoAWallLosesSupport) {
    const ColliderSource wall =
        still_ground(mesh_of(std::array{box_shape({2, 6, 1})}), Affine::translation({3, 0, 2.5}));
    Show show(crowd_of({marcher("edge", {0, 0, 3}), marcher("wall", {3, 0, 0})}, {still_ground(flat(10, 1)), wall}));
    show.run_to(72);
    ASSERT_EQ(show.log.size(), 2);
    for (const Event& event : show.log) EXPECT_NEAR(event.time, 2 / 1.4, 0.35) << event.element;
    EXPECT_LT(show.position(0).y, -2);
    EXPECT_LT(show.position(1).z, 2);
}

TEST(Triggers, RegionFiresOnEntry) {
    Show show(crowd_of({marcher("agent", {}, {.regions = {Region(Boundsd{{-1, -1, 2}, {1, 3, 4}})}})}, {{.floor = 0}}));
    show.run_to(48);
    ASSERT_EQ(show.log.size(), 1);
    EXPECT_EQ(show.log[0].cause, "region");
    EXPECT_NEAR(show.log[0].position.z, 1.9, 0.15);
}

TEST(Triggers, HardBlowKnocksOverAndCarriesItsMomentum) {
    AgentSettings target = marcher("target", {});
    target.clip_speed = Keyed::constant(0);
    for (const double speed : {1.0, 8.0}) {
        const AgentSettings ball{.name = "ball",
                                 .asset = lone_body(sphere_shape(0.2), 30),
                                 .position = {0, 1.3, 0.45},
                                 .velocity = {0, 0, -speed}};
        Show show(crowd_of({target, ball}, {{.floor = 0}}));
        show.run_to(6);
        ASSERT_EQ(show.log.size(), speed > 2 ? 1 : 0);
        if (speed < 2) continue;
        EXPECT_EQ(show.log[0].cause, "impact");
        EXPECT_NEAR(show.log[0].strength, 8, 1.5);
        EXPECT_LT(show.velocity(0, 2).z, -2);
    }
}

TEST(Triggers, MovingColliderDealsABlow) {
    const auto swing = [](double t) { return Affine::translation({-4 + 8 * t, 1.2, 0.6}); };
    Show show(
        crowd_of({marcher("agent", {})},
                 {{.floor = 0}, ground({{mesh_of(std::array{box_shape({1, 1, 1})})}, {}}, sampled(2, 24, swing))}));
    show.run_to(18);
    ASSERT_EQ(show.log.size(), 1);
    EXPECT_EQ(show.log[0].cause, "impact");
    EXPECT_GT(show.velocity(0).x, 5);
}

TEST(OnClips, MarchersPushWhatIsSimulatedAndAreNotPushed) {
    const AgentSettings crate{
        .name = "crate", .asset = lone_body(box_shape({2, 1.2, 1}), 40), .position = {0, 0.6, 1.5}};
    Show show(crowd_of({marcher("agent", {}), crate}, {{.floor = 0}}));
    show.run_to(48);
    EXPECT_NEAR(show.position(0).z, 2.8, 0.01);
    EXPECT_GT(show.position(1).z, 3.3);
    EXPECT_TRUE(show.log.empty());
}

TEST(Muscle, FullStrengthKeepsPlayingTheClipInTheAir) {
    AgentSettings agent = marcher("agent", {}, {.frame = 0});
    agent.snap = false;
    Show clip(crowd_of({marcher("agent", {}, {})}, {{.floor = 0}}));
    clip.run_to(30);
    double last = 0;
    for (const double muscle : {1.0, 0.3, 0.0}) {
        agent.muscle = Keyed::constant(muscle);
        Show show(crowd_of({agent}, {}));
        show.run_to(30);
        double error = 0;
        for (std::size_t body = 1; body < 12; ++body) {
            const auto bend = [&](const Show& s) { return inverse(s.joint(0).rotation) * s.joint(0, body).rotation; };
            error = std::max(error, to_degrees(length((inverse(bend(show)) * bend(clip)).turn())));
        }
        EXPECT_GT(error, last);
        EXPECT_TRUE(muscle < 1 || error < 3) << error;
        last = error;
    }
    EXPECT_GT(last, 20);
}

}  // namespace
}  // namespace welter::testing
