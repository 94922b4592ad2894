#include <fmt/format.h>

#include "formats/formats.h"
#include "scene/solid.h"
#include "support/files.h"

namespace welter::testing {
namespace {

const std::string two_in_medit =
    "MeshVersionFormatted 1\nDimension 3\nVertices\n5\n0 0 0 1\n1.5 0 0 1\n0 1 0 1\n0 0 1 1\n1 1 1 1\nTriangles 1\n1 2 "
    "3 0\n"
    "Tetrahedra\n2\n1 2 3 4 7\n2 3 4 5 7\nEnd\n";

Mesh solid_in(const std::filesystem::path& path, double time = 0) {
    Reporter quiet;
    const ScenePtr scene = read_scene(path, {}, quiet);
    return scene->mesh(ObjectId(scene->objects().size()) - 1, time);
}

template <class... Values>
std::string raw(Values... values) {
    return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

TEST(TetrahedraFiles, give_one_solid_in_every_format_and_spelling) {
    const ScratchFolder folder;
    const Mesh clean = solid_in(folder.write("a.mesh", two_in_medit));
    EXPECT_EQ(clean.face_sizes.size(), 6);
    EXPECT_EQ(clean.tetrahedra, (Array<std::int32_t>{0, 1, 2, 3, 1, 2, 3, 4}));
    EXPECT_EQ(clean.positions[1], Vec3f(1.5, 0, 0));
    folder.write("t.ele", "2 4 0\n0 0 1 2 3\n1 1 2 3 4 # last\n");
    const std::string places = raw(0., 0., 0., 1.5, 0., 0., 0., 1., 0., 0., 0., 1., 1., 1., 1.);
    std::string numbered;
    for (int i = 0; i < 5; ++i) numbered += raw(i + 1) + places.substr(24 * std::size_t(i), 24);
    const std::vector<std::pair<std::string, std::string>> files{
        {"B.MESH",
         "\xEF\xBB\xBFMy rock\r\n\r\nDIMENSION\r\n3\r\nvertices 5\r\n0\t0\t0\r\n1,5 0 0\r\n\r\n0; 1; 0\r\n0, 0, 1\r\n1 "
         "1 1\r\nTETRAHEDRA 2\r\n1 2 3 4\r\n2 3 5 4"},
        {"t.node", "A title\n5 3 0 1\n0 0 0 0 1\n1 1.5 0 0 1\n\n2 0 1 0 1\n3 0 0 1 1\n4 1 1 1 1\n"},
        {"old.msh",
         "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n10 0 0 0\n20 1.5 0 0\n30 0 1 0\n40 0 0 1\n50 1 1 "
         "1\n$EndNodes\n"
         "$Elements\n3\n1 2 2 0 0 10 20 30\n2 4 2 0 0 10 20 30 40\n3 4 0 20 30 40 50\n$EndElements\n"},
        {"old_binary.msh", "$MeshFormat\n2.2 1 8\n" + raw(1) + "\n$EndMeshFormat\n$Nodes\n5\n" + numbered +
                               "\n$EndNodes\n$Elements\n2\n" + raw(4, 2, 1, 1, 0, 1, 2, 3, 4, 2, 0, 2, 3, 4, 5) +
                               "\n$EndElements\n"},
        {"binary.msh", "$MeshFormat\n4.1 1 8\n" + raw(1) + "\n$EndMeshFormat\n$Nodes\n" +
                           raw(1L, 5L, 1L, 5L, 3, 0, 0, 5L, 1L, 2L, 3L, 4L, 5L) + places + "\n$EndNodes\n$Elements\n" +
                           raw(1L, 2L, 1L, 2L, 3, 0, 4, 2L, 1L, 1L, 2L, 3L, 4L, 2L, 2L, 3L, 4L, 5L) +
                           "\n$EndElements\n"}};
    for (const auto& [name, text] : files) {
        const Mesh mesh = solid_in(folder.write(name, text));
        EXPECT_EQ(mesh.positions, clean.positions) << name;
        EXPECT_EQ(mesh.tetrahedra, clean.tetrahedra) << name;
        // Cut short anywhere, it is refused or gives some of the same solid.
        for (std::size_t size = 0; size < text.size(); ++size)
            input_error_of([&] { EXPECT_LE(solid_in(folder.write(name, text.substr(0, size))).tetrahedra.size(), 8); });
        folder.write(name, text);
    }
    EXPECT_EQ(solid_in(folder.path() / "t.ele").tetrahedra, clean.tetrahedra);
}

TEST(TetrahedraFiles, name_their_faults) {
    const ScratchFolder folder;
    const auto error_with = [&](const std::string& old, const std::string& fault) {
        return input_error_of([&] {
            solid_in(
                folder.write("a.mesh", std::string(two_in_medit).replace(two_in_medit.find(old), old.size(), fault)));
        });
    };
    EXPECT_CONTAINS(error_with("4 5 7", "4 6 7"), "a.mesh:15: a tetrahedron uses node 6");
    EXPECT_CONTAINS(error_with("1.5", "nan"), "a.mesh:6:");
    EXPECT_CONTAINS(error_with("\n5\n", "\n4\n"), "more vertices than");
    EXPECT_CONTAINS(error_with("\n5\n", "\n99999999999\n"), "cut short");
    EXPECT_CONTAINS(error_with("Triangles", "Hexahedra"), "hexahedra");
    EXPECT_CONTAINS(input_error_of([&] { solid_in(folder.write("lone.node", "0 3 0 0\n")); }),
                    "needs lone.ele beside it");
}

TEST(TetrahedraFiles, in_a_sequence_keep_their_faces_and_bury_those_that_touch) {
    const ScratchFolder folder;
    for (const int frame : {1, 2}) {
        folder.write(fmt::format("a.{}.mesh", frame),
                     fmt::format("Vertices 8\n0 0 0\n1 0 0\n0 0 1\n0 1 0\n0 {0} 0\n1 {0} 0\n0 {0} 1\n0 -2 "
                                 "0\nTetrahedra 2\n1 2 3 4\n5 6 7 8\n",
                                 1 - frame));
    }
    const auto buried_at = [&](int frame) {
        const Mesh mesh = solid_in(folder.path() / "a.#.mesh", frame / 24.0);
        return std::ranges::count(
            std::get<Array<std::int32_t>>(find_attribute(mesh.attributes, buried_attribute)->values), 1);
    };
    EXPECT_EQ(buried_at(1), 2);
    EXPECT_EQ(buried_at(2), 0);
    EXPECT_EQ(solid_in(folder.path() / "a.#.mesh", 1.5 / 24).positions[4].y, -0.5);
}

TEST(TetrahedraFiles, of_other_programs_come_through_a_copy) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const ScratchFolder folder;
    Reporter quiet;
    for (const auto& [name, count, faces] :
         {std::tuple("bar-14114.msh", 14114, 5788), {"torus.msh", 491, 400}, {"blub_fish.mesh", 6418, 2896}}) {
        const Mesh mesh = solid_in(sample_data() / "meshes" / name);
        EXPECT_EQ(mesh.tetrahedra.size(), 4 * count);
        EXPECT_EQ(mesh.face_sizes.size(), faces);
        write_scene(*read_scene(sample_data() / "meshes" / name, {}, quiet), folder.path() / "copy.mesh", {}, quiet);
        EXPECT_EQ(solid_in(folder.path() / "copy.mesh").inner_points, mesh.inner_points);
    }
}

}  // namespace
}  // namespace welter::testing
