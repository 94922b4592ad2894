#include <tbb/task_arena.h>

#include <random>

#include "../sample_scenes.h"
#include "core/files.h"
#include "formats/alembic/ogawa_writer.h"
#include "formats/alembic/samples.h"
#include "scene/scene_view.h"
#include "support/rarities.h"

namespace welter::testing {
namespace {

using namespace alembic;

class AlembicWrite : public ::testing::Test {
protected:
    ScenePtr written(const Scene& source, const WriteOptions& options = {}) {
        save(source, path, options);
        return load(path);
    }

    /// The members of the schema of the first object in the file.
    static std::vector<NamedProperty> first_schema(const OgawaReader& file) {
        Archive archive(file);
        return archive.members(
            archive.members(archive.properties(archive.children(archive.top())[0].group))[0].property);
    }

    /// The most samples, period and number of times of sampling 1.
    std::tuple<std::uint32_t, double, std::uint32_t> sampling_for(const std::vector<double>& times) {
        MemoryScene moving;
        moving.add_transform(no_object, "t", {{}, Affine::scaling(2)}, {0, 100});
        const Array<double> read = written(moving, {.times = times})->sample_times(0);
        for (std::size_t i = 0; i < times.size(); ++i) EXPECT_NEAR(read[i], times[i], 1e-9);
        const OgawaReader file(path);
        const Bytes blob = file.blob(file.child(file.root(), 4));
        ByteReader bytes{std::span(blob).subspan(24), {}};
        return {bytes.get<std::uint32_t>(), bytes.get<double>(), bytes.get<std::uint32_t>()};
    }

    ScratchFolder folder;
    std::filesystem::path path = folder.path() / "out.abc";
    MemoryScene scene;
};

TEST_F(AlembicWrite, KeysAreMurmurHash3) {
    const std::string_view text = "The quick brown fox jumps over the lazy dog";
    EXPECT_EQ(sample_key(std::as_bytes(std::span(text))).text(), "e34bbc7bbc071b6c7a433ca9c49a9347");
}

TEST_F(AlembicWrite, KeysAreThoseThatMayaWrites) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const OgawaReader file(sample_data() / "abc/cortex_sphereWithShadingGroups.abc");
    Archive archive(file);
    const Ref shape = archive.children(archive.children(archive.top())[0].group)[0].group;
    const auto schema = archive.members(find_member(archive.members(archive.properties(shape)), ".geom").property);
    for (const char* name : {"P", ".faceCounts", ".selfBnds"}) {
        const Bytes blob = file.blob(file.child(find_member(schema, name).property.group, 0));
        EXPECT_EQ(ByteReader(blob, {}).get<Hash>(), sample_key(std::span(blob).subspan(key_size)));
    }
}

TEST_F(AlembicWrite, AMeshIsClockwiseWithBoundsAndConstantFaces) {
    scene.add_mesh(no_object, "tile", {tile(0), tile(3)}, {1, 2});
    save(scene, path);
    const OgawaReader file(path);
    const auto schema = first_schema(file);
    const auto member = [&](std::string_view name) { return find_member(schema, name).property; };
    const Samples samples(file);
    EXPECT_EQ(samples.values<std::int32_t>(member(".faceIndices"), 0), (Array<std::int32_t>{3, 2, 1, 0, 4, 2, 3}));
    EXPECT_FALSE(member(".faceIndices").changes() || member(".faceCounts").changes());
    EXPECT_EQ(samples.values<double>(member(".selfBnds"), 1), (Array<double>{0, 3, 0, 2, 3, 1}));
    EXPECT_EQ(find_member(schema, "P").metadata, "geoScope=vtx;interpretation=point");
}

TEST_F(AlembicWrite, ATransformSaysWhichChannelsMove) {
    scene.add_transform(no_object, "t", {{}, Affine::translation({0, 1, 2})}, {0, 1});
    save(scene, path);
    const OgawaReader file(path);
    const auto schema = first_schema(file);
    EXPECT_TRUE(find_member(schema, "isNotConstantIdentity").property.has_samples());
    EXPECT_EQ(Samples(file).values<std::uint32_t>(find_member(schema, ".animChans").property, 0),
              (Array<std::uint32_t>{13, 14}));
}

TEST_F(AlembicWrite, TimesAreUniformOrCyclicWhereTheyCanBe) {
    const FrameRate rate;
    const auto at = [&](std::vector<double> frames) {
        for (double& frame : frames) frame = rate.time_of(frame);
        return frames;
    };
    EXPECT_EQ(sampling_for(at({1001, 1002, 1003})), std::tuple(3U, 1.0 / 24, 1U));
    EXPECT_EQ(sampling_for(at({0.75, 1, 1.25, 1.75, 2, 2.25})), std::tuple(6U, 1.0 / 24, 3U));
    EXPECT_EQ(sampling_for(at({1, 2, 4, 8})), std::tuple(4U, acyclic_period, 4U));
}

TEST_F(AlembicWrite, AnyRunOfRepeatsAndGapsComesBack) {
    std::mt19937 random(7);
    std::vector<double> times(300);
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = double(i);
    for (int object = 0; object < 20; ++object) {
        std::vector<Mesh> meshes;
        Mesh mesh = tile(0);
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (random() % (1 + 10 * object) == 0) {
                const auto choice = int(random() % 4);
                mesh = choice == 0 ? Mesh{} : tile(float(choice));
                if (choice > 1)
                    mesh.attributes = {{"tag", Scope::object, Meaning::plain, 1, Array{std::to_string(choice)}}};
            }
            meshes.push_back(mesh);
        }
        scene.add_mesh(no_object, "m", meshes, times);
    }
    const ScenePtr read = written(scene);
    for (ObjectId id = 0; id < 20; ++id) {
        for (const double time : times) {
            ASSERT_EQ(read->mesh(id, time).positions, scene.mesh(id, time).positions);
            ASSERT_EQ(read->mesh(id, time).corners, scene.mesh(id, time).corners);
            ASSERT_EQ(read->mesh(id, time).attributes, scene.mesh(id, time).attributes);
        }
    }
}

TEST_F(AlembicWrite, AttributesOfEveryScopeAndTypeComeBack) {
    Mesh mesh = tile(0);
    mesh.velocities = mesh.positions;
    mesh.attributes = {{"uv", Scope::corner, Meaning::uv, 2, Array<float>{0, 0, 1, 1}, {0, 1, 1, 1, 0, 0, 1}},
                       {"wear", Scope::corner, Meaning::plain, 1, Array<double>{1, 2, 3, 4, 5, 6, 7}},
                       {"Cd", Scope::face, Meaning::color, 3, Array<float>{1, 0, 0, 0, 1, 0}},
                       {"flow", Scope::face, Meaning::vector, 2, Array<float>{1, 2, 3, 4}},
                       {"name", Scope::face, Meaning::plain, 1, Array<std::string>{"", "b"}, {1, 0}},
                       {"id", Scope::point, Meaning::plain, 1, Array<std::int64_t>{1, 2, 3, 4, INT64_MAX}},
                       {std::string(300, 'n'), Scope::object, Meaning::plain, 3, Array<std::int32_t>{7, 8, 9}}};
    mesh.face_sets = {{"cloth", {0}}, {"steel", {1}}};
    scene.add_mesh(no_object, "m", {mesh});
    const Mesh read = written(scene)->mesh(0, 0);
    EXPECT_EQ(read.attributes, mesh.attributes);
    EXPECT_EQ(read.face_sets, mesh.face_sets);
    EXPECT_EQ(read.velocities, mesh.velocities);
}

TEST_F(AlembicWrite, CurvesSubdivisionLensesAndAttributesThatChangeComeBack) { expect_rarities(*written(Rarities())); }

TEST_F(AlembicWrite, EveryHalfComesBack) {
    std::vector<float> halves;
    for (int bits = 0; bits < 0x7C00; ++bits) {
        const int exponent = bits >> 10, fraction = bits & 1023;
        halves.push_back(exponent == 0 ? std::ldexp(float(fraction), -24)
                                       : -std::ldexp(float(1024 + fraction), exponent - 25));
    }
    Mesh mesh = tile(0);
    mesh.attributes = {
        {.name = "all", .width = int(halves.size()), .values = Array(halves), .form = {NarrowType::f16, 1}}};
    scene.add_mesh(no_object, "m", {mesh});
    expect_same_attributes(mesh.attributes, written(scene)->mesh(0, 0).attributes);
}

/// The first object shows from 1 s on and has an attribute; the third is always hidden.
class Dressed : public SceneView {
public:
    using SceneView::SceneView;
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        return id == 0 ? Array<double>{0, 1, 2} : Array<double>();
    }
    [[nodiscard]] bool visible(ObjectId id, double time) const override { return time >= 1 && id != 2; }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId /*id*/) const override {
        return {{"costume", Scope::object, Meaning::plain, 1, Array<std::int32_t>{2}}};
    }
};

TEST_F(AlembicWrite, VisibilityAndATransformsAttributesComeBack) {
    const ObjectId agent = scene.add_transform(no_object, "agent");
    scene.add_mesh(agent, "body", {tile(0)});
    scene.add_mesh(agent, "proxy", {tile(0)});
    const Dressed dressed(std::make_shared<MemoryScene>(scene));
    const ScenePtr read = written(dressed);
    EXPECT_EQ(read->attributes(0), dressed.attributes(0));
    for (ObjectId id = 0; id < 3; ++id) {
        EXPECT_EQ(read->objects()[id].change, Change::none);
        for (const double time : {0.0, 0.9, 1.0, 2.0}) EXPECT_EQ(read->visible(id, time), dressed.visible(id, time));
    }
}

TEST_F(AlembicWrite, UnitAndUpAxisAreConvertedBothWays) {
    scene.add_mesh(scene.add_transform(no_object, "t", {Affine::translation({1, 2, 3})}), "m", {tile(1)});
    const ScenePtr raw = written(scene, {.unit = 0.01, .up = UpAxis::z});
    EXPECT_EQ(raw->world(1, 0) * Vec3d(raw->mesh(1, 0).positions[0]), Vec3d(100, -300, 300));
    EXPECT_EQ(determinant(raw->world(1, 0).linear), 1);
    const ScenePtr back = load(path, {.unit = 0.01, .up = UpAxis::z});
    EXPECT_EQ(back->world(1, 0) * Vec3d(back->mesh(1, 0).positions[0]), Vec3d(1, 3, 3));
}

TEST_F(AlembicWrite, SharedArraysAreStoredOnceAndThreadsChangeNoByte) {
    Mesh mesh = tile(0);
    mesh.attributes = {{"big", Scope::object, Meaning::plain, 100'000, Array(std::vector<float>(100'000, 1))}};
    for (int agent = 0; agent < 600; ++agent) {
        std::vector<Mesh> frames(3, mesh);
        for (int i = 0; i < 3; ++i) frames[i].positions = tile(float(agent * 3 + i)).positions;
        scene.add_mesh(no_object, "agent", frames, {0, 1, 2});
    }
    tbb::task_arena(1).execute([&] { save(scene, path); });
    const std::string one_thread = read_file(path);
    const ScenePtr read = written(scene);
    EXPECT_TRUE(read_file(path) == one_thread);
    EXPECT_LT(one_thread.size(), 1'300'000U);
    EXPECT_EQ(read->mesh(0, 0).corners.data(), read->mesh(599, 2).corners.data());
}

TEST_F(AlembicWrite, AFailureLeavesNoFile) {
    struct Stopper : Reporter {
        void progress(const std::string& /*task*/, std::int64_t /*done*/, std::int64_t /*total*/) override {
            throw InputError({}, "stopped");
        }
    } stopper;
    scene.add_mesh(no_object, "m", {tile(0)});
    EXPECT_EQ(input_error_of([&] { write_scene(scene, path, {}, stopper); }), "stopped");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace welter::testing
