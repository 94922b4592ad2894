#include "store/selection.h"

#include "fixtures.h"
#include "scene/memory_scene.h"

namespace welter::testing {
namespace {

using Paths = std::vector<std::string>;

/// A take of two agents, a ground that is not exported, and a camera.
class Selecting : public ::testing::Test {
protected:
    Selecting() {
        MemoryScene ground, camera;
        ground.add_mesh(no_object, "rock", {grid(1)});
        camera.add_camera(no_object, "lens", {});
        const TakeInfo info{.frames = {1, 3}};
        TakeWriter writer = s.writer(info);
        add_scene(writer, {"ground", "import", false}, ground);
        NoisyCrowd(2, 1).record(writer);
        writer.set_camera(camera);
        writer.commit();
    }

    /// Of all but transforms.
    Paths paths(const Selection& selection) {
        const ScenePtr scene = selected(Take(s.store), selection, s.warnings);
        Paths result;
        for (ObjectId id = 0; id < ObjectId(scene->objects().size()); ++id) {
            if (scene->objects()[id].kind != ObjectKind::transform) result.push_back(scene->path(id));
        }
        return result;
    }

    ScratchStore s;
};

TEST_F(Selecting, TakesExportedLayersAndTheCameraUnlessToldOtherwise) {
    EXPECT_EQ(paths({}), (Paths{"/camera/lens", "/army/agent_10000/link0", "/army/agent_10001/link0"}));
    EXPECT_EQ(paths({.layers = {"ground"}}), Paths{"/ground/rock"});
    EXPECT_EQ(paths({.objects = {"*_10001"}}), Paths{"/army/agent_10001/link0"});
    EXPECT_EQ(paths({.layers = {"ground"}, .objects = {"rock"}, .keeps_cameras = true}),
              (Paths{"/camera/lens", "/ground/rock"}));
    EXPECT_CONTAINS(input_error_of([&] { paths({.objects = {"agnet_10001"}}); }), "such as \"agent_10001\"");
}

TEST_F(Selecting, EventsOfThePickedAgentsAppearAsPointsAndStay) {
    const Selection selection{.objects = {"*_10001"}, .events = true};
    EXPECT_EQ(paths(selection), (Paths{"/army/agent_10001/link0", "/events/army"}));
    const ScenePtr scene = selected(Take(s.store), selection, s.warnings);
    const auto cloud = ObjectId(scene->objects().size() - 1);
    EXPECT_TRUE(scene->points(cloud, 2 / 24.0).positions.empty());
    const Points points = scene->points(cloud, 3 / 24.0);
    EXPECT_EQ(points.positions, (Array<Vec3f>{Vec3f{10003, 1, 0}}));
    EXPECT_EQ(find_attribute(points.attributes, "element")->text(0), "agent_10001");
    EXPECT_EQ(find_attribute(points.attributes, "frame")->number(0), 3);
    EXPECT_EQ(find_attribute(points.attributes, "strength")->number(0), 2.5);
    EXPECT_EQ(find_attribute(scene->points(cloud, 15 / 24.0).attributes, "age")->number(0), 0.5);
}

}  // namespace
}  // namespace welter::testing
