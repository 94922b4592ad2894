#include "support/show.h"

namespace welter::testing {
namespace {

/// A rod of 1 m and 4 kg that sticks out along `along` from a constraint to the world.
std::shared_ptr<Asset> rod(AssetConstraint constraint, const Vec3d& along = {1, 0, 0}) {
    const auto asset = lone_body(box_shape({1, 0.04, 0.04}), 4, Quatd::between({1, 0, 0}, along));
    asset->bodies[0].pose.position = along / 2;
    constraint.bodies = {world_body, 0};
    asset->constraints = {constraint};
    return asset;
}

Vec3d direction_after(const std::shared_ptr<Asset>& asset, int frames, double muscle = 0) {
    Show show(crowd_of({{.name = "rod", .asset = asset, .muscle = Keyed::constant(muscle)}}, {}));
    show.run_to(frames);
    EXPECT_LT(show.quality().worst_joint_gap, 1e-3);
    return normalized(show.position(0));
}

double droop(const Vec3d& direction) { return to_degrees(std::atan2(-direction.y, direction.x)); }

TEST(Joints, FixedHoldsAgainstGravity) { EXPECT_NEAR(droop(direction_after(rod({}), 48)), 0, 0.05); }

TEST(Joints, HingeStopsAtTheLimitOnItsSide) {
    const AngleRange range{to_radians(-30), to_radians(70)};
    EXPECT_NEAR(droop(direction_after(rod({.kind = ConstraintKind::hinge, .axis = {0, 0, 1}, .limits = range}), 48)),
                30, 0.2);
    EXPECT_NEAR(droop(direction_after(rod({.kind = ConstraintKind::hinge, .axis = {0, 0, -1}, .limits = range}), 48)),
                70, 0.2);
    EXPECT_NEAR(droop(direction_after(rod({.kind = ConstraintKind::hinge, .axis = {0, 1, 0}}), 48)), 0, 0.05);
}

TEST(Joints, BallSwingsToTheEdgeOfItsCone) {
    AssetConstraint ball{.kind = ConstraintKind::ball, .axis = {1, 0, 0}, .swing = to_radians(40)};
    EXPECT_NEAR(droop(direction_after(rod(ball), 48)), 40, 0.2);
    ball.swing_center = Quatd::about({0, 0, 1}, to_radians(15)) * ball.axis;
    EXPECT_NEAR(droop(direction_after(rod(ball), 48)), 25, 0.2);
}

TEST(Joints, BallTwistsToItsLimit) {
    const AssetConstraint ball{
        .kind = ConstraintKind::ball, .axis = {0, 0, 1}, .limits = AngleRange{-0.3, 1}, .swing = 0.01};
    EXPECT_NEAR(droop(direction_after(rod(ball), 48)), to_degrees(0.3), 0.3);
}

TEST(Joints, PendulumKeepsItsPeriodAndItsSwing) {
    Show show(crowd_of(
        {{.name = "rod",
          .asset = rod({.kind = ConstraintKind::hinge, .axis = {0, 0, 1}}, {std::sin(0.1), -std::cos(0.1), 0})}},
        {}));
    const double frequency = std::sqrt(9.81 * 0.5 / (1.0 / 3 + squared(0.04) / 12)) * (1 - squared(0.1) / 16);
    for (int frame = 1; frame <= 120; ++frame) {
        show.run_to(frame);
        ASSERT_NEAR(std::asin(show.position(0).x * 2), 0.1 * std::cos(frequency * frame / 24), 0.002) << frame;
    }
}

TEST(Joints, FrictionHoldsUpToItsTorque) {
    const double weight_torque = 4 * 9.81 * 0.5;
    AssetConstraint hinge{.kind = ConstraintKind::hinge, .axis = {0, 0, 1}, .friction = 1.1 * weight_torque};
    EXPECT_LT(droop(direction_after(rod(hinge), 48)), 1);
    // With less it falls, and stops where the weight's torque is no more than that, short of hanging straight.
    hinge.friction = 0.3 * weight_torque;
    const double stop = droop(direction_after(rod(hinge), 120));
    EXPECT_LT(std::abs(std::cos(to_radians(stop))), 0.3);
    EXPECT_NEAR(droop(direction_after(rod(hinge), 240)), stop, 0.01);
    EXPECT_GT(std::abs(stop - 90), 1);
}

TEST(Joints, MuscleHoldsByDegrees) {
    double last = 0;
    for (const double muscle : {1.0, 0.6, 0.4, 0.25}) {
        const double angle = droop(direction_after(rod({.kind = ConstraintKind::ball}), 120, muscle));
        EXPECT_GT(angle, 2 * last);
        EXPECT_LT(angle, muscle == 1 ? 0.5 : 80);
        last = angle;
    }
    EXPECT_GT(last, 30);
}

}  // namespace
}  // namespace welter::testing
