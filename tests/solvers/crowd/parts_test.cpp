#include "support/show.h"
#include "support/vehicles.h"

namespace welter::testing {
namespace {

std::vector<std::string> told(const Show& show) {
    std::vector<std::string> lines;
    lines.reserve(show.log.size());
    for (const Event& event : show.log) lines.push_back(event.kind + " " + event.part + " " + event.cause);
    return lines;
}

using Lines = std::vector<std::string>;

TEST(Parts, WheelsRollFromTheFirstFrameBehindOneOnItsClip) {
    for (const double rise : {0.0, 0.2}) {
        AgentSettings team = rickshaw("team", {3, 5, -10});
        team.heading = 0.5;
        const auto height = [&](double x, double z) { return rise * z + 0.5 * rise * x; };
        CrowdSettings settings = crowd_of({team}, {still_ground(terrain(60, 1, height))});
        settings.first_frame = -3;
        Show show(settings);
        for (int frame = -2; frame <= 72; ++frame) {
            show.run_to(frame);
            const double turned = length((show.joint(0, 1).rotation * inverse(show.joint(0, 1, 1).rotation)).turn());
            ASSERT_NEAR(turned * 0.4 * 24 / length(show.velocity(0, 1)), 1, 0.08) << frame << " " << rise;
            ASSERT_NEAR(show.clearance(0, height), 0, 0.01) << frame << " " << rise;
            const Vec3d seat = inverse(show.joint(0)) * show.joint_of_part(0, passenger_part).position;
            ASSERT_LT(length(seat - Vec3d{0, 1.03, 0}), 1e-4);
        }
        EXPECT_EQ(told(show), Lines{});
        EXPECT_NEAR(length(Vec3d{show.position(0).x - 3, 0, show.position(0).z + 10}), 9, 0.2);
        EXPECT_LT(show.quality().worst_joint_gap, 0.002);
    }
}

TEST(Parts, WheelsBearTheWeightOfOneThatRides) {
    AgentSettings team = rickshaw("team", {});
    team.parts[0].clip_speed = Keyed::constant(0);
    Show show(crowd_of({team}, {{.floor = 0}}));
    show.run_to(4);
    const std::vector<PeakLoad>& loads = show.footprint(0).loads;
    EXPECT_NEAR((loads[0].force + loads[1].force) / 9.81, 74 + 29.5, 1.5);
}

/// A rickshaw with a runner on either side of its pole, out of step, each tied to it with no play.
AgentSettings pair_in_harness(ConstraintKind kind) {
    AgentSettings team = rickshaw("team", {});
    team.parts[1] = team.parts[0];
    team.parts[1].name = "mate";
    team.parts[1].clip_offset = 0.2;
    auto cart = std::make_shared<Asset>(*team.asset);
    cart->constraints.resize(2);
    for (const int part : {1, 2}) {
        const double side = part == 1 ? 1 : -1;
        team.parts[part - 1].position.x = 0.5 * side;
        const Vec3d hip{0.4 * side, 0.98, 1.9};
        cart->constraints.push_back(
            {.name = team.parts[part - 1].name, .kind = kind, .anchor = hip, .parts = {0, part}});
        if (kind != ConstraintKind::rope) continue;
        cart->constraints.back().anchor.x = 0;
        cart->constraints.back().far_anchor = hip;
        cart->constraints.back().slide = {0, 0.4};
    }
    team.asset = cart;
    return team;
}

TEST(Parts, TwoInOneHarnessGiveWayToItOnASideSlope) {
    for (const ConstraintKind kind : {ConstraintKind::ball, ConstraintKind::rope}) {
        SCOPED_TRACE(int(kind));
        const auto height = [](double x, double z) { return 0.02 * x * std::max(z - 3, 0.0); };
        Show show(crowd_of({pair_in_harness(kind)}, {still_ground(terrain(60, 1, height))}));
        show.run_to(96);
        EXPECT_EQ(told(show), Lines{});
        EXPECT_GT(show.position(0).z, 11.5);
        EXPECT_LT(show.quality().worst_joint_gap, 0.002);
        EXPECT_LT(std::max(show.loads[2].force, show.loads[3].force), 10000);
    }
}

TEST(Parts, ThoseThatAHarnessHoldsBackFallWithNoJerk) {
    AgentSettings team = pair_in_harness(ConstraintKind::ball);
    team.parts.push_back({.name = "rider",
                          .asset = team.parts[0].asset,
                          .position = {0.5, 1.9, 1.9},
                          .scale = 0.4,
                          .mount = {.leader = 1}});
    // One gains on the other all the time.
    team.parts[0].travel = Keyed::constant(3.3);
    team.parts[1].travel = Keyed::constant(2.7);
    team.parts[1].triggers.frame = 12;
    Show show(crowd_of({team}, {{.floor = 0}}));
    show.run_to(13);
    for (const std::size_t part : {1, 2, 3}) {
        const Vec3d way = show.joint_of_part(0, part).position - show.joint_of_part(0, part, 0, 1).position;
        EXPECT_NEAR(way.z * 24, 3, 0.6) << part;
    }
}

TEST(Parts, OneThatOutrunsItsMateTearsThemOffTheirFeet) {
    AgentSettings team = pair_in_harness(ConstraintKind::ball);
    team.parts[0].travel = Keyed::constant(8);
    team.parts[1].travel = Keyed::constant(0);
    Show show(crowd_of({team}, {{.floor = 0}}));
    show.run_to(24);
    ASSERT_FALSE(show.log.empty());
    EXPECT_EQ(show.log[0].cause, "pull");
}

TEST(Parts, ARiderIsThrownWhenItsSeatBreaks) {
    AgentSettings team = rickshaw("team", {});
    auto cart = std::make_shared<Asset>(*team.asset);
    cart->constraints.push_back({.name = "seat", .anchor = {0, 1.5, 0}, .parts = {0, passenger_part}});
    team.asset = cart;
    team.cues = {{.constraint = 4, .frame = 12}};
    Show show(crowd_of({team}, {{.floor = 0}}));
    show.run_to(13);
    EXPECT_EQ(told(show), (Lines{"break seat frame", "trigger passenger unsupported"}));
}

TEST(Parts, ATriggerPassesAlongConstraintsThatHoldAndToThoseThatRide) {
    AgentSettings team = rickshaw("team", {});
    team.parts[0].triggers.frame = 12;
    Show tied(crowd_of({team}, {{.floor = 0}}));
    tied.run_to(13);
    EXPECT_EQ(told(tied), (Lines{"trigger runner frame", "trigger passenger constraint"}));
    EXPECT_EQ(tied.trigger_frame(0), 12);
    tied.run_to(150);
    EXPECT_LT(tied.joint_of_part(0, passenger_part).position.y, 0.8);
    EXPECT_LT(tied.quality().worst_joint_gap, 0.006);

    team.cues = {{.constraint = 2, .frame = 12}, {.constraint = 3, .frame = 5}};
    Show parted(crowd_of({team}, {{.floor = 0}}));
    parted.run_to(13);
    EXPECT_EQ(told(parted), (Lines{"break rope frame", "break pole frame", "trigger runner frame"}));

    team.cues = {};
    team.parts[1].triggers = {};
    Show stubborn(crowd_of({team}, {{.floor = 0}}));
    stubborn.run_to(40);
    EXPECT_EQ(told(stubborn), Lines{"trigger runner frame"});
}

TEST(Parts, ABlowToWhatIsTowedFellsThoseThatTowIt) {
    const AgentSettings rock{
        .name = "rock", .asset = lone_body(sphere_shape(0.15), 20), .position = {3, 0.5, 0}, .velocity = {-10, 1, 3}};
    Show show(crowd_of({rickshaw("team", {}), rock}, {{.floor = 0}}));
    show.run_to(12);
    EXPECT_EQ(told(show), (Lines{"trigger  impact", "trigger runner constraint", "trigger passenger constraint"}));
}

TEST(Parts, OneThatIsHeldBackIsPulledOffItsFeet) {
    AgentSettings team = rickshaw("team", {});
    auto cart = std::make_shared<Asset>(*team.asset);
    cart->constraints.push_back({.kind = ConstraintKind::rope,
                                 .bodies = {world_body, 0},
                                 .anchor = {0, 0.5, -1},
                                 .far_anchor = {0, 0.45, -0.5},
                                 .slide = {{0, 2}}});
    team.asset = cart;
    Show show(crowd_of({team}, {{.floor = 0}}));
    show.run_to(48);
    EXPECT_EQ(std::ranges::count(told(show), "trigger runner pull"), 1);
    EXPECT_LT(show.position(0).z, 1.6);
}

TEST(Parts, AWheelThatComesOffRollsOnAndThePassengerIsThrown) {
    for (const bool by_detaching : {false, true}) {
        AgentSettings team = rickshaw("team", {}, 5);
        if (by_detaching) team.detachments = {plan_detachment(*team.asset, {}, 1, 12)};
        if (!by_detaching) team.cues = {{.frame = 12}};
        Show show(crowd_of({team}, {{.floor = 0}}));
        show.run_to(12);
        const Vec3d before = show.velocity(0, 1);
        show.run_to(13);
        EXPECT_LT(length(show.velocity(0, 1) - before), 0.3);
        show.run_to(72);
        EXPECT_EQ(told(show).at(0), by_detaching ? "detach left_wheel frame" : "break left_wheel frame");
        EXPECT_GT(show.position(0, 1).z, 8);
        EXPECT_LT(show.joint_of_part(0, passenger_part).position.y, 0.9);
    }
}

TEST(Parts, ARiderFollowsAJointOfOneOnItsClipAndCanBeDetached) {
    const std::shared_ptr<const Asset> figure = ragdoll();
    const int head = figure->model->skeleton.find("head");
    AgentSettings porter{.name = "porter",
                         .asset = figure,
                         .motion = march(*figure),
                         .heading = 1,
                         .scale = 1.2,
                         .parts = {{.name = "jar",
                                    .asset = lone_body(cylinder_shape(0.1, 0.2)),
                                    .position = {0.2, 1.91, 0},
                                    .detachments = {{30}},
                                    .mount = {.leader = 0, .joint = head}}}};
    Show show(crowd_of({porter}, {still_ground(terrain(30, 1, hill_height))}));
    for (int frame = 0; frame <= 30; ++frame) {
        show.run_to(frame);
        ASSERT_LT(length(inverse(show.joint(0, head)) * show.joint_of_part(0, 1).position - Vec3d{0.2, 0.37, 0} * 1.2),
                  1e-5);
    }
    show.run_to(100);
    EXPECT_EQ(told(show), (Lines{"detach jar frame", "trigger jar detach"}));
    const Vec3d jar = show.joint_of_part(0, 1).position;
    EXPECT_LT(jar.y - hill_height(jar.x, jar.z), 0.25);
}

}  // namespace
}  // namespace welter::testing
