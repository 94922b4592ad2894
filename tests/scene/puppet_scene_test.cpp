#include "scene/puppet_scene.h"

#include <gtest/gtest.h>

#include <atomic>
#include <functional>

namespace welter {
namespace {

struct Poses : PoseSource {
    std::vector<PuppetPose> samples;
    mutable std::atomic<int> reads = 0;

    [[nodiscard]] PuppetPose pose(std::size_t /*agent*/, std::size_t sample) const override {
        ++reads;
        return samples.at(sample);
    }
};

/// One body with two joints. Object 1 is a triangle on the first; object 2 is one on the second, which the detail
/// lifts by a metre a second.
struct OneAgent {
    std::shared_ptr<Poses> poses = std::make_shared<Poses>();
    ScenePtr scene;

    OneAgent(const Array<double>& times, const std::function<PuppetPose(double)>& pose_at, double scale = 1) {
        const Mesh triangle{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}},
                            .face_sizes = {3},
                            .corners = {0, 1, 2},
                            .attributes = {{"N", Scope::face, Meaning::normal, 3, Array<float>{0, 1, 0}},
                                           {"Cd", Scope::face, Meaning::color, 3, Array<float>{1, 0, 0}}},
                            .face_sets = {{"cloth", {0}}}};
        const Model model{{{{"root"}, {"tip", 0}}},
                          {SkinnedMesh::rigid("skin", triangle, {0}), SkinnedMesh::rigid("skin", triangle, {1})}};
        const Puppet puppet{std::make_shared<Model>(model), {"lift", 1, 2, {{}, {}, {}, {{0, 1, 0}}}}, {0}, {0, 0}};
        for (const double time : times) poses->samples.push_back(pose_at(time));
        const Attribute costume{.name = "costume", .values = Array<std::int32_t>{2}};
        scene = puppet_scene({{{"rider", std::make_shared<Puppet>(puppet), scale, {costume}}}, times, poses});
    }
};

PuppetPose falling(double time) { return {{10000.0001, -5 * time * time, 0}, 0, {Rigidf{}}}; }

TEST(PuppetScene, AnAgentIsAStillTransformOverDeformingMeshes) {
    const OneAgent agent({0, 1}, falling, 2);
    const Scene& scene = *agent.scene;
    EXPECT_EQ(scene.path(2), "/rider/skin_2");
    EXPECT_FALSE(scene.moves(1));
    EXPECT_EQ(scene.objects()[1].change, Change::values);
    EXPECT_EQ(scene.attributes(0).at(0).number(0), 2);
    const Mesh mesh = scene.mesh(1, 1);
    EXPECT_EQ(mesh.positions[1], Vec3f(2, -5, 0));
    EXPECT_NEAR((scene.world(1, 1) * Vec3d(mesh.positions[1])).x, 10002.0001, 1e-9);
    EXPECT_EQ(mesh.corners.data(), scene.mesh(1, 0).corners.data());
    EXPECT_EQ(mesh.face_sets.at(0).name, "cloth");
    EXPECT_EQ(find_attribute(mesh.attributes, "N"), nullptr);
    EXPECT_NE(find_attribute(mesh.attributes, "Cd"), nullptr);
}

TEST(PuppetScene, VelocitiesAreThoseOfAFreeFallEvenBetweenUnevenSamples) {
    const OneAgent agent({0, 0.1, 0.5, 1}, falling);
    const auto speed = [&](double time) { return -agent.scene->mesh(1, time).velocities[0].y; };
    EXPECT_NEAR(speed(0.1), 1, 1e-4);
    EXPECT_NEAR(speed(0.5), 5, 1e-4);
    EXPECT_NEAR(speed(0.75), 7.5, 1e-4);
    EXPECT_NEAR(speed(0), 0.5, 1e-4);
    EXPECT_NEAR(speed(1), 7.5, 1e-4);
    EXPECT_EQ(speed(2), 0);
}

TEST(PuppetScene, TurnsBetweenSamplesWithoutShrinking) {
    const OneAgent agent({0, 1},
                         [](double t) { return PuppetPose{{}, 0, {{{}, Quatf::about({0, 0, 1}, t * pi / 2)}}}; });
    EXPECT_LT(length(agent.scene->mesh(1, 1 / 3.0).positions[1] - Vec3f(std::sqrt(0.75F), 0.5F, 0)), 1e-5);
}

TEST(PuppetScene, DoesNotRewindThroughALoop) {
    const OneAgent agent({0.5, 0.9, 1.1}, [](double t) { return PuppetPose{{}, std::fmod(t, 1), {Rigidf{}}}; });
    const auto lift = [&](double time) { return agent.scene->mesh(2, time).positions[0].y; };
    EXPECT_NEAR(lift(0.6), 0.6, 1e-5);
    EXPECT_NEAR(lift(0.98), 0.9, 1e-5);
    EXPECT_NEAR(lift(1.02), 0.1, 1e-5);
}

TEST(PuppetScene, PosesEachSampleOnceForAllMeshes) {
    const OneAgent agent({0, 1, 2, 3, 4, 5}, falling);
    for (const double time : agent.scene->all_sample_times()) {
        for (const ObjectId id : {1, 2}) EXPECT_EQ(agent.scene->mesh(id, time).positions.size(), 3);
    }
    EXPECT_EQ(agent.poses->reads, 6 + 1);
}

TEST(PuppetScene, OneSampleIsStill) {
    const OneAgent agent({1}, falling);
    EXPECT_TRUE(agent.scene->all_sample_times().empty());
    EXPECT_EQ(agent.scene->mesh(1, 1).velocities[0], Vec3f());
}

}  // namespace
}  // namespace welter
