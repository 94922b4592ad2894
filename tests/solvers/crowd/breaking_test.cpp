#include "solvers/crowd/puppet_maker.h"
#include "solvers/crowd/rig.h"
#include "support/show.h"
#include "support/vehicles.h"

namespace welter::testing {
namespace {

/// 100 kg a metre under the point of the world that holds it.
CrowdSettings hanging(ConstraintKind kind, int substeps = 16, const std::optional<Cue>& cue = {}) {
    const auto weight = lone_body(sphere_shape(0.2), 100);
    weight->constraints.push_back({.name = "hook", .kind = kind, .bodies = {world_body, 0}, .anchor = {0, 1, 0}});
    if (kind == ConstraintKind::rope) weight->constraints[0].slide = {0, 1};
    CrowdSettings settings = crowd_of({{.name = "weight", .asset = weight}}, {});
    if (cue) settings.agents[0].cues = {*cue};
    settings.substeps = substeps;
    return settings;
}

constexpr std::array kinds{ConstraintKind::fixed, ConstraintKind::ball, ConstraintKind::hinge, ConstraintKind::slider,
                           ConstraintKind::rope};

TEST(Breaking, AWeightLoadsItsConstraintAlikeAtAnySubstepCount) {
    for (const ConstraintKind kind : kinds) {
        for (const int substeps : {8, 32}) {
            SCOPED_TRACE(fmt::format("kind {} at {}", int(kind), substeps));
            Show held(hanging(kind, substeps, Cue{.force = 1100}));
            held.run_to(48);
            EXPECT_NEAR(held.loads[0].force, 981, 981 * 0.002);
            EXPECT_NEAR(held.position(0).y, 0, 1e-4);
            EXPECT_TRUE(held.log.empty());

            Show fallen(hanging(kind, substeps, Cue{.force = 900}));
            fallen.run_to(24);
            ASSERT_EQ(fallen.log.size(), 1);
            EXPECT_EQ(fallen.log[0].kind + " " + fallen.log[0].part + " " + fallen.log[0].cause, "break hook force");
            EXPECT_NEAR(fallen.log[0].strength, 940, 42);
            EXPECT_NEAR(fallen.position(0).y, -g / 2, 0.15);
        }
    }
}

TEST(Breaking, TorqueIsMeasuredAboutTheAnchor) {
    for (const double limit : {500.0, 480.0}) {
        CrowdSettings settings = hanging(ConstraintKind::fixed, 16, Cue{.torque = limit});
        auto beam = std::make_shared<Asset>(*settings.agents[0].asset);
        beam->bodies[0].shapes = {box_shape({1, 0.2, 0.2})};
        beam->constraints[0].anchor = {0.5, 0, 0};
        settings.agents[0].asset = beam;
        Show show(settings);
        show.run_to(24);
        EXPECT_NEAR(show.loads[0].torque, 490.5, limit < 490 ? 11 : 1);
        EXPECT_EQ(show.log.empty() ? "" : show.log[0].cause, limit < 490 ? "torque" : "");
    }
}

TEST(Breaking, ASmallBodyOnALongArmGivesItsTrueLoadAtAnySubstepCount) {
    for (const ConstraintKind kind : {ConstraintKind::fixed, ConstraintKind::hinge, ConstraintKind::slider}) {
        for (const int substeps : {8, 16, 32}) {
            SCOPED_TRACE(fmt::format("kind {} at {}", int(kind), substeps));
            CrowdSettings settings = hanging(kind, substeps, Cue{.force = 1100});
            auto sign = std::make_shared<Asset>(*settings.agents[0].asset);
            sign->constraints[0].anchor = {1.2, 0, 1.6};
            sign->constraints[0].axis = {0, 1, 0};
            if (kind == ConstraintKind::slider) sign->constraints[0].slide = {0, 1};
            settings.agents[0].asset = sign;
            Show show(settings);
            show.run_to(24);
            EXPECT_NEAR(show.loads[0].force, 981, 981 * 0.01);
            EXPECT_NEAR(show.loads[0].torque, 1962, 1962 * 0.01);
            EXPECT_NEAR(show.position(0).y, 0, 1e-3);
            EXPECT_TRUE(show.log.empty());
        }
    }
}

TEST(Breaking, AJerkIsTheSameLoadAtAnySubstepCountAndAWeakRopeTakesLittleOfIt) {
    for (const int substeps : {8, 16, 32}) {
        CrowdSettings settings = hanging(ConstraintKind::rope, substeps);
        settings.gravity = {};
        settings.agents[0].velocity = {0, -5, 0};
        Show held(settings);
        held.run_to(5);
        EXPECT_NEAR(held.loads[0].force, 100 * 5 * 72, 100);

        settings.agents[0].cues = {{.force = 3600}};
        Show snapped(settings);
        snapped.run_to(5);
        EXPECT_NEAR(snapped.velocity(0).y, -4.5, 0.01);
    }
}

TEST(Breaking, AKeyedBreakIsOnItsFrameAndChangesNothingBefore) {
    Show whole(hanging(ConstraintKind::ball)), show(hanging(ConstraintKind::ball, 16, Cue{.frame = 10}));
    whole.run_to(10);
    show.run_to(10);
    EXPECT_EQ(show.checkpoint(0), whole.checkpoint(0));
    show.run_to(11);
    ASSERT_EQ(show.log.size(), 1);
    EXPECT_DOUBLE_EQ(show.log[0].time, 10 / 24.0);
    EXPECT_NEAR(show.log[0].strength, 981, 1);
    EXPECT_NEAR(show.position(0).y, -g / 2 / squared(24.0), 3e-4);
}

TEST(Breaking, WhatComesOffCollidesWithWhatItCameFrom) {
    const auto pair = lone_body(box_shape({1, 1, 1}), 50);
    pair->bodies.push_back({.name = "lid", .pose = {{0, 1.5, 0}, {}}, .shapes = {box_shape({0.5, 0.2, 0.5})}});
    pair->constraints.push_back({.name = "post", .bodies = {0, 1}});
    Show show(
        crowd_of({{.name = "a", .asset = pair, .position = {0, 0.5, 0}, .cues = {{.frame = 5}}}}, {{.floor = 0}}));
    show.run_to(60);
    EXPECT_NEAR(show.position(0, 1).y, 1.1, 0.002);
}

TEST(Breaking, AConstraintThatIsKeyedOnTakesItsBodiesWhereTheyAre) {
    for (const ConstraintKind kind : kinds) {
        Show show(hanging(kind, 16, Cue{.enabled = {{11.999, 12, 35.999, 36}, {0, 1, 1, 0}}}));
        show.run_to(12);
        const double caught = show.position(0).y;
        EXPECT_NEAR(caught, -g / 8, 0.01);
        show.run_to(36);
        EXPECT_NEAR(show.position(0).y, caught, 0.002) << int(kind);
        show.run_to(48);
        EXPECT_NEAR(show.position(0).y, 2 * caught, 0.01) << int(kind);
    }
}

TEST(Breaking, WithNoClipKeysAfterTheTriggerCountFromTheStart) {
    Show show(hanging(ConstraintKind::ball, 16, Cue{.enabled = {{4.9, 5}, {1, 0}, true}}));
    show.run_to(5);
    EXPECT_NEAR(show.position(0).y, 0, 1e-3);
    show.run_to(29);
    EXPECT_NEAR(show.position(0).y, -g / 2, 0.15);
}

TEST(Constraints, ASliderOnALongArmRestsQuietlyOnItsStop) {
    for (const int substeps : {8, 32}) {
        CrowdSettings settings = hanging(ConstraintKind::slider, substeps);
        auto weight = std::make_shared<Asset>(*settings.agents[0].asset);
        weight->constraints[0].anchor = {0, 2, 0};
        weight->constraints[0].axis = normalized(Vec3d{1, 1, 0});
        weight->constraints[0].slide = {-0.5, 0.5};
        settings.agents[0].asset = weight;
        Show show(settings);
        show.run_to(96);
        EXPECT_NEAR(show.footprint(0).loads[0].force, 981, 5);
        EXPECT_LT(show.footprint(0).loads[0].torque, 10);
        EXPECT_NEAR(length(show.position(0)), 0.5, 1e-3);
    }
}

TEST(Constraints, ASliderRunsAlongItsAxisToItsLimitWithoutTurning) {
    for (const double friction : {0.0, 200.0}) {
        CrowdSettings settings = hanging(ConstraintKind::slider);
        auto bead = std::make_shared<Asset>(*settings.agents[0].asset);
        const Vec3d axis{0.8, -0.6, 0};
        bead->constraints[0] = {.kind = ConstraintKind::slider,
                                .bodies = {world_body, 0},
                                .anchor = {0, 0, 0.3},
                                .axis = axis,
                                .friction = friction,
                                .slide = {{-1, 4}}};
        settings.agents[0].asset = bead;
        Show show(settings);
        show.run_to(24);
        EXPECT_LT(length(show.position(0) - axis * ((0.6 * g - friction / 100) / 2)), 0.01);
        show.run_to(72);
        EXPECT_LT(length(show.position(0) - axis * 4), 0.002);
        EXPECT_LT(length(show.joint(0).rotation.turn()), 0.002);
    }
}

TEST(Constraints, ARopeOnlyPulls) {
    CrowdSettings settings = hanging(ConstraintKind::rope);
    settings.agents[0].velocity = {0, 3, 0};
    Show thrown(settings);
    thrown.run_to(7);
    EXPECT_NEAR(thrown.position(0).y, 3 * 7 / 24.0 - g / 2 * squared(7 / 24.0), 0.003);
    settings.agents[0].velocity = {0.3, 0, 0};
    Show swung(settings);
    swung.run_to(12);
    EXPECT_NEAR(swung.position(0).x, 0.3 / std::sqrt(g), 0.002);
    EXPECT_NEAR(length(swung.position(0) - Vec3d{0, 1, 0}), 1, 1e-4);
}

/// The figure of `ragdoll`, whose left forearm carries a hand that has no body.
std::shared_ptr<Asset> figure_with_hand() {
    const auto asset = ragdoll();
    auto model = std::make_shared<Model>(*asset->model);
    model->skeleton.joints.push_back({"hand", model->skeleton.find("left_forearm"), {{0, -0.3, 0}, {}}});
    model->skeleton.joints.push_back({"finger", model->skeleton.find("hand"), {{0, -0.1, 0}, {}}});
    asset->model = model;
    return asset;
}

TEST(Detaching, AnyJointComesOffWithItsSpeedOnAClipOrSimulated) {
    const std::shared_ptr<const Asset> asset = figure_with_hand();
    for (const char* name : {"left_arm", "hand"}) {
        for (const bool is_simulated : {false, true}) {
            SCOPED_TRACE(fmt::format("{} {}", name, is_simulated));
            const int joint = asset->model->skeleton.find(name);
            AgentSettings agent{
                .name = "a", .asset = asset, .motion = march(*asset), .triggers = {.frame = is_simulated ? 8 : 999}};
            Show whole(crowd_of({agent}, {{.floor = 0}}));
            agent.detachments = {plan_detachment(*asset, {}, joint, 10)};
            Show show(crowd_of({agent}, {{.floor = 0}}));
            const PuppetAgent look = PuppetCache().look_of(agent);
            const auto place = [&](const Show& of, int which, double frames_ago = 0) {
                return Vec3d(joint_pose(*look.puppet, of.pose(0, frames_ago), {}, 1)[which].position);
            };
            whole.run_to(10);
            show.run_to(10);
            EXPECT_EQ(show.checkpoint(0), whole.checkpoint(0));
            whole.run_to(11);
            show.run_to(11);
            for (const double ago : {0.0, 0.9})
                EXPECT_LT(length(place(show, joint, ago) - place(whole, joint, ago)), 0.02);
            EXPECT_EQ(show.log.back().kind + " " + show.log.back().part, std::string("detach ") + name);
            show.run_to(100);
            const int finger = asset->model->skeleton.find("finger");
            EXPECT_LT(place(show, finger).y, 0.15);
            EXPECT_GT(place(show, finger).y, -0.02);
            EXPECT_EQ(show.trigger_frame(0) < infinity, is_simulated);
            if (!is_simulated) {
                EXPECT_GT(length(place(show, joint) - show.position(0)), 3);
            }
            EXPECT_LT(show.quality().worst_joint_gap, 0.005);
        }
    }
}

TEST(Detaching, WhatHangsFromASplitPieceLeavesThatBehind) {
    auto asset = std::make_shared<Asset>(*figure_with_hand());
    const Skeleton& skeleton = asset->model->skeleton;
    const int finger = skeleton.find("finger"), hand = skeleton.find("hand"), last = int(asset->bodies.size());
    asset->constraints.push_back({.name = "knuckle", .bodies = {Rig(*asset).owners[hand], last}});
    for (AssetBody& body : asset->bodies) std::erase(body.carried_joints, finger);
    asset->bodies.push_back({.name = "finger", .joint = finger, .shapes = {sphere_shape(0.02)}});
    const Asset split = with_split(*asset, plan_detachment(*asset, {}, hand, 3).split.value());
    const std::vector<bool> is_below = bodies_below(split, finger);
    EXPECT_TRUE(is_below[last]);
    EXPECT_EQ(std::ranges::count(is_below, true), 1);
}

TEST(Detaching, ABreakOnAClipLetsGoOfTheLighterSide) {
    const std::shared_ptr<const Asset> asset = ragdoll();
    Show show(
        crowd_of({{.name = "a", .asset = asset, .motion = march(*asset), .cues = {{.constraint = 3, .frame = 6}}}},
                 {{.floor = 0}}));
    show.run_to(60);
    EXPECT_LT(show.position(0, 5).y, 0.3);
    EXPECT_GT(show.position(0, 2).y, 1.1);
}

}  // namespace
}  // namespace welter::testing
