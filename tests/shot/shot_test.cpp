#include "project.h"

namespace welter::testing {
namespace {

class Shots : public Project {
protected:
    Shots() {
        folder.write("rocks.obj",
                     "o rock_a\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\no tree\nv 5 0 0\nv 5 0 1\nv 6 0 0\nf 4 5 6\n");
        for (int frame = 1; frame <= 5; ++frame) {
            folder.write(fmt::format("lift.{:04}.obj", frame),
                         fmt::format("v 0 {0} 0\nv 0 {0} 1\nv 1 {0} 0\nf 1 2 3\n", frame));
        }
    }

    /// The bounds at a frame of an import layer with these keys, in a shot of frames 1 to 5.
    Boundsd imported(const std::string& keys, double frame = 1) {
        const ScenePtr scene =
            shot("shot.frames = [1, 5]\n[layers.a]\nkind = 'import'\n" + keys).layers.back()->outline();
        Boundsd bounds;
        for (const ObjectId id : objects_of_kind(*scene, ObjectKind::mesh)) {
            bounds.add(transformed(scene->world(id, frame / 24), bounds_of(scene->mesh(id, frame / 24).positions)));
        }
        return bounds;
    }

    static std::string order_of(const Shot& shot) {
        std::string names;
        for (const auto& layer : shot.layers) names += layer->info.name + " ";
        return names;
    }

    const std::string three_layers = R"([layers.late]
kind = "crowd"
colliders = ["early", "ground"]
agents.a.asset = "crate.toml"
[layers.early]
kind = "crowd"
colliders = "ground"
agents.a.asset = "crate.toml"
[layers.ground]
kind = "import"
plane = 0
)";
};

TEST_F(Shots, ReadTheirSettingsUnderOverrides) {
    const std::string text =
        three_layers + "[shot]\nframes = [10, 20]\nfps = '30000/1001'\npreroll = 3\nsamples = [0.25, -0.25, 0]\n";
    const ShotSettings settings =
        shot(text, {.set = {"shot.gravity=[0, -1, 0]"}, .frames = FrameRange{15, 30}}).settings;
    EXPECT_EQ(settings.frames, (FrameRange{15, 30}));
    EXPECT_EQ(settings.start_frame, 10);
    EXPECT_EQ(settings.rate, (FrameRate{30000, 1001}));
    EXPECT_EQ(settings.preroll, 3);
    EXPECT_EQ(settings.samples, (std::vector{-0.25, 0.0, 0.25}));
    EXPECT_EQ(settings.gravity, Vec3d(0, -1, 0));
    EXPECT_CONTAINS(shot_error(text, {.set = {"shot.fsp=30"}}), "--set shot.fsp=30: unknown key 'fsp'");
}

TEST_F(Shots, OverridesMayLeaveOutTheirSection) {
    const Shot changed = shot(three_layers, {.set = {"fps=30", "late.export=false"}});
    EXPECT_EQ(changed.settings.rate.fps(), 30);
    EXPECT_FALSE(changed.layers.back()->info.exported);
    EXPECT_CONTAINS(shot_error(three_layers, {.set = {"substeps=3"}}), "begin with shot. or layers.");
}

TEST_F(Shots, AcceptKeysThatAskForNothing) {
    EXPECT_EQ(shot_error(three_layers, {.set = {"late.seed=7", "late.forces=[]", "late.lock=[]"}}), "no error");
}

TEST_F(Shots, AnImportsFileMayBeASourcesTable) {
    folder.write("g.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    const std::string text = "[layers.g]\nkind = 'import'\nfile = { file = 'g.obj', position = [0, 5, 0] }\n";
    const ScenePtr scene = shot(text + "scale = 2").layers[0]->outline();
    EXPECT_EQ(scene->world(1, 0) * Vec3d(1, 0, 0), Vec3d(2, 5, 0));
    EXPECT_CONTAINS(shot_error(text + "position = [1, 0, 0]"), "shot.toml:4: position is given both");
}

TEST_F(Shots, RunLayersAfterThoseTheyName) {
    EXPECT_EQ(order_of(shot(three_layers)), "ground early late ");
    EXPECT_EQ(order_of(shot(three_layers, {.layers = {"early"}})), "ground early ");
    EXPECT_CONTAINS(shot_error(three_layers, {.layers = {"eraly"}}), "--layer: there is no layer 'eraly'");
    EXPECT_CONTAINS(shot_error(three_layers, {.set = {"layers.early.colliders=late"}}),
                    "cycle: late -> early -> late;");
    EXPECT_CONTAINS(shot_error(three_layers, {.set = {"early.colliders=early"}}), "a layer cannot use itself");
    EXPECT_CONTAINS(shot_error(three_layers, {.set = {"layers.early.colliders=gruond"}}), "did you mean 'ground'?");
    EXPECT_CONTAINS(shot_error(three_layers, {.set = {"layers.late.colliders=early/z*"}}), "no object fits 'z*'");
}

TEST_F(Shots, SourcesPickAndPlace) {
    EXPECT_EQ(imported("file = 'rocks.obj'\nobjects = ['rock_*']").high, Vec3d(1, 0, 1));
    EXPECT_CLOSE(imported("file = 'rocks.obj'\nunit = 'cm'\nup = 'z'").high, Vec3d(0.06, 0.01, 0), 1e-7);
    EXPECT_CLOSE(imported("file = 'rocks.obj'\nscale = 2\nrotation = [0, 90, 0]\nposition = [0, 3, 0]").low,
                 Vec3d(0, 3, -12), 1e-6);
    EXPECT_EQ(imported("file = 'b/tree'\n[layers.b]\nkind = 'import'\nfile = 'rocks.obj'").low, Vec3d(5, 0, 0));
    const std::string error = input_error_of([&] { imported("file = 'rocks.obj'\nobjects = 'bush*'"); });
    EXPECT_CONTAINS(error, "shot.toml:5: no object fits 'bush*'");
    EXPECT_CONTAINS(error, "tree");
}

TEST_F(Shots, SourcesAreTimedAndWarnWhereTheyHold) {
    EXPECT_NEAR(imported("file = 'lift.####.obj'", 3).low.y, 3, 1e-6);
    EXPECT_NEAR(imported("file = 'lift.$F4.obj'\nspeed = 0.5", 5).low.y, 3, 1e-6);
    EXPECT_NEAR(imported("file = 'lift.%04d.obj'\nstart = -2\nloop = true", 4).low.y, 3, 1e-6);
    EXPECT_EQ(warnings, "");
    EXPECT_NEAR(imported("file = 'lift.####.obj'\nstart = 3", 2).low.y, 1, 1e-6);
    EXPECT_CONTAINS(warnings, "shot.toml:4: lift.####.obj covers frames 3 to 7 of the 1 to 5 needed");
}

TEST_F(Shots, DamageInALateSampleShowsWhileReading) {
    folder.write("lift.0004.obj", "v 0 nan 0\nv 0 4 1\nv 1 4 0\nf 1 2 3\n");
    const std::string error = input_error_of([&] { imported("file = 'lift.####.obj'"); });
    EXPECT_CONTAINS(error, "shot.toml:4: ");
    EXPECT_CONTAINS(error, "lift.0004.obj:1");
    EXPECT_CONTAINS(input_error_of([&] { imported("file = 'gone.abc'"); }), "gone.abc: there is no such file");
}

TEST_F(Shots, APlaneLiesUnderItsAgents) {
    const Shot far = shot(
        three_layers, {.set = {"layers.ground.plane=2", "layers.early.position=[10000, 3, 0]"}, .layers = {"early"}});
    EXPECT_EQ(far.layers[0]->surface.floor, 2);
    EXPECT_EQ(far.layers[0]->outline()->world(1, 0).position, Vec3d(10000, 2, 0));
    EXPECT_FALSE(shot(three_layers, {.set = {"layers.ground.rotation=[0, 0, 30]"}}).layers[0]->surface.floor);
}

TEST_F(Shots, ACameraLooksAtItsTarget) {
    const ScenePtr camera =
        shot(three_layers + "[shot]\ncamera = { position = [4, 1, 0], look_at = [0, 1, 0], focal_length = 50 }").camera;
    const ObjectId id = objects_of_kind(*camera, ObjectKind::camera).at(0);
    EXPECT_CLOSE(camera->world(id, 0) * Vec3d(0, 1, -4), Vec3d(0, 2, 0), 1e-12);
    EXPECT_EQ(camera->camera(id, 0).focal_length, 50);
    EXPECT_CONTAINS(shot_error(three_layers + "[shot]\ncamera = 'rocks.obj'"), "shot.toml:13: camera is \"rocks.obj\"");
}

TEST_F(Shots, CutAnywhereAreReadOrRefusedWithAPlace) {
    for (std::size_t size = 0; size < three_layers.size(); ++size) {
        const std::string error = shot_error(three_layers.substr(0, size));
        EXPECT_TRUE(error == "no error" || error.starts_with((folder.path() / "shot.toml").string())) << error;
    }
}

}  // namespace
}  // namespace welter::testing
