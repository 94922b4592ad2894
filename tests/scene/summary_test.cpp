#include "scene/summary.h"

#include <gtest/gtest.h>

#include "scene/memory_scene.h"

namespace welter {
namespace {

TEST(Summary, CountsInTheWorldAndLooksPastAnEmptyOpening) {
    const Mesh quad{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
                    .face_sizes = {4},
                    .corners = {0, 1, 2, 3},
                    .face_sets = {{"rock", {0}}}};
    MemoryScene scene;
    const ObjectId top = scene.add_transform(no_object, "top", {Affine::translation({10, 0, 0})});
    scene.add_mesh(top, "late", {Mesh{}, quad}, {1, 2});
    scene.add_points(no_object, "dust", {{.positions = {Vec3f{0, -1, 0}}}});
    Reporter quiet;
    const SceneSummary summary = summarize(scene, quiet);
    EXPECT_EQ(summary.times, (std::vector{1.0, 2.0}));
    EXPECT_EQ(summary.points, 5);
    EXPECT_EQ(summary.faces, 1);
    EXPECT_EQ(summary.triangles, 2);
    EXPECT_EQ(summary.bounds, (Boundsd{{0, -1, 0}, {11, 1, 0}}));
    EXPECT_EQ(summary.objects[1].path, "/top/late");
    EXPECT_EQ(summary.objects[1].face_sets, std::vector<std::string>{"rock"});
}

TEST(Summary, KnowsTheUsualRates) {
    EXPECT_EQ(likely_rate({{1.0, 1.04, 1.08}}).fps(), 25);
    EXPECT_EQ(likely_rate({{0.0, 1001 / 30000.0}}), (FrameRate{30000, 1001}));
    EXPECT_EQ(likely_rate({{0.0, 0.04, 0.05}}).fps(), 24);
    EXPECT_EQ(likely_rate({}).fps(), 24);
}

}  // namespace
}  // namespace welter
