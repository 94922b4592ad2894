#include "scene/views.h"

#include "scene/memory_scene.h"
#include "support/files.h"

namespace welter::testing {
namespace {

using Paths = std::vector<std::string>;

class SceneWithEvents : public MemoryScene {
public:
    [[nodiscard]] std::vector<Event> events() const override {
        return {{1.5, "trigger", "rider", "impact", {1, 0, 0}}};
    }
};

/// "/army/rider/body" rises from 0 to 4 m between 1 s and 2 s, while its rider goes 8 m along X.
ScenePtr army() {
    auto scene = std::make_shared<SceneWithEvents>();
    const auto dot = [](float height) { return Mesh{.positions = {{0, height, 0}}, .velocities = {{0, 4, 0}}}; };
    const ObjectId top = scene->add_transform(no_object, "army");
    const ObjectId rider = scene->add_transform(top, "rider", {{}, Affine::translation({8, 0, 0})}, {1, 2});
    scene->add_mesh(rider, "body", {dot(0), dot(2), dot(4)}, {1, 1.5, 2});
    scene->add_camera(scene->add_mesh(no_object, "ground", {dot(0)}), "eye", {});
    return scene;
}

Paths paths_of(const ScenePtr& scene) {
    Paths paths(scene->objects().size());
    for (std::size_t id = 0; id < paths.size(); ++id) paths[id] = scene->path(ObjectId(id));
    return paths;
}

Vec3d point_of(const ScenePtr& scene, ObjectId id, double time) {
    return scene->world(id, time) * Vec3d(scene->mesh(id, time).positions[0]);
}

TEST(Scene, KnowsWhatMovesAndWhen) {
    const ScenePtr scene = army();
    EXPECT_EQ(point_of(scene, 2, 1.25), Vec3d(2, 1, 0));
    EXPECT_TRUE(scene->moves(2));
    EXPECT_FALSE(scene->moves(4));
    EXPECT_EQ(scene->all_sample_times(), (std::vector<double>{1, 1.5, 2}));
    EXPECT_EQ(scene->world_sample_times(1), (std::vector<double>{1, 2}));
}

TEST(Scene, SiblingsGetDifferentLegalNames) {
    SiblingNames names;
    const Paths claimed{names.claim(0, "a/b"), names.claim(0, "a_b"), names.claim(0, "a_b"), names.claim(1, "a_b"),
                        names.claim(1, "")};
    EXPECT_EQ(claimed, (Paths{"a_b", "a_b_2", "a_b_3", "a_b", "object"}));
}

TEST(Views, ThatChangeNothingAreTheirSource) {
    const ScenePtr scene = army();
    for (const ScenePtr& view : {picked(scene, {"*"}), placed(scene, {}), rescaled(scene, 1), retimed(scene, {3, 3})}) {
        EXPECT_EQ(view, scene);
    }
}

TEST(Views, PickByNameOrPathWithSubtreeAndAncestors) {
    for (const char* glob : {"rid*", "army/rider", "/army/rider/", "*/body"}) {
        const ScenePtr view = picked(army(), {glob});
        EXPECT_EQ(paths_of(view), (Paths{"/army", "/army/rider", "/army/rider/body"})) << glob;
        EXPECT_EQ(view->events().size(), 1U);
    }
    EXPECT_TRUE(picked(army(), {"/rider"})->objects().empty());
}

TEST(Views, AShapeAboveAPickedObjectBecomesATransform) {
    const ScenePtr view = picked(army(), {"eye"});
    EXPECT_EQ(paths_of(view), (Paths{"/ground", "/ground/eye"}));
    EXPECT_EQ(view->objects()[0].kind, ObjectKind::transform);
    EXPECT_TRUE(view->mesh(0, 0).positions.empty());
    EXPECT_TRUE(view->events().empty());
}

TEST(Views, PlacingAddsALevelOnlyAboveBareShapes) {
    const ScenePtr view = placed(army(), Affine::translation({0, 0, 1}) * Affine::scaling(2));
    EXPECT_EQ(paths_of(view),
              (Paths{"/army", "/army/rider", "/army/rider/body", "/ground", "/ground/ground", "/ground/ground/eye"}));
    EXPECT_EQ(point_of(view, 2, 2), Vec3d(16, 8, 1));
    EXPECT_EQ(point_of(view, 4, 2), Vec3d(0, 0, 1));
    EXPECT_EQ(view->events()[0].position, Vec3d(2, 0, 1));
}

TEST(Views, RescalingLeavesNoScaleInTransforms) {
    const ScenePtr view = rescaled(army(), 100);
    EXPECT_EQ(point_of(view, 2, 2), Vec3d(800, 400, 0));
    EXPECT_EQ(view->world(2, 2).linear, Mat3d{});
    EXPECT_EQ(view->mesh(2, 2).velocities[0].y, 400);
    EXPECT_EQ(view->camera(4, 0).near_clip, 10);
}

TEST(Views, RetimingMovesSamplesVelocitiesAndEvents) {
    const ScenePtr view = retimed(army(), {.source_start = 1, .shot_start = 10, .speed = 2});
    EXPECT_EQ(view->sample_times(2), (Array<double>{10, 10.25, 10.5}));
    EXPECT_EQ(view->sample_times(1), (Array<double>{10, 10.5}));
    EXPECT_TRUE(view->sample_times(3).empty());
    EXPECT_EQ(point_of(view, 2, 10.125), Vec3d(2, 1, 0));
    EXPECT_EQ(view->mesh(2, 10).velocities[0].y, 8);
    EXPECT_EQ(view->events()[0].time, 10.25);
}

TEST(Views, ALoopRunsWholeCyclesAndThenHolds) {
    const ScenePtr view = retimed(army(), {.source_start = 1, .loop = true, .loop_until = 2.2});
    EXPECT_EQ(view->sample_times(2), (Array<double>{0, 0.5, 1, 1.5, 2, 2.5, 3}));
    EXPECT_EQ(point_of(view, 2, -5), Vec3d(0, 0, 0));
    EXPECT_EQ(point_of(view, 2, 2.25), Vec3d(2, 1, 0));
    EXPECT_EQ(point_of(view, 2, 50), Vec3d(8, 4, 0));
    EXPECT_EQ(view->events().back().time, 2.5);
    EXPECT_CONTAINS(input_error_of([] { std::ignore = retimed(army(), {.loop = true, .loop_until = 1e9}); }),
                    "a loop of 1 s");
}

TEST(Views, GroupingPutsEachSceneUnderItsName) {
    const ScenePtr view =
        grouped({{"a", picked(army(), {"eye"})}, {"none", std::make_shared<MemoryScene>()}, {"a", army()}});
    EXPECT_EQ(view->path(3), "/none");
    EXPECT_EQ(view->path(7), "/a_2/army/rider/body");
    EXPECT_EQ(point_of(view, 7, 2), Vec3d(8, 4, 0));
    EXPECT_EQ(view->events().size(), 1U);
}

}  // namespace
}  // namespace welter::testing
