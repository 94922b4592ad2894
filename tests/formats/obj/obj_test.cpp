#include "../sample_scenes.h"
#include "core/files.h"

namespace welter::testing {
namespace {

using Indices = Array<std::int32_t>;
const std::string square = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\n";

class Obj : public ::testing::Test {
protected:
    ScenePtr read(const std::string& text) { return read_scene(folder.write("ground.obj", text), {}, log); }
    std::string error_of(const std::string& text) { return load_error(folder.write("ground.obj", text)); }

    ScratchFolder folder;
    WarningLog log;
};

TEST_F(Obj, ReadsPolygonsWithUvsNormalsColoursAndMaterials) {
    const ScenePtr scene = read(
        "mtllib a.mtl\nv 0 0 0 1 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nvt 0.25 0.5\nvt 1\nvn 0 1 0\n"
        "usemtl old rock\nf 1/1/1 2/2/1 \\\n 3/1/1 4/2/1\nusemtl moss\nf -1//1 -2//-1 -4//1 # last\n");
    EXPECT_EQ(scene->path(0), "/ground");
    const Mesh mesh = scene->mesh(0, 0);
    EXPECT_EQ(mesh.face_sizes, (Indices{4, 3}));
    EXPECT_EQ(mesh.corners, (Indices{0, 1, 2, 3, 3, 2, 0}));
    EXPECT_EQ(mesh.face_sets, (std::vector<FaceSet>{{"moss", {1}}, {"old rock", {0}}}));
    EXPECT_EQ(find_attribute(mesh.attributes, "uv")->number(2, 1), 0.5);
    EXPECT_EQ(find_attribute(mesh.attributes, "uv")->number(6, 0), 0);
    EXPECT_EQ(find_attribute(mesh.attributes, "N")->number(6, 1), 1);
    EXPECT_EQ(find_attribute(mesh.attributes, "Cd")->number(0, 1), 0);
    EXPECT_EQ(find_attribute(mesh.attributes, "Cd")->number(3, 1), 1);
    EXPECT_EQ(log.text, "");
}

TEST_F(Obj, FarGeometryKeepsItsDigitsThroughReadingAndWriting) {
    const ScenePtr scene = read("v 10000.00012 0.5 -20000\nv 10000 0 -19999\nv 10001 0 -20000\nf 1 2 3\n");
    EXPECT_EQ(scene->path(1), "/ground/ground");
    save(*scene, folder.path() / "again.obj");
    const ScenePtr again = load(folder.path() / "again.obj", {.unit = 2, .up = UpAxis::z});
    const Vec3d point = again->world(1, 0) * Vec3d(again->mesh(1, 0).positions[0]);
    EXPECT_LT(length(point - Vec3d(20000.00024, -40000, -1)), 4e-6);
    EXPECT_EQ(read("v 0 0 0\nv 0 0 9000\nv 9000 0 0\nf 1 2 3\n")->objects().size(), 1U);
}

TEST_F(Obj, GroupsAreMeshesUnlessThereAreObjects) {
    const ScenePtr groups = read("g default\n" + square + "g a\nf 1 2 3\ng b\nf 4 1 3\ng a\nf 3 2 1\n");
    ASSERT_EQ(groups->objects().size(), 2U);
    EXPECT_EQ(groups->mesh(object_at(*groups, "/a"), 0).face_sizes.size(), 2U);
    EXPECT_EQ(groups->mesh(1, 0).corners, (Indices{2, 0, 1}));
    EXPECT_EQ(groups->mesh(1, 0).positions[2], Vec3f(1, 0, 0));
    const ScenePtr object = read("o rock#2\n" + square + "g a\nf 1 2 3\ng b\nf 4 1 3\n");
    EXPECT_EQ(object->mesh(object_at(*object, "/rock#2"), 0).face_sets.size(), 2U);
}

TEST_F(Obj, VerticesAloneArePoints) {
    EXPECT_EQ(read(square)->points(0, 0).positions.size(), 4U);
    EXPECT_CONTAINS(log.text, "has no faces, and is read as points");
}

TEST_F(Obj, PolylinesAreCurvesUnlessTheyAreEdgesOfAMesh) {
    const ScenePtr scene = read(square + "o path\nl 1 2 3\nl 4/1 -4/2\no floor\nf 1 2 3\nl 3 4\n");
    const Curves path = scene->curves(object_at(*scene, "/path"), 0);
    EXPECT_EQ(path.counts, (Indices{3, 2}));
    EXPECT_EQ(scene->objects().size(), 2U);
    EXPECT_CONTAINS(log.text, "ground.obj:10: the loose edges of a mesh are skipped");
    save(*scene, folder.path() / "out.obj");
    EXPECT_TRUE(load(folder.path() / "out.obj")->curves(1, 0) == path);
    EXPECT_CONTAINS(error_of(square + "l 1\n"), ":5: a polyline has 1 points");
}

TEST_F(Obj, ReadsTextAsPeopleSaveIt) {
    const Mesh mesh = read(
                          "\xEF\xBB\xBFMy ground\r\n\r\n  V\t0,5 +0 0\r\nv\xC2\xA0"
                          "0 0 1E0\r\nv 1 0 1\r\nF 1 2 3")
                          ->mesh(0, 0);
    EXPECT_EQ(mesh.positions, (Array<Vec3f>{{0.5, 0, 0}, {0, 0, 1}, {1, 0, 1}}));
    EXPECT_EQ(mesh.corners, (Indices{0, 1, 2}));
    EXPECT_CONTAINS(log.text, "ground.obj:1: \"my\" is no statement");
}

TEST_F(Obj, FaultsAreLocated) {
    EXPECT_CONTAINS(error_of(square + "v 1 nan 0\n"), "ground.obj:5: \"nan\" is not a finite number; ");
    EXPECT_CONTAINS(error_of("v 1e39 0 0\n"), ":1: \"1e39\" is not a finite number");
    EXPECT_CONTAINS(error_of("v 1.#QNAN 0 0\n"), ":1: ");
    EXPECT_CONTAINS(error_of("v 0 0 1.#QNAN\n"), ":1: \"1.#QNAN\" is not a finite number");
    EXPECT_CONTAINS(error_of("v 1 \\\n 2 3\nv 1 2\n"), ":3: the line has 2 of its 3 numbers");
    EXPECT_CONTAINS(error_of(square + "f 1 2 9\nf 1 2 3\n"), ":5: a face uses vertex 9, and the file has 4");
    EXPECT_CONTAINS(error_of(square + "f 0 1 2\n"), ":5: \"0\" is not the number of a vertex");
    EXPECT_CONTAINS(error_of(square + "f -5 1 2\n"), ":5: \"-5\"");
    EXPECT_CONTAINS(error_of(square + "f 1/1 2/1 3/1\n"), "texture coordinate 1, and the file has 0");
    EXPECT_CONTAINS(error_of(""), "is empty");
    EXPECT_CONTAINS(error_of("# nothing\n"), "has no geometry");
    EXPECT_CONTAINS(error_of("<html>\n"), "has no geometry");
}

TEST_F(Obj, ACutInMidLineIsRefused) {
    const std::string whole = square + "v 2 0 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\nf 4/1 3/1 5/1\n";
    for (std::size_t size = 1; size + 1 < whole.size(); ++size) {
        if (whole[size - 1] != '\n') {
            EXPECT_CONTAINS(error_of(whole.substr(0, size)), "cut short") << size;
        }
    }
}

TEST_F(Obj, WritesWorldSpaceAndKeepsMirroredFacesOutward) {
    MemoryScene scene;
    Mesh mesh = tile(1);
    mesh.attributes = {{"uv", Scope::corner, Meaning::uv, 2, Array<float>{0, 0, 1, 0.5}, {1, 0, 0, 0, 0, 0, 0}}};
    mesh.face_sets = {{"moss", {1}}};
    scene.add_mesh(no_object, "plain", {mesh});
    scene.add_mesh(scene.add_transform(no_object, "t", {{Mat3d::diagonal({-1, 1, 1}), {0, 5, 0}}}), "m", {mesh});
    save(scene, folder.path() / "out.OBJ");
    const ScenePtr back = load(folder.path() / "out.OBJ");
    EXPECT_EQ(back->mesh(0, 0).corners, mesh.corners);
    const Mesh mirrored = back->mesh(object_at(*back, "/t_m"), 0);
    EXPECT_EQ(mirrored.positions[4], Vec3f(-2, 6, 0));
    EXPECT_EQ(mirrored.corners, (Indices{3, 2, 1, 0, 4, 2, 3}));
    EXPECT_EQ(find_attribute(mirrored.attributes, "uv")->number(3, 1), 0.5);
    EXPECT_EQ(mirrored.face_sets.back(), mesh.face_sets[0]);
}

TEST_F(Obj, RealFilesHaveAllTheirFaces) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const auto& entry : std::filesystem::directory_iterator(sample_data() / "meshes")) {
        if (entry.path().extension() != ".obj") continue;
        const std::string text = read_text(entry.path());
        std::size_t lines = 0, faces = 0;
        for (std::size_t at = 0; (at = text.find("\nf ", at + 1)) != std::string::npos;) ++lines;
        const ScenePtr scene = read_scene(entry.path(), {}, log);
        for (ObjectId id = 0; id < ObjectId(scene->objects().size()); ++id)
            faces += scene->mesh(id, 0).face_sizes.size();
        EXPECT_EQ(faces, lines) << entry.path();
    }
    EXPECT_EQ(log.text, "");
}

}  // namespace
}  // namespace welter::testing
