#include <fmt/format.h>

#include "../sample_scenes.h"
#include "core/files.h"
#include "formats/alembic/archive_writer.h"
#include "support/rarities.h"

namespace welter::testing {
namespace {

using namespace alembic;

/// Writes archives property by property, in forms that the scene writer never uses.
class AlembicRead : public ::testing::Test {
protected:
    template <class T>
    Written property(const Description& description, const std::vector<Array<T>>& samples,
                     const std::vector<double>& times = {}) {
        Track track(description);
        const Sampling sampling =
            times.empty() ? Sampling{0, std::uint32_t(samples.size())} : archive.add_sampling(times);
        for (std::uint32_t i = 0; i < sampling.count; ++i)
            track.add(archive.file(), Sample::of(samples[i]), i, sampling);
        return track.finish(archive, sampling);
    }

    Written object(const std::string& name, std::string_view schema, const std::vector<Written>& members,
                   const std::vector<Written>& children = {}, std::vector<Written> beside = {}) {
        beside.push_back(archive.add_compound({schema == transform_schema ? ".xform" : ".geom"}, members));
        return archive.add_object(name, fmt::format("schema={}", schema), archive.add_compound({}, beside), children);
    }

    /// One sample a second.
    Written transform(const std::string& name, const Array<std::uint8_t>& operations,
                      const std::vector<Array<double>>& channels, const std::vector<Written>& children = {},
                      bool inherits = true) {
        return object(
            name, transform_schema,
            {property({".ops", "", Form::scalar, Pod::u8, std::uint8_t(operations.size())}, std::vector{operations}),
             property({".vals", "", Form::array, Pod::f64, 1}, channels),
             property<std::uint8_t>({".inherits", "", Form::scalar, Pod::boolean, 1}, {{std::uint8_t(inherits)}})},
            children);
    }

    Written instance(const std::string& name, const std::string& source) {
        const Written path = property<std::string>({".instanceSource", "", Form::scalar, Pod::string, 1}, {{source}});
        return archive.add_object(name, "isInstance=1", archive.add_compound({}, {path}), {});
    }

    Written mesh(const std::vector<Array<Vec3f>>& positions, const Array<std::int32_t>& corners,
                 std::vector<Written> members = {}) {
        members.push_back(property({"P", "", Form::array, Pod::f32, 3}, positions));
        members.push_back(property({".faceIndices", "", Form::array, Pod::i32, 1}, std::vector{corners}));
        members.push_back(property<std::int32_t>({".faceCounts", "", Form::array, Pod::i32, 1}, {{3}}));
        return object("ground", mesh_schema, members);
    }

    ScenePtr finish(const std::vector<Written>& roots) {
        archive.commit(roots);
        return load(path);
    }
    ScenePtr converted(const Scene& scene, const WriteOptions& options = {}) {
        save(scene, folder.path() / "copy.abc", options);
        return load(folder.path() / "copy.abc");
    }
    std::string error_of(const std::vector<Written>& roots) {
        return input_error_of([&] { finish(roots); });
    }

    const Array<Vec3f> triangle{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
    ScratchFolder folder;
    std::filesystem::path path = folder.path() / "made.abc";
    ArchiveWriter archive{path, {}};
};

TEST_F(AlembicRead, ADoorTurnsOnItsHingeBetweenSamples) {
    const ScenePtr scene =
        finish({transform("door", {0x13, 0x50, 0x13}, {{5, 0, 0, 0, -5, 0, 0}, {5, 0, 0, 90, -5, 0, 0}})});
    EXPECT_LT(length(scene->local(0, 0.5) * Vec3d(5, 0, 0) - Vec3d(5, 0, 0)), 1e-12);
    EXPECT_LT(length(scene->local(0, 0.5) * Vec3d(6, 0, 0) - Vec3d(5 + std::sqrt(0.5), 0, -std::sqrt(0.5))), 1e-12);
}

TEST_F(AlembicRead, AnAngleThatWrapsGoesTheShortWay) {
    const ScenePtr scene = finish({transform("wheel", {0x60}, {{170}, {-170}})});
    EXPECT_LT(length(scene->local(0, 0.5) * Vec3d(1, 0, 0) - Vec3d(-1, 0, 0)), 1e-12);
}

TEST_F(AlembicRead, ATransformThatDoesNotInheritStaysPutUnderAMovingParent) {
    const Written free = transform("free", {0x10}, {{1, 2, 3}}, {}, false);
    const ScenePtr scene = finish({transform("parent", {0x10, 0x40}, {{0, 0, 0, 0}, {9, 0, 0, 60}}, {free})});
    EXPECT_EQ(scene->objects()[1].change, Change::values);
    EXPECT_LT(length(scene->world(1, 0.3).position - Vec3d(1, 2, 3)), 1e-12);
}

TEST_F(AlembicRead, ACopyStillIgnoresAParentThatShrinksToNothing) {
    const Written free = transform("free", {0x10}, {{1, 2, 3}}, {}, false);
    const ScenePtr scene = finish({transform("parent", {0x00}, {{1, 1, 1}, {0, 0, 0}}, {free})});
    const Authored copy = converted(*scene, {.unit = 0.5, .up = UpAxis::z})->authored(1, 1);
    EXPECT_EQ(copy.world.value().position, Vec3d(2, -6, 4));
    EXPECT_EQ(copy.times.size(), 1U);
}

TEST_F(AlembicRead, ACopyKeepsEachObjectsTimesAndVisibility) {
    const Description visible{"visible", "", Form::scalar, Pod::i8, 1}, points{"P", "", Form::array, Pod::f32, 3};
    const std::vector<double> cyclic{41, 41.25, 42, 42.25}, irregular{-1, 0.5, 7};
    const Array<Vec3f> a{{0, 0, 0}}, b{{1, 0, 0}};
    const Written still = object("still", points_schema, {property<Vec3f>(points, {a, a, a}, irregular)}, {},
                                 {property<std::int8_t>(visible, {{1}})});
    const ScenePtr copy =
        converted(*finish({object("dust", points_schema, {property<Vec3f>(points, {a, b, a, b}, cyclic)}, {still},
                                  {property<std::int8_t>(visible, {{-1}, {0}, {-1}}, irregular)})}));
    EXPECT_EQ(copy->authored(0, 0).times, Array(cyclic));
    EXPECT_EQ(copy->authored(1, 0).times, Array(irregular));
    EXPECT_EQ(copy->points(0, 42.25).positions, b);
    EXPECT_EQ(copy->points(1, 7).positions, a);
    EXPECT_TRUE(copy->visible(0, 0.4) && !copy->visible(0, 0.5) && copy->visible(1, 0.5) && copy->visible(0, 7));
}

TEST_F(AlembicRead, ACopyKeepsEveryTypeAndListsOfAnyLength) {
    std::vector<Written> all;
    for (int code = 0; code < int(Pod::string); ++code) {
        const Array<std::uint8_t> bytes(std::vector<std::uint8_t>(6 * size_of(Pod(code)), code == 0 ? 1 : 0xA7));
        all.push_back(
            property({std::to_string(code), "geoScope=fvr;note=x", Form::array, Pod(code), 2}, std::vector{bytes}));
    }
    const std::vector user{
        property<std::uint32_t>({"wide", "", Form::array, Pod::wide_string, 1}, {{0xE9, 0, 0x1F600, 'a', 0}}),
        property<float>({"list", "interpretation=point", Form::array, Pod::f32, 2}, {{1, 2}, {1, 2, 3, 4, 5, 6}})};
    const ScenePtr scene = finish(
        {mesh({triangle}, {0, 1, 2},
              {archive.add_compound({".arbGeomParams"}, all), archive.add_compound({".userProperties"}, user)})});
    const ScenePtr copy = converted(*scene);
    for (const double time : {0, 1}) {
        const std::vector<Attribute> before = scene->mesh(0, time).attributes, after = copy->mesh(0, time).attributes;
        ASSERT_EQ(before.size(), 14U);
        expect_same_attributes(before, after);
        for (std::size_t i = 0; i < after.size(); ++i) EXPECT_EQ(after[i].form.notes, before[i].form.notes);
    }
}

TEST_F(AlembicRead, BadCurvesAreRefusedAndNurbsLeftOut) {
    const auto curves = [&](const char* name, std::int32_t count, std::uint8_t basis) {
        return object(
            name, curves_schema,
            {property<Vec3f>({"P", "", Form::array, Pod::f32, 3}, {triangle}),
             property<std::int32_t>({"nVertices", "", Form::array, Pod::i32, 1}, {{count}}),
             property<std::uint8_t>({"curveBasisAndType", "", Form::scalar, Pod::u8, 4}, {{0, 0, basis, 0}})});
    };
    archive.commit({curves("short", 4, 1), curves("odd", 3, 9), object("hood", "AbcGeom_NuPatch_v2", {})});
    WarningLog log;
    const ScenePtr scene = read_scene(path, {}, log);
    EXPECT_CONTAINS(log.text, "NURBS surfaces are not read, so these are left out: /hood");
    EXPECT_CONTAINS(input_error_of([&] { std::ignore = scene->curves(0, 0); }),
                    "made.abc: /short has 3 points for curves that need 4 in sample 0; ");
    EXPECT_CONTAINS(input_error_of([&] { std::ignore = scene->curves(1, 0); }), "/odd has an unknown kind of curve");
}

TEST_F(AlembicRead, ClockwiseFacesAndTheirCornerDataAreTurned) {
    const Written halves =
        property<std::uint16_t>({"h", "geoScope=fvr", Form::array, Pod::f16, 1}, {{0x3C00, 0xC000, 0x3800}});
    const Written wide = property<std::uint32_t>({"w", "", Form::scalar, Pod::wide_string, 1}, {{0xE9, 0x20AC, 0}});
    const Written misfit = property<float>({"m", "geoScope=vtx", Form::array, Pod::f32, 1}, {{1, 2}});
    const Mesh read =
        finish({mesh({triangle}, {0, 1, 2}, {archive.add_compound({".arbGeomParams"}, {halves, wide, misfit})})})
            ->mesh(0, 0);
    EXPECT_EQ(read.corners, (Array<std::int32_t>{2, 1, 0}));
    ASSERT_EQ(read.attributes.size(), 2U);
    EXPECT_EQ(std::get<Array<float>>(read.attributes[0].values), (Array<float>{0.5, -2, 1}));
    EXPECT_EQ(read.attributes[1].text(0), "\xC3\xA9\xE2\x82\xAC");
}

TEST_F(AlembicRead, AnEmptySampleAndAttributesThatFitOnlyTheFirstAreReadInAnyOrder) {
    // The last sample has as many faces as the first has points.
    const std::vector<Array<Vec3f>> positions{triangle, {}, {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}}};
    const Written heat = property<float>({"heat", "geoScope=vtx", Form::array, Pod::f32, 1}, {{1, 2, 3}});
    const ScenePtr scene =
        finish({object("ground", mesh_schema,
                       {property({"P", "", Form::array, Pod::f32, 3}, positions),
                        property<std::int32_t>({".faceIndices", "", Form::array, Pod::i32, 1},
                                               {{0, 1, 2}, {}, {0, 1, 3, 1, 2, 3, 2, 0, 3}}),
                        property<std::int32_t>({".faceCounts", "", Form::array, Pod::i32, 1}, {{3}, {}, {3, 3, 3}}),
                        archive.add_compound({".arbGeomParams"}, {heat})})});
    for (const ScenePtr& file : {scene, converted(*scene)}) {
        for (const int time : {2, 1, 0, 1, 2, 0, 2}) {
            const Mesh read = file->mesh(ObjectId(file->objects().size()) - 1, time);
            EXPECT_EQ(read.positions, positions[time]);
            const Attribute* found = find_attribute(read.attributes, "heat");
            EXPECT_EQ(found != nullptr ? found->element_count() : 0U, time == 0 ? 3U : 0U) << time;
        }
    }
}

TEST_F(AlembicRead, IndexedColoursWithNoIndicesAreTakenInOrderIfThereAreEnough) {
    const auto colours = [&](const std::string& name, const Array<Vec3f>& values, bool has_sample) {
        const std::string notes = "geoScope=vtx;interpretation=rgb";
        const std::vector<Array<std::uint32_t>> indices(has_sample ? 1 : 0);
        return archive.add_compound({name, notes},
                                    {property({".vals", notes, Form::array, Pod::f32, 3}, std::vector{values}),
                                     property({".indices", "", Form::array, Pod::u32, 1}, indices)});
    };
    const Written all = archive.add_compound(
        {".arbGeomParams"},
        {colours("Cd", triangle, true), colours("unsampled", triangle, false), colours("palette", {{1, 0, 0}}, true)});
    const Mesh read = finish({mesh({triangle}, {0, 1, 2}, {all})})->mesh(0, 0);
    ASSERT_EQ(read.attributes.size(), 2U);
    for (const Attribute& attribute : read.attributes) {
        EXPECT_EQ(attribute.scope, Scope::point);
        EXPECT_EQ(attribute.number(2, 2), 1);
    }
}

TEST_F(AlembicRead, NanNamesTheFileTheObjectAndTheSample) {
    const Array<Vec3f> bad{{0, 0, 0}, {1, std::nanf(""), 0}, {0, 0, 1}};
    const ScenePtr scene =
        finish({mesh({triangle, triangle, bad}, {0, 1, 2}), transform("t", {0x60}, {{0}, {infinity}})});
    EXPECT_CONTAINS(input_error_of([&] { std::ignore = scene->mesh(0, 1.5); }),
                    "made.abc: /ground has a position that is NaN or infinite at point 1 in sample 2 (2 s); ");
    EXPECT_CONTAINS(input_error_of([&] { std::ignore = scene->local(1, 1); }),
                    "/t has a value that is NaN or infinite in sample 1");
}

TEST_F(AlembicRead, AFaceOnAMissingPointIsRefused) {
    const ScenePtr scene = finish({mesh({triangle}, {0, 1, 3})});
    EXPECT_CONTAINS(input_error_of([&] { std::ignore = scene->mesh(0, 0); }), "a point that does not exist");
}

TEST_F(AlembicRead, AnInstanceOfItsOwnParentIsRefused) {
    EXPECT_CONTAINS(error_of({transform("a", {0x60}, {{0}}, {instance("b", "/a")})}), "contains itself");
}

TEST_F(AlembicRead, AnInstanceOfNothingIsRefused) {
    EXPECT_CONTAINS(error_of({instance("b", "/gone")}), "/b is an instance of \"/gone\", which the file lacks");
}

TEST_F(AlembicRead, InstancesThatMultiplyWithoutBoundAreRefused) {
    std::vector<Written> roots{transform("0", {0x60}, {{0}})};
    for (int i = 1; i < 70; ++i) {
        const std::string source = fmt::format("/{}", i - 1);
        roots.push_back(transform(std::to_string(i), {0x60}, {{0}}, {instance("a", source), instance("b", source)}));
    }
    EXPECT_CONTAINS(error_of(roots), "which is the limit");
}

TEST_F(AlembicRead, OtherThingsCalledAbcAreNamed) {
    EXPECT_CONTAINS(load_error(folder.write("a.abc", "\x89HDF\r\n\x1a\n")), "HDF5 kind; export it again as Ogawa");
    EXPECT_CONTAINS(load_error(folder.write("a.abc", "version https://git-lfs.github.com/spec/v1\n")), "git lfs pull");
    EXPECT_CONTAINS(load_error(folder.write("a.abc", "X:1\nT:A tune\n")), "is not an Alembic file");
    EXPECT_CONTAINS(load_error(folder.write("a.abc", std::string("Ogawa").append(20, '\0'))), "never finished");
}

/// Reads everything, and sees that what comes back keeps the promises of a mesh.
void read_whole(const std::filesystem::path& path) {
    const ScenePtr scene = load(path);
    for (ObjectId id = 0; id < ObjectId(scene->objects().size()); ++id) {
        for (const double time : {0.0, 0.5, 2.0}) {
            EXPECT_TRUE(is_finite(scene->local(id, time)));
            std::ignore = std::tuple(scene->visible(id, time), scene->points(id, time), scene->camera(id, time),
                                     scene->attributes_at(id, time), polylines(scene->curves(id, time), 2));
            const Mesh mesh = scene->mesh(id, time);
            for (const std::int32_t point : mesh.corners) ASSERT_LT(std::size_t(point), mesh.positions.size());
            std::ignore = triangulate(mesh);
        }
    }
}

TEST_F(AlembicRead, EveryCutIsRefusedAndNoChangedByteCrashes) {
    MemoryScene scene;
    const ObjectId top = scene.add_transform(no_object, "top", {{}, Affine::scaling(2)}, {0, 1});
    std::vector<Mesh> tiles{tile(0), tile(1)};
    tiles[0].attributes = {{"uv", Scope::corner, Meaning::uv, 2, Array<float>{0, 0, 1, 1}, {0, 1, 0, 1, 0, 1, 0}},
                           {"tag", Scope::object, Meaning::plain, 1, Array<std::string>{"rock"}}};
    tiles[0].face_sets = {{"red", {1}}};
    scene.add_mesh(top, "tile", tiles, {0, 1});
    scene.add_points(top, "dust", {{.positions = triangle}});
    scene.add_camera(top, "eye", {.film_operations = {"s"}, .film_channels = {1, 2}});
    scene.add_curves(top, "hair",
                     {{.positions = triangle,
                       .counts = {3},
                       .type = CurveType::variable_order,
                       .orders = {3},
                       .knots = {0, 0, 0, 1, 1, 1}}});
    save(scene, path);
    const std::string whole = read_file(path);
    int refused = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
        for (const int flip : {0x01, 0x80, 0xFF, 0}) {
            file.seekp(std::streamoff(at)).put(char(whole[at] ^ flip)).flush();
            if (flip != 0) refused += int(input_error_of([&] { read_whole(path); }) != "no error");
        }
    }
    EXPECT_GT(refused, 1000);
    for (std::size_t size = whole.size(); size-- > 0;) {
        std::filesystem::resize_file(path, size);
        ASSERT_PRED_FORMAT2(::testing::IsSubstring, "cut short", load_error(path)) << size;
    }
}

}  // namespace
}  // namespace welter::testing
