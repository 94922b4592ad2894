#include "shot/run.h"

#include "project.h"
#include "scene/views.h"
#include "store/take.h"

namespace welter::testing {
namespace {

class Runs : public Project {
protected:
    Take run(const std::string& text, const ShotOverrides& overrides = {}) {
        result = run_shot(shot(text, overrides), {.comment = "a note"}, *this);
        return Take(Store(folder.path() / "shot.toml"), result.take);
    }

    /// The middle of an agent of a layer at a frame.
    static Vec3d middle(const Take& take, const std::string& layer, double frame, const std::string& agent = "a") {
        const ScenePtr scene = picked(take.scene(take.find_layer(layer)), {"/" + agent});
        const ObjectId id = objects_of_kind(*scene, ObjectKind::mesh).at(0);
        return transformed(scene->world(id, frame / 24), bounds_of(scene->mesh(id, frame / 24).positions)).center();
    }

    static double fallen(double frames) { return 9.81 / 2 * squared(frames / 24); }

    const std::string drop = R"([shot]
frames = [10, 40]
[layers.ground]
kind = "import"
plane = 0
export = false
[layers.props]
kind = "crowd"
colliders = ["ground"]
agents.a = { asset = "crate.toml", position = [0, 2, 0], attributes.costume = 2 }
)";
    const std::string march = R"(
[layers.army]
kind = "crowd"
colliders = ["ground"]
agents.a = { asset = "walker.toml", clip = "walk", position = [5, 0, 0] }
)";
    RunResult result;
};

TEST_F(Runs, RecordNumberedTakes) {
    const Take take = run(drop);
    EXPECT_EQ(result.take, 1);
    EXPECT_EQ(result.layers.at(1).agents, 1);
    EXPECT_EQ(take.info().comment, "a note");
    EXPECT_EQ(take.info().shot_text, drop);
    EXPECT_FALSE(take.layers()[0].exported);
    EXPECT_NEAR(middle(take, "props", 10).y, 2, 1e-4);
    EXPECT_NEAR(middle(take, "props", 16).y, 2 - fallen(6), 2e-3);
    EXPECT_NEAR(middle(take, "props", 40).y, 0.5, 0.01);
    EXPECT_EQ(take.scene(1)->attributes(0).at(0).name, "costume");
    EXPECT_EQ(run(drop).number(), 2);
}

TEST_F(Runs, PrerollAndSamplesShiftWhatIsRecorded) {
    const Take take = run(drop, {.set = {"shot.frames=[10, 12]", "shot.preroll=4", "shot.samples=[-0.25, 0, 0.5]"}});
    EXPECT_EQ(take.crowd(1)->times.size(), 9);
    for (const double frame : {9.75, 10.0, 11.5, 12.5}) {
        EXPECT_NEAR(middle(take, "props", frame).y, 2 - fallen(frame - 6), 3e-3) << frame;
    }
}

TEST_F(Runs, SomeFramesAreThoseOfTheWholeShot) {
    const Take whole = run(drop), part = run(drop, {.frames = FrameRange{15, 18}});
    EXPECT_EQ(part.crowd(1)->times.size(), 4);
    EXPECT_CLOSE(middle(part, "props", 17), middle(whole, "props", 17), 1e-6);
}

TEST_F(Runs, ALayerHasItsOwnFramesAndGravity) {
    const Take take = run(drop + "frames = [20, 26]\ngravity = [0, 0, -9.81]");
    EXPECT_EQ(result.layers[1].frames, (FrameRange{20, 26}));
    EXPECT_CLOSE(middle(take, "props", 15), Vec3d(0, 2, 0), 1e-4);
    EXPECT_CLOSE(middle(take, "props", 40), Vec3d(0, 2, -fallen(6)), 2e-3);
}

TEST_F(Runs, ACrowdCarriesALaterOne) {
    const Take take = run(drop + R"([layers.above]
kind = "crowd"
colliders = ["props/a/box"]
agents.a = { asset = "crate.toml", position = [0, 3, 0], scale = 0.5 }
)");
    EXPECT_NEAR(middle(take, "above", 40).y, 1.25, 0.02);
}

TEST_F(Runs, ARegionRidesAnAgentOfAnotherLayer) {
    // The sphere starts 1 m over the walker's head and falls with the crate.
    const Take take = run(drop + march + "simulate = { sphere = [5, 2.4, 0], radius = 0.5, attach = 'props/a/box' }");
    EXPECT_EQ(result.layers[2].triggers, 1);
    EXPECT_NEAR(take.events(2).at(0).time * 24, 21, 2);
}

TEST_F(Runs, RegionsAreMeshesOrRideImportedObjects) {
    folder.write("gate.obj", "v 0 -5 0\nv 20 -5 0\nv 0 15 0\nv 0 -5 20\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    const auto trigger_frame = [&](const std::string& more) {
        return run(drop + march + more).events(2).at(0).time * 24;
    };
    // The walker covers 0.9 m a second, with a shin some way ahead.
    EXPECT_NEAR(trigger_frame("simulate.mesh = { file = 'gate.obj', position = [0, 0, 0.9] }"), 30, 5);
    const std::string copy = "\n[layers.copy]\nkind = 'import'\nfile = 'props'";
    const Take take = run(drop + march + "simulate = { box = [[4, -1, 0.9], [6, 2, 5]], attach = 'copy/a' }" + copy);
    EXPECT_NEAR(take.events(take.find_layer("army")).at(0).time * 24, 30, 5);
    EXPECT_CLOSE(middle(take, "copy", 16), middle(take, "props", 16), 1e-5);
}

TEST_F(Runs, KeepWhatWasFinishedWhenASolverFails) {
    struct Failing : Layer {
        [[nodiscard]] ScenePtr outline() const override { return nullptr; }
        void follow(const std::string& /*part*/, const Value& /*where*/) override {}
        [[nodiscard]] LayerResult plan() const override { return {}; }
        [[nodiscard]] LayerOutput run(LayerRun& run, LayerResult& /*result*/) const override {
            run.keep_unfinished = true;
            throw std::runtime_error("not finite");
        }
    };
    Shot failing = shot(drop);
    failing.layers.push_back(std::make_shared<Failing>());
    EXPECT_THROW(run_shot(failing, {}, *this), std::runtime_error);
    EXPECT_CONTAINS(warnings, "kept as take 1, marked incomplete");
    const Take take{Store(failing.file)};
    EXPECT_FALSE(take.info().complete);
    EXPECT_EQ(take.layers().size(), 2);
}

TEST_F(Runs, ThatAreDryLeaveNoFile) {
    EXPECT_EQ(run_shot(shot(drop), {.dry_run = true}, *this).layers.at(1).bodies, 1);
    EXPECT_FALSE(std::filesystem::exists(folder.path() / ".welter"));
}

}  // namespace
}  // namespace welter::testing
