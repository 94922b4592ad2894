#include <fmt/format.h>

#include "sample_scenes.h"
#include "support/rarities.h"

namespace welter::testing {
namespace {

std::string triangle_at(double height) { return fmt::format("v 0 {0} 0\nv 0 {0} 1\nv 1 {0} 0\nf -3 -2 -1\n", height); }

class Sequence : public ::testing::Test {
protected:
    void write(int frame, const std::string& text) { folder.write(fmt::format("ground.{:04}.obj", frame), text); }
    void write_rising(std::initializer_list<int> frames) {
        for (const int frame : frames) write(frame, triangle_at(frame));
    }
    ScenePtr read() { return read_scene(pattern, {.rate = {10}}, log); }

    ScratchFolder folder;
    std::filesystem::path pattern = folder.path() / "ground.####.obj";
    WarningLog log;
};

TEST_F(Sequence, NumbersAreFramesInEverySpelling) {
    write_rising({-2, 0, 2});
    for (const char* name : {"ground.####.obj", "ground.$F4.obj", "ground.%04d.obj", "ground.$F.obj"}) {
        pattern.replace_filename(name);
        const ScenePtr scene = read();
        EXPECT_EQ(scene->path(0), "/ground");
        EXPECT_EQ(scene->objects()[0].change, Change::values);
        EXPECT_EQ(scene->sample_times(0), (Array<double>{-0.2, 0, 0.2}));
        EXPECT_FLOAT_EQ(scene->mesh(0, -0.05).positions[0].y, -0.5);
        EXPECT_EQ(scene->mesh(0, 9).positions[0].y, 2);
    }
    EXPECT_EQ(log.text, "");
}

TEST_F(Sequence, CarriesCurvesAndAttributesThatChange) {
    pattern.replace_extension(".abc");
    save(Rarities(), pattern, {.rate = {1}});
    expect_rarities(*load(pattern, {.rate = {1}}));
}

TEST_F(Sequence, EachObjectSaysHowItChanges) {
    write(1, "o still\n" + triangle_at(0) + "o rising\n" + triangle_at(1) + "o breaking\n" + triangle_at(0));
    write(2, "o rising\n" + triangle_at(2) + "o still\n" + triangle_at(0) + "o breaking\n" + triangle_at(0) +
                 triangle_at(1) + "o late\n" + triangle_at(0));
    const ScenePtr scene = read();
    std::vector<Change> changes;
    for (const Object& object : scene->objects()) changes.push_back(object.change);
    EXPECT_EQ(changes, (std::vector{Change::none, Change::values, Change::topology, Change::topology}));
    EXPECT_TRUE(scene->sample_times(0).empty());
    EXPECT_EQ(scene->mesh(1, 0.2).positions[0].y, 2);
    EXPECT_EQ(scene->mesh(2, 0.19).face_sizes.size(), 1U);
    EXPECT_TRUE(scene->mesh(3, 0.1).positions.empty());
}

TEST_F(Sequence, ALoneObjectMayBeNamedAfterItsFrame) {
    for (const int frame : {1, 2}) write(frame, fmt::format("o take_{}\n", frame) + triangle_at(frame));
    EXPECT_EQ(read()->objects().size(), 1U);
    EXPECT_FLOAT_EQ(read()->mesh(0, 0.15).positions[0].y, 1.5);
    EXPECT_EQ(load(pattern, {.up = UpAxis::z})->objects().size(), 2U);
}

TEST_F(Sequence, UnevenKeysAreInterpolatedWithAWarning) {
    write_rising({1, 10, 12, 40});
    EXPECT_FLOAT_EQ(read()->mesh(0, 2.6).positions[0].y, 26);
    EXPECT_CONTAINS(log.text, "unevenly spaced");
}

TEST_F(Sequence, KeysTenFramesApartMaySkipOne) {
    write_rising({1, 11, 21, 41});
    EXPECT_FLOAT_EQ(read()->mesh(0, 3.1).positions[0].y, 31);
    EXPECT_CONTAINS(log.text, "if files are missing, as between 21 and 41");
}

TEST_F(Sequence, FarOutKeepsSlowMotionUnderOneStillTransform) {
    write(0, "# nothing yet\n");
    // These lie either side of where a file alone would change its origin.
    for (const int frame : {1, 2})
        write(frame, fmt::format("o take_{}\n", frame) + triangle_at(10111.9997 + 0.0002 * frame));
    const ScenePtr scene = read();
    ASSERT_EQ(scene->objects().size(), 2U);
    EXPECT_FALSE(scene->moves(1));
    for (const int frame : {1, 2}) {
        const Vec3d point = scene->world(1, 0) * Vec3d(scene->mesh(1, frame / 10.0).positions[0]);
        EXPECT_NEAR(point.y, 10111.9997 + 0.0002 * frame, 1e-5);
    }
}

TEST_F(Sequence, BadMembersAreFoundOnOpening) {
    EXPECT_CONTAINS(load_error(pattern), "there is no such file for any frame");
    write_rising({1, 2, 4, 5});
    EXPECT_CONTAINS(load_error(pattern), "ground.0003.obj: there is no such file");
    EXPECT_CONTAINS(load_error(pattern), "to hold the pose copy ground.0002.obj");
    write(3, "v 0 0 0\nv 0 0");
    EXPECT_CONTAINS(load_error(pattern), "ground.0003.obj:2: ");
    write(3, "v 0 0 0\n");
    EXPECT_CONTAINS(load_error(pattern), "ground.0003.obj: holds another kind of geometry");
    write(3, "");
    EXPECT_CONTAINS(load_error(pattern), "ground.0003.obj: is empty");
    folder.write("ground.3.obj", triangle_at(3));
    EXPECT_CONTAINS(load_error(pattern), "are both frame 3");
}

TEST_F(Sequence, AMemberCutAtTheEndOfALineIsFound) {
    const std::string cut = "v 5 5 5\n" + triangle_at(0), whole = cut + "f 1 2 3\n";
    write(1, whole);
    write(2, cut);
    EXPECT_EQ(read()->objects()[0].change, Change::topology);
    EXPECT_CONTAINS(log.text, "ground.0002.obj: 1 of 4 vertices are in no face");
    write(3, whole);
    EXPECT_CONTAINS(load_error(pattern), "ground.0002.obj: seems cut short");
}

TEST_F(Sequence, IsWrittenAndReadInEitherFormatInAnyOrder) {
    MemoryScene scene;
    scene.add_mesh(no_object, "tile", {tile(0), tile(72)}, {0, 3});
    for (const char* name : {"out.####.obj", "out.####.abc"}) {
        save(scene, folder.path() / name);
        const ScenePtr back = load(folder.path() / name, {.unit = 2});
        for (int i = 0; i < 146; ++i) {
            const int frame = i * 31 % 73;
            EXPECT_FLOAT_EQ(back->mesh(0, frame / 24.0).positions[0].y, float(2 * frame));
        }
    }
}

}  // namespace
}  // namespace welter::testing
