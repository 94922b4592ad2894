#include <nlohmann/json.hpp>

#include "core/files.h"
#include "support.h"

namespace welter::testing {
namespace {

using Json = nlohmann::json;
using Floats = std::vector<float>;

const float half_root = std::sqrt(0.5F);

/// Starts as a file with one node, "piece", which holds one triangle.
class Gltf : public ::testing::Test {
protected:
    Gltf() {
        json_ = Json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"name": "piece", "mesh": 0}]})");
        primitive()["attributes"]["POSITION"] = add(Floats{0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3", 3);
    }

    Json& primitive(std::size_t index = 0) { return json_["meshes"][0]["primitives"][index]; }

    template <class T>
    std::size_t add(const std::vector<T>& values, const char* type, std::size_t count) {
        const std::size_t size = values.size() * sizeof(T), index = json_["accessors"].size();
        json_["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", size}});
        json_["accessors"].push_back(
            {{"bufferView", index}, {"type", type}, {"count", count}, {"componentType", sizeof(T) == 1 ? 5121 : 5126}});
        buffer_.append(reinterpret_cast<const char*>(values.data()), size);
        return index;
    }

    void animate(int node, const std::string& path, const char* interpolation, const Floats& times,
                 const Floats& values, std::size_t clip = 0) {
        const std::size_t width = path == "rotation" ? 4 : path == "weights" ? 1 : 3;
        const std::size_t input = add(times, "SCALAR", times.size());
        const std::size_t output = add(values,
                                       width == 4   ? "VEC4"
                                       : width == 3 ? "VEC3"
                                                    : "SCALAR",
                                       values.size() / width);
        Json& animation = json_["animations"][clip];
        animation["channels"].push_back(
            {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
        animation["samplers"].push_back({{"input", input}, {"output", output}, {"interpolation", interpolation}});
    }

    /// Binds the triangle, 1 m high, to two joints of the same name under an armature that is scaled by 100.
    void add_skin() {
        json_["nodes"] = Json::parse(R"([{"name": "piece", "mesh": 0, "skin": 0, "translation": [7, 7, 7]},
            {"name": "armature", "scale": [100, 100, 100], "children": [2, 5]}, {"name": "bone", "children": [3]},
            {"name": "bone", "translation": [0, 0.005, 0], "children": [4]}, {"name": "tip", "translation": [0, 0.005, 0]},
            {"name": "light"}])");
        Floats matrices;
        for (const float y : {0.0F, -0.005F})
            matrices.insert(matrices.end(), {0.01F, 0, 0, 0, 0, 0.01F, 0, 0, 0, 0, 0.01F, 0, 0, y, 0, 1});
        json_["skins"][0] = {{"joints", {2, 3}}, {"inverseBindMatrices", add(matrices, "MAT4", 2)}};
        primitive()["attributes"]["JOINTS_0"] =
            add(std::vector<std::uint8_t>{0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}, "VEC4", 3);
        primitive()["attributes"]["WEIGHTS_0"] =
            add(std::vector<std::uint8_t>{255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}, "VEC4", 3);
        json_["accessors"].back()["normalized"] = true;
        animate(3, "rotation", "LINEAR", {1, 2}, {0, 0, 0, 1, 0, 0, half_root, half_root});
    }

    std::filesystem::path write() {
        folder_.write("my data.bin", buffer_);
        json_["buffers"][0] = {{"uri", "my%20data.bin"}, {"byteLength", buffer_.size()}};
        return folder_.write("file.gltf", json_.dump(1));
    }
    ScenePtr scene(const ReadOptions& options = {}) { return read_gltf_or_fbx_scene(write(), options, messages_); }
    Model model() { return read_gltf_or_fbx_model(write(), {}, messages_); }
    std::string error_of(const std::filesystem::path& path) {
        return input_error_of([&] { (void)read_gltf_or_fbx_model(path, {}, messages_); });
    }
    /// The error after changing one value.
    std::string error_with(const char* pointer, const Json& value) {
        const Json before = json_;
        json_[Json::json_pointer(pointer)] = value;
        std::string error = error_of(write());
        json_ = before;
        return error;
    }

    Json json_;
    std::string buffer_;
    ScratchFolder folder_;
    Messages messages_;
};

TEST_F(Gltf, MergesPrimitivesAndWeldsTheirPoints) {
    json_["materials"] =
        Json::parse(R"([{"name": "red", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}, {}])");
    const std::size_t uvs = add(Floats{0, 0, 1, 0, 0, 0.25}, "VEC2", 3);
    primitive()["attributes"]["TEXCOORD_0"] = uvs;
    primitive()["material"] = 0;
    const std::size_t second = add(Floats{1, 0, 0, 1, 1, 0, -0.0F, 1, 0}, "VEC3", 3);
    primitive(1) = {{"attributes", {{"POSITION", second}}}, {"material", 1}};
    const Mesh mesh = scene()->mesh(1, 0);
    EXPECT_EQ(mesh.positions.size(), 4U);
    EXPECT_EQ(mesh.corners, (Array<std::int32_t>{0, 1, 2, 1, 3, 2}));
    EXPECT_EQ(mesh.face_sets, (std::vector<FaceSet>{{"material_1", {1}}, {"red", {0}}}));
    const Attribute &color = *find_attribute(mesh.attributes, "Cd"), &uv = *find_attribute(mesh.attributes, "uv");
    EXPECT_EQ(color.scope, Scope::face);
    EXPECT_EQ(color.number(0, 1), 0);
    EXPECT_EQ(color.number(1, 1), 1);
    EXPECT_EQ(uv.element_count(), 6U);
    EXPECT_EQ(uv.number(2, 1), 0.75);
}

TEST_F(Gltf, KeepsVertexColors) {
    primitive()["attributes"]["COLOR_0"] = add(std::vector<std::uint8_t>{255, 0, 0, 0, 255, 0, 0, 0, 51}, "VEC3", 3);
    json_["accessors"].back()["normalized"] = true;
    const Mesh mesh = scene()->mesh(1, 0);
    EXPECT_EQ(find_attribute(mesh.attributes, "Cd")->scope, Scope::corner);
    EXPECT_NEAR(find_attribute(mesh.attributes, "Cd")->number(2, 2), 0.2, 1e-6);
}

TEST_F(Gltf, StepsHoldUntilTheNextKey) {
    animate(0, "translation", "STEP", {1, 2}, {0, 0, 0, 4, 0, 0});
    const ScenePtr file = scene();
    EXPECT_EQ(file->local(0, 1.99).position.x, 0);
    EXPECT_EQ(file->local(0, 2).position.x, 4);
    EXPECT_EQ(file->sample_times(0), (Array<double>{1, 1.999, 2}));
    EXPECT_EQ(file->objects()[1].change, Change::none);
}

TEST_F(Gltf, CubicSplinesFollowTheirTangents) {
    // A ball thrown up at 10 m/s under 10 m/s².
    animate(0, "translation", "CUBICSPLINE", {0, 2}, {0, 0, 0, 0, 0, 0, 0, 10, 0, 0, -10, 0, 0, 0, 0, 0, 0, 0});
    const ScenePtr file = scene();
    EXPECT_NEAR(file->local(0, 0.5).position.y, 3.75, 1e-6);
    const Array<double> times = file->sample_times(0);
    for (std::size_t i = 1; i < times.size(); ++i) {
        const double straight = (file->local(0, times[i - 1]).position.y + file->local(0, times[i]).position.y) / 2;
        EXPECT_NEAR(straight, file->local(0, (times[i - 1] + times[i]) / 2).position.y, 1e-3);
    }
    EXPECT_NEAR(joint_at(model(), "piece", 1).y, 5, 1e-3);
}

TEST_F(Gltf, RotationsTurnEvenlyAndTheShortWay) {
    json_["nodes"][0]["scale"] = {2, 2, 2};
    animate(0, "rotation", "LINEAR", {0, 3}, {0, 0, 0, 1, 0, 0, -half_root, -half_root});
    const ScenePtr file = scene();
    EXPECT_TRUE(is_near(world_point(*file, "/piece/pieceShape", 1, 1), {std::sqrt(3.0), 1, 0}));
    EXPECT_GE(file->sample_times(0).size(), 30U);
}

TEST_F(Gltf, MorphTargetsDeformTheMesh) {
    primitive()["targets"][0]["POSITION"] = add(Floats{0, 0, 0, 0, 0, 0, 0, 2, 0}, "VEC3", 3);
    const std::size_t index = add(std::vector<std::uint8_t>{2}, "SCALAR", 1), value = add(Floats{0, 0, 4}, "VEC3", 1);
    primitive()["targets"][1]["POSITION"] = add(Floats(9), "VEC3", 3);
    json_["accessors"].back()["sparse"] = {{"count", 1},
                                           {"indices", {{"bufferView", index}, {"componentType", 5121}}},
                                           {"values", {{"bufferView", value}}}};
    json_["meshes"][0]["weights"] = {0.5, 0};
    EXPECT_TRUE(is_near(world_point(*scene(), "/piece/pieceShape", 2, 0), {0, 2, 0}));
    animate(0, "weights", "LINEAR", {0, 1}, {0, 0, 1, 0.5});
    EXPECT_TRUE(is_near(world_point(*scene(), "/piece/pieceShape", 2, 0.5), {0, 2, 1}));
    EXPECT_EQ(scene()->objects()[1].change, Change::values);
}

TEST_F(Gltf, SkinsAgreeAsASceneAndAsAModelInMetres) {
    add_skin();
    EXPECT_TRUE(is_near(world_point(*scene(), "/piece/pieceShape", 2, 2), {-0.5, 0.5, 0}));
    const Model rig = model();
    std::vector<std::string> names;
    names.reserve(rig.skeleton.joints.size());
    for (const Joint& joint : rig.skeleton.joints) names.push_back(joint.name);
    EXPECT_EQ(names, (std::vector<std::string>{"armature", "bone", "bone_2", "tip"}));
    EXPECT_TRUE(is_near(Vec3d(rig.skeleton.joints[3].rest.position), {0, 0.5, 0}));
    EXPECT_DOUBLE_EQ(rig.clips[0].duration(), 1);
    EXPECT_TRUE(is_near(Vec3d(rig.meshes[0].posed(model_pose(rig, rig.clips[0], 1))[2]), {-0.5, 0.5, 0}));
}

TEST_F(Gltf, AMirroredMeshFollowsItsNodeRightSideOut) {
    json_["nodes"][0]["scale"] = {-2, 1, 1};
    const Model prop = model();
    const std::vector<Vec3f> points = prop.meshes[0].posed(prop.skeleton.rest_pose());
    EXPECT_TRUE(is_near(Vec3d(points[1]), {-2, 0, 0}));
    const Array<std::int32_t>& corners = prop.meshes[0].mesh.corners;
    EXPECT_GT(cross(points[corners[1]] - points[corners[0]], points[corners[2]] - points[corners[0]]).z, 0);
}

TEST_F(Gltf, ReadsCameras) {
    json_["cameras"] =
        Json::parse(R"([{"type": "perspective", "perspective": {"yfov": 0.9272952, "aspectRatio": 2, "znear": 0.5}},
                                       {"type": "perspective", "perspective": {"yfov": 0.9272952, "znear": 0.5}}])");
    json_["nodes"] =
        Json::parse(R"([{"name": "a", "camera": 0, "translation": [1, 2, 3]}, {"name": "b", "camera": 1}])");
    const ScenePtr file = scene();
    for (const char* path : {"/a/aShape", "/b/bShape"}) {
        const Camera camera = file->camera(object_at(*file, path), 0);
        EXPECT_NEAR(camera.aperture_height / camera.focal_length, 1, 1e-5) << path;
        EXPECT_EQ(camera.near_clip, 0.5);
    }
    EXPECT_TRUE(is_near(file->world(1, 0) * Vec3d{0, 0, -1}, {1, 2, 2}));
}

TEST_F(Gltf, TakesAUnitAndAnUpAxis) {
    animate(0, "translation", "LINEAR", {0, 1}, {0, 0, 0, 0, 0, 100});
    EXPECT_TRUE(is_near(world_point(*scene({0.01, UpAxis::z}), "/piece/pieceShape", 2, 1), {0, 1, -0.01}));
}

TEST_F(Gltf, PlaysTheClipThatIsNamed) {
    animate(0, "translation", "LINEAR", {0, 1}, {0, 0, 0, 1, 0, 0}, 0);
    animate(0, "translation", "LINEAR", {0, 1}, {0, 0, 0, 2, 0, 0}, 1);
    json_["animations"][1]["name"] = "Rig|Run";
    EXPECT_EQ(scene()->local(0, 1).position.x, 1);
    EXPECT_EQ(scene({.clip = "run"})->local(0, 1).position.x, 2);
    EXPECT_CONTAINS(input_error_of([&] { scene({.clip = "walk"}); }), "no clip \"walk\"; use one of clip_1, Rig|Run");
}

TEST_F(Gltf, PlaysThousandsOfPiecesThatEachHaveAnAction) {
    constexpr int count = 2000;
    for (int i = 0; i < count; ++i) {
        json_["nodes"][i] = {{"name", "piece"}, {"mesh", 0}};
        animate(i, "translation", "LINEAR", {0, 1}, {0, 0, 0, float(i), 1, 0}, i);
    }
    const ScenePtr file = scene();
    EXPECT_TRUE(is_near(world_point(*file, "/piece_2000/piece_2000Shape", 0, 1), {count - 1, 1, 0}));
    EXPECT_EQ(file->mesh(1, 0).positions.data(), file->mesh(2 * count - 1, 1).positions.data());
}

TEST_F(Gltf, NamesEachFault) {
    add_skin();
    EXPECT_CONTAINS(error_with("/accessors/0/count", 4), "runs past the end");
    EXPECT_CONTAINS(error_with("/nodes/0/mesh", 3), "meshes[3]");
    EXPECT_CONTAINS(error_with("/nodes/4/children", {1}), "its own ancestor");
    EXPECT_CONTAINS(error_with("/nodes/0/children", {4}), "two parents");
    EXPECT_CONTAINS(error_with("/skins/0/joints", {2}), "joint that is not there");
    EXPECT_CONTAINS(error_with("/nodes/1/scale", "big"), "is not valid glTF");
    EXPECT_CONTAINS(error_with("/extensionsRequired", {"KHR_draco_mesh_compression"}), "export it without");
    EXPECT_CONTAINS(error_with("/meshes/0/primitives/0/indices", add(std::vector<std::uint8_t>{0, 1, 3}, "SCALAR", 3)),
                    "not there");
    EXPECT_CONTAINS(error_with("/animations/0/samplers/0/input", add(Floats{2, 1}, "SCALAR", 2)), "out of order");
    EXPECT_CONTAINS(error_with("/meshes/0/primitives/0/attributes/POSITION", add(Floats(9, NAN), "VEC3", 3)), "NaN");
    EXPECT_CONTAINS(error_of(folder_.write("deep.gltf", std::string(100000, '[') + std::string(100000, ']'))), "nests");

    const std::filesystem::path path = write();
    folder_.write("my data.bin", buffer_.substr(0, 10));
    EXPECT_CONTAINS(error_of(path), "buffer 0 has 10 of its");
    std::filesystem::remove(folder_.path() / "my data.bin");
    EXPECT_CONTAINS(error_of(path), "my data.bin is missing");
    EXPECT_CONTAINS(error_of(folder_.write("cut.gltf", read_file(path).substr(0, 20))),
                    "cut.gltf:3: is not valid JSON");
}

TEST_F(Gltf, RefusesWhatGrowsPastAllBounds) {
    primitive()["targets"][0]["POSITION"] = add(Floats(9, 1e30F), "VEC3", 3);
    json_["meshes"][0]["weights"] = Json::array({1e30});
    EXPECT_CONTAINS(error_of(write()), "move \"piece\" beyond any number");
    EXPECT_CONTAINS(input_error_of([&] { (void)scene()->mesh(1, 0); }), "beyond any number");
    json_["meshes"][0].erase("weights");
    animate(0, "translation", "LINEAR", {0, 3e6F}, {0, 0, 0, 1, 0, 0});
    EXPECT_CONTAINS(error_of(write()), "delete any stray key");
}

TEST_F(Gltf, AnyValueChangedGivesAModelOrAnInputError) {
    add_skin();
    const Json values = Json::parse(R"([null, -1, 1, 1e39, 4000000000])"), flat = json_.flatten();
    int refused = 0;
    for (const auto& entry : flat.items()) {
        for (const Json& value : values) refused += error_with(entry.key().c_str(), value) == "no error" ? 0 : 1;
    }
    EXPECT_GT(refused, int(flat.size()));
}

}  // namespace
}  // namespace welter::testing
