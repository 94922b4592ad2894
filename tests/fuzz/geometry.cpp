#include <assimp/scene.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "core/files.h"
#include "formats/formats.h"
#include "support/effects.h"
#include "support/rarities.h"
#include "targets.h"

namespace welter::fuzz {
namespace {

/// Ends the first file of an input that holds two.
constexpr std::string_view next_file = "\n--next--\n";

/// Reads an input as the file `name`, with `partner` beside it.
auto file_reader(const std::string& name, const std::string& partner = {}) {
    return [=](std::string_view input) {
        const std::size_t end = partner.empty() ? input.npos : input.find(next_file);
        if (!partner.empty()) put_file(scratch(partner), end == input.npos ? "" : input.substr(end + next_file.size()));
        const std::filesystem::path path = put_file(scratch(name), input.substr(0, end));
        Reporter silent;
        // Which of the two is left to the input's length, since either parses the whole file.
        if (is_rig_format(path) && input.size() % 2 == 1) return use(read_model(path, {}, silent));
        use(*read_scene(path, {}, silent));
    };
}

std::string written(const Scene& scene, const std::string& name) {
    Reporter silent;
    write_scene(scene, scratch(name), {}, silent);
    return read_file(scratch(name));
}

std::vector<std::string> alembic_seeds() {
    MemoryScene changing;
    const ObjectId top =
        changing.add_transform(no_object, "top", {testing::tumble(0, 1), testing::tumble(1, 1)}, {0, 1});
    changing.add_mesh(top, "flag", {testing::flag_at(0, 3), testing::flag_at(1, 3)}, {0, 1});
    changing.add_mesh(top, "shards", {testing::flat_cube(1), {}, testing::shards_at(1, 2)}, {0, 0.5, 2});
    MemoryScene sparks;
    sparks.add_points(no_object, "sparks", {testing::sparks_at(0.1, 20), testing::sparks_at(0.2, 20)}, {0.1, 0.2});
    return {written(testing::Rarities(), "in.abc"), written(changing, "in.abc"), written(sparks, "in.abc")};
}

std::vector<std::string> obj_seeds() {
    MemoryScene scene;
    scene.add_mesh(no_object, "cube", {testing::flat_cube(1)});
    scene.add_mesh(no_object, "flag", {testing::flag_at(0, 3)});
    return {written(scene, "in.obj")};
}

/// A skinned and animated triangle with a morph target, and a camera.
std::string rig_text() { return read_file(WELTER_SOURCE_DIR "/tests/fuzz/seeds/gltf/rig.gltf"); }

std::vector<std::string> gltf_seeds() {
    Reporter silent;
    const ScenePtr rig = read_scene(put_file(scratch("rig.gltf"), rig_text()), {}, silent);
    return {written(*rig, "in.glb")};
}

/// We write no FBX, so assimp does.
std::vector<std::string> fbx_seeds() {
    Assimp::Importer importer;
    const aiScene* rig = importer.ReadFile(put_file(scratch("rig.gltf"), rig_text()).string(), 0);
    expect(rig != nullptr, importer.GetErrorString());
    std::vector<std::string> seeds;
    for (const char* format : {"fbx", "fbxa"}) {
        Assimp::Exporter exporter;
        expect(exporter.Export(rig, format, scratch("in.fbx").string()) == AI_SUCCESS, "assimp writes FBX");
        seeds.push_back(read_file(scratch("in.fbx")));
    }
    return seeds;
}

std::vector<std::string> binary_gmsh_seeds() {
    const auto raw = [](auto... values) {
        return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
    };
    const auto file = [&](const std::string& version, const std::string& nodes, const std::string& elements) {
        return "$MeshFormat\n" + version + " 1 8\n" + raw(1) + "\n$EndMeshFormat\n$Nodes\n" + nodes +
               "\n$EndNodes\n$Elements\n" + elements + "\n$EndElements\n";
    };
    return {
        file("2.2", "4\n" + raw(1, 0., 0., 0., 2, 1., 0., 0., 3, 0., 1., 0., 4, 0., 0., 1.),
             "1\n" + raw(4, 1, 1, 1, 0, 1, 2, 3, 4)),
        file("4.1", raw(1L, 4L, 1L, 4L, 3, 0, 0, 4L, 1L, 2L, 3L, 4L, 0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.),
             raw(1L, 1L, 1L, 1L, 3, 0, 4, 1L, 1L, 1L, 2L, 3L, 4L))};
}

}  // namespace

std::vector<Target> geometry_targets() {
    return {{"alembic", "src/formats/alembic", file_reader("in.abc"), alembic_seeds},
            {"gltf", "src/formats/rigs", file_reader("in.gltf"), gltf_seeds},
            {"fbx", "src/formats/rigs", file_reader("in.fbx"), fbx_seeds},
            {"obj", "src/formats/obj", file_reader("in.obj"), obj_seeds},
            {"bvh", "src/formats/rigs", file_reader("in.bvh")},
            {"medit", "src/formats/tetrahedra", file_reader("in.mesh")},
            {"gmsh", "src/formats/tetrahedra", file_reader("in.msh"), binary_gmsh_seeds},
            {"tetgen", "src/formats/tetrahedra", file_reader("in.node", "in.ele")}};
}

}  // namespace welter::fuzz
