#include "store/garbage.h"
#include "studio.h"

namespace welter::testing {
namespace {

namespace fs = std::filesystem;

class ShotInputs : public Studio {
protected:
    static std::string slab(double y) { return fmt::format("v -9 {0} -9\nv 0 {0} 9\nv 9 {0} -9\nf 1 2 3\n", y); }
    static std::string on(const std::string& source, const std::string& collider = "'ground'") {
        return fmt::format(
            "[shot]\nframes = [1, 30]\n[layers.ground]\nkind = 'import'\n{}\n[layers.army]\nkind = 'crowd'\n"
            "colliders = [{}]\nagents.a = {{ asset = 'crate.toml', position = [0, 2, 0] }}\n",
            source, collider);
    }
    /// Of the crate's underside at the end.
    static double height(const Take& take) {
        const PuppetCrowd crowd = take.crowd(take.find_layer("army")).value();
        const PuppetPose pose = crowd.poses->pose(0, crowd.times.size() - 1);
        return pose.origin.y + pose.joints[0].position.y - 0.5;
    }
};

TEST_F(ShotInputs, AreKnownByContentAndNotByDate) {
    const fs::path file = folder.write("ground.obj", slab(0.25));
    const fs::file_time_type date = fs::last_write_time(file);
    const std::string text = on("file = 'ground.obj'");
    run(text);
    EXPECT_EQ(result.parsed_files, std::vector{file});
    fs::last_write_time(file, date + std::chrono::hours(1));
    checked_run(text);
    EXPECT_TRUE(result.parsed_files.empty() && reuse().is_total && reuse("ground").is_total);
    folder.write("ground.obj", "# exported again\n" + slab(0.25));
    checked_run(text);
    EXPECT_TRUE(result.parsed_files.size() == 1 && reuse().is_total && reuse("ground").is_total);
    folder.write("ground.obj", slab(0.75));
    fs::last_write_time(file, date);
    EXPECT_NEAR(height(checked_run(text)), 0.75, 0.01);
    EXPECT_NEAR(height(checked_run(on("file = 'ground.obj'\nposition = [0, -0.5, 0]"))), 0.25, 0.01);
}

TEST_F(ShotInputs, TakeInEachFileOfASequenceAndRepeatItsWarnings) {
    for (int frame = 1; frame <= 20; ++frame)
        folder.write(fmt::format("g.{}.obj", frame), frame == 2 ? "# nothing\n" : slab(0));
    const std::string text = on("file = 'g.#.obj'");
    run(text);
    const std::string said = std::exchange(warnings, "");
    EXPECT_CONTAINS(said, "g.2.obj: has no geometry");
    EXPECT_CONTAINS(said, "covers frames 1 to 20");
    run(text);
    EXPECT_TRUE(result.parsed_files.empty());
    EXPECT_EQ(warnings, said);
    folder.write("g.21.obj", slab(-0.2));
    EXPECT_NEAR(height(checked_run(text)), -0.2, 0.01);
    EXPECT_EQ(reuse().simulated_frames, (FrameRange{16, 30}));
}

TEST_F(ShotInputs, TakeInTheBufferBesideAGltf) {
    folder.write("g.gltf",
                 R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "the%20data.bin", "byteLength": 36}],
"bufferViews": [{"buffer": 0, "byteLength": 36}], "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]})");
    for (const float y : {0.25F, 0.5F}) {
        const std::array<float, 9> points{-9, y, -9, 0, y, 9, 9, y, -9};
        folder.write("the data.bin", {reinterpret_cast<const char*>(points.data()), sizeof(points)});
        EXPECT_NEAR(height(run(on("file = 'g.gltf'"))), y, 0.01);
    }
}

TEST_F(ShotInputs, GiveALayerOnAnotherClockAllTheirSamples) {
    for (int frame = 1; frame <= 100; ++frame) folder.write(fmt::format("g.{}.obj", frame), slab(-0.01 * frame));
    for (int i = 0; i < 2; ++i)
        EXPECT_NEAR(height(checked_run(on("file = 'g.#.obj'", "{ file = 'ground', speed = 3 }"))), -0.88, 0.02);
}

TEST_F(ShotInputs, CutTheirFacesAlikeWhateverTimesAreKept) {
    // A bent quad that is concave at first.
    for (int frame = 1; frame <= 30; ++frame)
        folder.write(fmt::format("g.{}.obj", frame),
                     fmt::format("v -4 0 -4\nv {0} 1 {1}\nv 4 0 4\nv 4 1 -4\nf 1 2 3 4\n", frame < 10 ? 2 : -4,
                                 frame < 10 ? -2 : 4));
    const std::string text = edited(on("file = 'g.#.obj'"), "[1, 30]", "[12, 30]");
    const Take narrow = run(text);
    EXPECT_TRUE(
        first_differences(narrow, run(text + "[layers.copy]\nkind = 'import'\nfile = 'ground'\nstart = 2")).empty());
    EXPECT_EQ(narrow.scene(0)->objects().back().change, Change::values);
    EXPECT_EQ(narrow.scene(0)->all_sample_times().size(), 19);
}

TEST_F(ShotInputs, ThatChangeDuringARunAreRefused) {
    folder.write("ground.obj", slab(0));
    const Shot read = shot(on("file = 'ground.obj'"));
    folder.write("ground.obj", slab(0.125));
    EXPECT_CONTAINS(input_error_of([&] { run_shot(read, {}, *this); }), "ground.obj: changed while it was in use");
}

TEST_F(ShotInputs, MayBeALayerOfAnotherShotsTake) {
    const fs::path other = folder.write("fx/cliff.toml", "[layers.cliff]\nkind = 'import'\nfile = 'cliff.obj'");
    for (const double y : {0.1, 0.2, 0.3}) {
        folder.write("fx/cliff.obj", slab(y));
        run_shot(read_shot(other, {}, *this), {}, *this);
    }
    fs::remove(folder.path() / "fx/cliff.obj");
    EXPECT_NEAR(height(checked_run(on("file = 'fx/cliff.toml/cliff'"))), 0.3, 0.01);
    keep_take(Store(other), 2, "ok");
    EXPECT_NEAR(height(checked_run(on("plane = -5", "'fx/cliff.toml@ok/cliff/cl*'"))), 0.2, 0.01);
    const std::string text = on("file = 'fx/cliff.toml@1/cliff'");
    EXPECT_NEAR(height(checked_run(text)), 0.1, 0.01);
    EXPECT_EQ(collect_garbage(Store(other), {}, *this).removed_takes, std::vector<int>{});
    run(text);
    EXPECT_TRUE(reuse().is_total && reuse("ground").is_total);

    EXPECT_CONTAINS(shot_error(on("file = 'fx/cliff.toml@9/cliff'")), "there is no take 9");
    EXPECT_CONTAINS(shot_error(on("file = 'fx/cliff.toml@1/rock'")), "has no layer \"rock\"; use one of: cliff");
    EXPECT_CONTAINS(shot_error(on("file = 'fx/cliff.toml@1'")), "as in \"fx/cliff.toml@1/cliff\"");
    EXPECT_CONTAINS(shot_error(on("file = 'fx/clif.toml@1/cliff'")), "there are no takes");
    fs::remove_all(folder.path() / "fx");
    EXPECT_EQ(Take(store()).scene(0)->mesh(0, 0).positions.size(), 3);
}

}  // namespace
}  // namespace welter::testing
