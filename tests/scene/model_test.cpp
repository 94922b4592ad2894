#include "scene/model.h"

#include <gtest/gtest.h>

#include "scene/puppet.h"

namespace welter {
namespace {

/// An arm along X with its elbow at 1 m, and a clip that bends it upwards by a right angle in a second.
Model arm() {
    Model model{.skeleton = {{{"shoulder"}, {"elbow", 0, {{1, 0, 0}, {}}}}}};
    model.meshes = {{.mesh = {.positions = {{2, 0, 0}, {2, 0, 0}}},
                     .bindings = {{0, {}}, {1, Affine::translation({-1, 0, 0})}},
                     .influence_count = 2,
                     .influences = {{1, 1}, {0, 0}, {0, 0.5}, {1, 0.5}}}};
    const Rigidf bent{{1, 0, 0}, Quatf::about({0, 0, 1}, pi / 2)};
    model.clips = {{.rate = 1, .joint_count = 2, .poses = {{}, model.skeleton.joints[1].rest, {}, bent}}};
    return model;
}

std::vector<Vec3f> skin_at(const Model& model, double time) {
    std::vector<Rigidf> pose = model.clips[0].sample(time);
    model.skeleton.to_model_space(pose);
    return model.meshes[0].posed(pose);
}

TEST(Model, SkinBlendsItsJointsLinearly) {
    const Model model = arm();
    EXPECT_EQ(model.meshes[0].posed(model.skeleton.rest_pose(), 3)[1], Vec3f(6, 0, 0));
    EXPECT_LT(length(skin_at(model, 5)[0] - Vec3f(1, 1, 0)), 1e-6);
    EXPECT_LT(length(skin_at(model, 1)[1] - Vec3f(1.5, 0.5, 0)), 1e-6);
    EXPECT_NEAR(skin_at(model, 0.5)[0].y, std::sqrt(0.5), 1e-6);
}

TEST(Model, ScalingAndMovingCarrySkinAndClips) {
    Model model = arm();
    scale(model, 2);
    transform(model, {{0, 0, 5}, Quatf::about({0, 0, 1}, pi)});
    EXPECT_LT(length(skin_at(model, 1)[0] - Vec3f(-2, -2, 5)), 1e-5);
    EXPECT_LT(length(model.skeleton.rest_pose()[model.skeleton.find("elbow")].position - Vec3f(-2, 0, 5)), 1e-5);
}

TEST(Puppet, ABodyCarriesJointsAsTheClipPosesThem) {
    const Puppet puppet{std::make_shared<Model>(arm()), arm().clips[0], {0}, {0, 0}};
    const PuppetPose pose{{10000, 0, 0}, 1, {{{0, 4, 0}, {}}}};
    const std::vector<Rigidf> joints = joint_pose(puppet, pose, {9998, 0, 0}, 2);
    EXPECT_LT(length(puppet.model->meshes[0].posed(joints, 2)[0] - Vec3f(4, 6, 0)), 1e-5);
}

TEST(Model, AMeshWithNoJointsStaysWhereItIs) {
    const SkinnedMesh bare{.mesh = {.positions = {{1, 2, 3}}}};
    EXPECT_EQ(bare.posed({}, 2), (std::vector<Vec3f>{{2, 4, 6}}));
}

}  // namespace
}  // namespace welter
