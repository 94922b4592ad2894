#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "../sample_scenes.h"
#include "formats/alembic/metadata.h"
#include "support/rarities.h"

namespace welter::testing {
namespace {

using Json = nlohmann::json;

/// Every archive beside which lies what Alembic's own library reads from it.
std::vector<std::pair<std::filesystem::path, Json>> archives() {
    std::vector<std::pair<std::filesystem::path, Json>> all;
    for (const char* folder : {"abc", "fluid"}) {
        for (const auto& entry : std::filesystem::directory_iterator(sample_data() / folder)) {
            std::filesystem::path path = entry.path();
            if (path.extension() != ".abc") continue;
            Json expected = Json::parse(std::ifstream(path.replace_extension(".expected.json")));
            if (expected.contains("objects")) all.emplace_back(entry.path(), std::move(expected));
        }
    }
    return all;
}

void expect_close(double actual, const Json& expected) {
    EXPECT_NEAR(actual, expected.get<double>(), 1e-6 * (1 + std::abs(expected.get<double>())));
}

void expect_close(const Vec3d& actual, const Json& expected, int first = 0) {
    for (int axis = 0; axis < 3; ++axis) expect_close(actual[axis], expected[first + axis]);
}

void expect_close(const Affine& actual, const Json& rows) {
    for (int row = 0; row < 3; ++row) expect_close(actual.linear[row], rows, 4 * row);
    expect_close(actual.position, rows, 12);
}

template <class T>
double sum_of(const Array<T>& values) {
    double sum = 0;
    for (const T& value : values) {
        if constexpr (std::is_same_v<T, Vec3f>) sum += double(value.x) + value.y + value.z;
        if constexpr (std::is_arithmetic_v<T>) sum += double(value);
    }
    return sum;
}

/// As Alembic's library prints it.
std::string type_of(const Attribute& attribute) {
    constexpr std::array narrow{"",        "bool_t",   "uint8_t",  "int8_t",    "uint16_t",
                                "int16_t", "uint32_t", "uint64_t", "float16_t", "wstring"};
    constexpr std::array wide{"float32_t", "float64_t", "int32_t", "int64_t", "string"};
    const AttributeForm& form = attribute.form;
    return fmt::format(
        "{}[{}]", form.type == NarrowType::none ? wide.at(attribute.values.index()) : narrow.at(std::size_t(form.type)),
        form.extent);
}

class Comparison {
public:
    explicit Comparison(const Scene& scene) : scene_(scene) {
        for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) ids_[scene.path(id)] = id;
    }

    /// Returns the number of samples that were compared.
    int check(const Json& objects) const {
        int samples = 0;
        std::size_t found = 0;
        for (const Json& object : objects) {
            const std::string path = object["path"];
            SCOPED_TRACE(path);
            samples += int(object["samples"].size());
            if (object["schema"] == "AbcGeom_FaceSet_v1") {
                for (const Json& sample : object["samples"]) check_face_set(path, sample);
                continue;
            }
            ++found;
            check_object(ids_.at(path), object);
            for (const Json& sample : object["samples"]) check_sample(ids_.at(path), sample);
        }
        EXPECT_EQ(found, ids_.size());
        return samples;
    }

private:
    void check_object(ObjectId id, const Json& object) const {
        const Object& ours = scene_.objects()[id];
        const Mesh mesh = scene_.mesh(id, 0);
        const std::string schema = object["schema"];
        const std::array<std::string, 5> schemas{"", mesh.subdivision ? "AbcGeom_SubD_v1" : "AbcGeom_PolyMesh_v1",
                                                 "AbcGeom_Points_v1", "AbcGeom_Camera_v1", "AbcGeom_Curve_v2"};
        const bool is_transform = schema.empty() || schema == "AbcGeom_Xform_v3" || schema == "AbcGeom_Light_v1" ||
                                  schema.starts_with("AbcMaterial");
        EXPECT_EQ(schemas.at(std::size_t(ours.kind)), is_transform ? "" : schema);
        std::vector<std::string> sets;
        sets.reserve(mesh.face_sets.size());
        for (const FaceSet& set : mesh.face_sets) sets.push_back(set.name);
        EXPECT_TRUE(std::ranges::is_permutation(sets, object.value("face_sets", std::vector<std::string>())));
        if (object.contains("curve_type_wrap_basis")) {
            const Curves curves = scene_.curves(id, 0);
            EXPECT_EQ(Json({int(curves.type), int(curves.is_periodic), int(curves.basis)}),
                      object["curve_type_wrap_basis"]);
        }
        check_change(ours.change, object);
        check_times(scene_.authored(id, 0).times, object);
        check_visibility(id, object.value("visible_samples", std::vector{-1}));
    }

    static void check_change(Change change, const Json& object) {
        const std::string topology = object.value("topology", "");
        // Particles that come as a mesh with no faces are homogeneous to Alembic, whatever their count does.
        const bool has_faces = !object["samples"].empty() && object["samples"][0].value("faces", 1) > 0;
        if (topology == "heterogeneous" || (topology == "homogeneous" && has_faces)) {
            EXPECT_EQ(change, topology == "homogeneous" ? Change::values : Change::topology);
        }
        EXPECT_FALSE(topology == "constant" && change == Change::topology);
        if (object.contains("constant")) {
            EXPECT_EQ(change == Change::none, object["constant"].get<bool>());
        }
    }

    static void check_times(const Array<double>& times, const Json& object) {
        if (object["num_samples"] == 0) return;
        ASSERT_EQ(times.size(), object["num_samples"].get<std::size_t>());
        for (const Json& sample : object["samples"])
            EXPECT_NEAR(times[sample["index"]], sample["time"].get<double>(), 1e-7);
    }

    void check_visibility(ObjectId id, std::vector<int> expected) const {
        std::vector<int> found{scene_.authored(id, -infinity).visibility.value()};
        for (const double time : scene_.sample_times(id)) found.push_back(scene_.authored(id, time).visibility.value());
        if (found.size() == expected.size() + 1) {
            found.erase(found.begin());
        } else {
            for (std::vector<int>* list : {&found, &expected})
                list->erase(std::ranges::unique(*list).begin(), list->end());
        }
        EXPECT_EQ(found, expected);
    }

    void check_face_set(const std::string& path, const Json& sample) const {
        const std::size_t slash = path.rfind('/');
        const Mesh mesh = scene_.mesh(ids_.at(path.substr(0, slash)), sample["time"]);
        const auto set = std::ranges::find(mesh.face_sets, path.substr(slash + 1), &FaceSet::name);
        ASSERT_NE(set, mesh.face_sets.end());
        expect_close(double(set->faces.size()), sample["faces"]);
        expect_close(sum_of(set->faces), sample["face_sum"]);
    }

    void check_sample(ObjectId id, const Json& sample) const {
        const double time = sample["time"];
        SCOPED_TRACE(time);
        EXPECT_EQ(scene_.visible(id, time), sample["visible"].get<bool>());
        if (sample.contains("world_matrix")) expect_close(world(id, time), sample["world_matrix"]);
        switch (scene_.objects()[id].kind) {
            case ObjectKind::transform: {
                const std::optional<Affine> free = scene_.authored(id, time).world;
                EXPECT_EQ(!free, sample["inherits"].get<bool>());
                return expect_close(free.value_or(scene_.local(id, time)), sample["matrix"]);
            }
            case ObjectKind::camera:
                return check_camera(scene_.camera(id, time), sample["core"]);
            case ObjectKind::mesh:
                check_shape(scene_.mesh(id, time), world(id, time), sample);
                return check_faces(scene_.mesh(id, time), sample);
            case ObjectKind::points:
                return check_shape(scene_.points(id, time), world(id, time), sample);
            case ObjectKind::curves:
                expect_close(double(scene_.curves(id, time).counts.size()), sample["curves"]);
                return check_shape(scene_.curves(id, time), world(id, time), sample);
        }
    }

    static void check_camera(const Camera& c, const Json& core) {
        const std::array ours{
            c.focal_length, c.aperture_width / 10, c.offset_x / 10, c.aperture_height / 10, c.offset_y / 10,
            c.squeeze,      c.overscan[0],         c.overscan[1],   c.overscan[2],          c.overscan[3],
            c.f_stop,       c.focus_distance,      c.shutter_open,  c.shutter_close,        c.near_clip,
            c.far_clip};
        for (std::size_t i = 0; i < ours.size(); ++i) expect_close(ours[i], core[i]);
    }

    static void check_faces(const Mesh& mesh, const Json& sample) {
        expect_close(double(mesh.face_sizes.size()), sample["faces"]);
        expect_close(double(triangulate(mesh).size()), sample["triangles"]);
        const bool has_spare_corners = sample["corners"] > int(sample["triangles"]) + 2 * int(sample["faces"]);
        if (has_spare_corners) return;
        expect_close(double(mesh.corners.size()), sample["corners"]);
        expect_close(sum_of(mesh.corners), sample["index_sum"]);
    }

    /// The expected values take each parent at its nearest sample, and at the earlier of two.
    [[nodiscard]] Affine world(ObjectId id, double time) const {
        if (id == no_object) return {};
        const Array<double> times = scene_.sample_times(id);
        const double nearest = times.empty() ? time : times[bracket(times, time - 1e-9).nearest()];
        return world(scene_.objects()[id].parent, time) * scene_.local(id, nearest);
    }

    template <class Shape>
    static void check_shape(const Shape& shape, const Affine& to_world, const Json& sample) {
        expect_close(double(shape.positions.size()), sample["points"]);
        Vec3d local_sum, world_sum;
        Boundsd box;
        for (const Vec3f& position : shape.positions) {
            local_sum += Vec3d(position);
            world_sum += to_world * Vec3d(position);
            box.add(to_world * Vec3d(position));
        }
        expect_close(local_sum, sample["local_sum"]);
        expect_close(world_sum, sample["world_sum"]);
        ASSERT_EQ(box.empty(), sample["world_bounds"].is_null());
        if (!box.empty()) expect_close(box.low, sample["world_bounds"][0]);
        if (!box.empty()) expect_close(box.high, sample["world_bounds"][1]);
        for (const char* list : {"attributes", "arbGeomParams"}) {
            for (const Json& attribute : sample[list]) check_attribute(shape, attribute);
        }
    }

    template <class T>
    static void check_list(const Array<T>& values, const Json& expected, std::size_t extent = 1) {
        EXPECT_EQ(values.size(), expected["count"].get<std::size_t>() * extent);
        expect_close(sum_of(values), expected["sum"]);
    }

    template <class Shape>
    static void check_attribute(const Shape& shape, const Json& expected) {
        const std::string name = expected["name"];
        SCOPED_TRACE(expected.dump());
        if (expected.value("count", 1) == 0) return;
        if (name == ".velocities") return check_list(shape.velocities, expected);
        if constexpr (std::is_same_v<Shape, Points>) {
            if (name == ".pointIds") return check_list(shape.ids, expected);
        }
        const Attribute* attribute =
            find_attribute(shape.attributes, name == ".widths" || name == "width" ? "widths" : name);
        ASSERT_NE(attribute, nullptr);
        const AttributeForm& form = attribute->form;
        EXPECT_EQ(type_of(*attribute), expected["type"].get<std::string>());
        EXPECT_EQ(form.is_scalar               ? "scalar"
                  : attribute->indices.empty() ? "array"
                                               : "indexed",
                  expected["kind"].get<std::string>());
        EXPECT_EQ(alembic::metadata_value(form.notes, "interpretation"), expected["interpretation"].get<std::string>());
        EXPECT_EQ(std::to_string(alembic::array_extent(form.notes)), expected.value("array_extent", "1"));
        // Where the file gives no scope, a copy may give the one that suits.
        if (const std::string scope = expected["scope"]; !scope.empty()) {
            EXPECT_EQ(alembic::metadata_value(form.notes, "geoScope"), scope);
        }
        if (form.is_scalar) return;
        std::visit([&](const auto& values) { check_list(values, expected, form.extent); }, attribute->values);
        EXPECT_EQ(attribute->indices.size(), expected.value("index_count", 0U));
        expect_close(sum_of(attribute->indices), expected.value("index_sum", Json(0)));
    }

    const Scene& scene_;
    std::map<std::string, ObjectId> ids_;
};

/// What the reference library's summary leaves out.
void expect_same_details(const Scene& original, const Scene& copy) {
    for (ObjectId id = 0; id < ObjectId(original.objects().size()); ++id) {
        SCOPED_TRACE(original.path(id));
        const ObjectId twin = object_at(copy, original.path(id));
        const Array<double> times = original.sample_times(id);
        const double time = times.empty() ? 0 : times[times.size() / 3];
        expect_same_attributes(original.attributes_at(id, time), copy.attributes_at(twin, time));
        expect_same_attributes(original.mesh(id, time).attributes, copy.mesh(twin, time).attributes);
        EXPECT_TRUE(original.mesh(id, time).subdivision == copy.mesh(twin, time).subdivision);
        EXPECT_TRUE(original.curves(id, time) == copy.curves(twin, time));
        EXPECT_EQ(original.camera(id, time).film_operations, copy.camera(twin, time).film_operations);
        EXPECT_EQ(original.camera(id, time).film_channels, copy.camera(twin, time).film_channels);
    }
}

TEST(AlembicRealFiles, ReadAsTheReferenceLibraryDoesBeforeAndAfterWriting) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const ScratchFolder folder;
    int samples = 0;
    for (const auto& [path, expected] : archives()) {
        SCOPED_TRACE(path);
        const ScenePtr original = load(path);
        samples += Comparison(*original).check(expected["objects"]);
        SCOPED_TRACE("after writing");
        save(*original, folder.path() / "copy.abc");
        const ScenePtr copy = load(folder.path() / "copy.abc");
        std::ignore = Comparison(*copy).check(expected["objects"]);
        expect_same_details(*original, *copy);
    }
    EXPECT_GE(samples, 400);
}

TEST(AlembicRealFiles, FacesPointOutwards) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const ScenePtr scene = load(sample_data() / "abc/cortex_sphereWithShadingGroups.abc");
    const Mesh sphere = scene->mesh(object_at(*scene, "/pSphere1/pSphereShape1"), 0);
    double volume = 0;
    for (const FaceTriangle& triangle : triangulate(sphere)) {
        const auto at = [&](int i) { return Vec3d(sphere.positions[sphere.corners[triangle.corners[i]]]); };
        volume += dot(at(0), cross(at(1), at(2))) / 6;
    }
    EXPECT_NEAR(volume, 4 * pi / 3, 0.15);
}

TEST(AlembicRealFiles, Hdf5IsRefusedByName) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const std::string error = load_error(sample_data() / "abc/alembic_hdf5_cube.abc");
    EXPECT_CONTAINS(error, "alembic_hdf5_cube.abc: is Alembic of the old HDF5 kind");
    EXPECT_CONTAINS(error, "abcconvert -toOgawa");
}

}  // namespace
}  // namespace welter::testing
