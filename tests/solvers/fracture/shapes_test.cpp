#include <numeric>

#include "formats/formats.h"
#include "quarry.h"
#include "solvers/fracture/planar.h"
#include "support/dice.h"

namespace welter::testing {
namespace {

const fracture::Settings weightless{.gravity = {}, .strength = 1e6, .is_margin = false};

Mesh all_grains(const Quarry& quarry) {
    const fracture::Snapshot apart = shattered(quarry.rock, quarry.world);
    return fracture::Likeness(quarry.rock, apart).mesh(apart);
}

/// Of the faces that are, or are not, inner ones.
double area_of(const Mesh& mesh, bool is_inner) {
    const Attribute* const inner = find_attribute(mesh.attributes, "inner");
    double area = 0;
    for (const FaceTriangle& face : triangulate(mesh)) {
        const auto at = [&](int k) { return Vec3d(mesh.positions[mesh.corners[face.corners[k]]]); };
        if ((inner != nullptr && inner->number(face.face) != 0) == is_inner)
            area += length(cross(at(1) - at(0), at(2) - at(0))) / 2;
    }
    return area;
}

TEST(Tiling, covers_a_polygon_and_parts_it_along_the_lines) {
    Dice dice(1);
    for (int trial = 0; trial < 50; ++trial) {
        fracture::Vectors points{{0, 0, 0}, {9, 0, 0}, {9, 9, 0}, {0, 9, 0}};
        std::vector<soft::Edge> lines;
        double under = 0;
        for (std::uint32_t x = 0; x <= 9; ++x) {
            points.emplace_back(x, trial % 5 == 0 ? 4 : dice.between(1, 8), 0);
            if (x > 0) lines.emplace_back(x + 3, x + 4);
            under += points.back().y * (x % 9 == 0 ? 0.5 : 1);
        }
        const fracture::Tiling tiling = fracture::tile(points, 4, lines);
        std::map<std::uint32_t, double> areas;
        for (std::size_t i = 0; i < tiling.triangles.size(); ++i) {
            const auto [a, b, c] = tiling.triangles[i];
            areas[tiling.regions[i]] += cross(points[b] - points[a], points[c] - points[a]).z / 2;
        }
        ASSERT_EQ(areas.size(), 2);
        EXPECT_NEAR(areas.begin()->second * areas.rbegin()->second, under * (81 - under), 1e-8);
    }
}

TEST(Shards, keep_uvs_and_face_sets_and_mark_inner_faces_that_lie_every_way) {
    Mesh slab = block({0, 0, 0}, {5, 2, 3});
    std::vector<float> uvs;
    for (const std::int32_t corner : slab.corners)
        uvs.insert(uvs.end(), {slab.positions[corner].x / 5, slab.positions[corner].z / 3});
    slab.attributes = {{"uv", Scope::corner, Meaning::uv, 2, Array(uvs)}};
    slab.face_sets = {{"road", {2}}};
    const Mesh mesh = all_grains(Quarry(slab, 0.3, weightless));
    EXPECT_EQ(open_edges(mesh), 0);
    EXPECT_NEAR(area_of(mesh, false), 62, 1e-3);
    const Attribute &uv = *find_attribute(mesh.attributes, "uv"), &inner = *find_attribute(mesh.attributes, "inner"),
                    &normals = *find_attribute(mesh.attributes, "N");
    int square = 0, inner_corners = 0;
    for (std::size_t i = 0; i < mesh.corners.size(); ++i) {
        const Vec3f& place = mesh.positions[mesh.corners[i]];
        if (inner.number(i / 3) == 0) {
            ASSERT_NEAR(uv.number(i, 0), place.x / 5, 1e-5);
            ASSERT_NEAR(uv.number(i, 1), place.z / 3, 1e-5);
            continue;
        }
        ++inner_corners;
        square += int(std::max({std::abs(normals.number(i, 0)), std::abs(normals.number(i, 1)),
                                std::abs(normals.number(i, 2))}) > 0.995);
    }
    EXPECT_LT(square, inner_corners / 20) << "cracks do not follow the lattice";
    ASSERT_EQ(mesh.face_sets.size(), 2);
    for (const std::int32_t face : mesh.face_sets[0].faces) ASSERT_EQ(mesh.positions[mesh.corners[3 * face]].y, 2);
    EXPECT_EQ(3 * mesh.face_sets[1].faces.size(), inner_corners);
}

TEST(Shards, of_an_open_surface_reach_down_to_its_depth) {
    const Mesh sheet{
        .positions = {{0, 0, 0}, {8, 1, 0}, {8, 1, 6}, {0, 0, 6}}, .face_sizes = {4}, .corners = {0, 1, 2, 3}};
    EXPECT_CONTAINS(input_error_of([&] { Quarry(sheet, 0.5, weightless); }), "depth = 5");
    const Mesh mesh = all_grains(Quarry({.solid = still_scene(sheet), .depth = 2, .cell_size = 0.5}, weightless));
    EXPECT_EQ(open_edges(mesh), 0);
    EXPECT_NEAR(volume_of_tetrahedra(mesh), 96, 0.01);
}

TEST(Shards, of_real_meshes_keep_their_surface_and_their_volume) {
    SKIP_WITHOUT_SAMPLE_DATA();
    Reporter quiet;
    for (const std::string name : {"spot.obj", "fish.obj", "scorpion.obj", "dirty_tentacle.obj", "spot.node",
                                   "torus.msh", "blub_fish.mesh", "bar-14114.msh"}) {
        const ScenePtr scene = read_scene(sample_data() / "meshes" / name, {}, quiet);
        double area = 0;
        for (ObjectId id = 0; id < std::ssize(scene->objects()); ++id) area += area_of(scene->mesh(id, 0), false);
        const Quarry quarry({.solid = scene}, weightless);
        const Mesh mesh = all_grains(quarry);
        const std::vector<double> volumes = piece_volumes(mesh);
        const double volume = std::accumulate(volumes.begin(), volumes.end(), 0.0);
        std::printf("%s: %zu grains, %d open edges, tetrahedra hold %.4f\n", name.c_str(), volumes.size(),
                    open_edges(mesh), volume_of_tetrahedra(mesh) / volume);
        EXPECT_NEAR(area_of(mesh, false), area, 2e-3 * area) << name;
        if (name == "dirty_tentacle.obj" || name == "scorpion.obj") continue;
        EXPECT_EQ(open_edges(mesh), 0) << name;
        EXPECT_NEAR(volume_of_tetrahedra(mesh), volume, 0.03 * volume) << name;
    }
}

TEST(Bulk, leaves_out_and_names_tetrahedra_that_are_flat_or_inverted) {
    const Quarry lattice(block({0, 0, 0}, {3, 3, 3}), 1, weightless);
    const fracture::Bulk bulk(lattice.rock.rind, 1);
    std::vector<Vec3f> nodes(bulk.nodes.begin(), bulk.nodes.end());
    std::vector<Tetrahedron> corners = bulk.corners;
    for (std::size_t i = 0; i < corners.size(); i += 3) std::swap(corners[i][0], corners[i][1]);
    const Quarry turned(solid_mesh(nodes, corners), 1, weightless);
    EXPECT_EQ(turned.said.text, "");
    EXPECT_NEAR(volume_of_tetrahedra(turned.mesh()), 27, 1e-4);

    *std::ranges::find(nodes, Vec3f{1, 1, 1}) = {2.2F, 1, 1};
    Quarry tangled(solid_mesh(nodes, corners), 1, {.pin = {box_area({-1, -1, -1}, {0.1, 4, 4})}});
    EXPECT_CONTAINS(tangled.said.text, "flat or inverted");
    EXPECT_TRUE(tangled.run(3).world.events.empty());
}

TEST(Bulk, refuses_cells_that_would_not_fit_and_names_some_that_would) {
    const std::string error = input_error_of([] { Quarry(ledge(200), 0.001, weightless); });
    const double size = std::stod(error.substr(error.find("cell_size = ") + 12));
    EXPECT_GT(size, 0.25);
    EXPECT_LT(size, 1);
}

}  // namespace
}  // namespace welter::testing
