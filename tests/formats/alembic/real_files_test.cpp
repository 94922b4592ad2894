#include <map>
#include <nlohmann/json.hpp>

#include "../sample_scenes.h"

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

class Comparison {
public:
    explicit Comparison(const Scene& scene) : scene_(scene) {
        for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) ids_[scene.path(id)] = id;
    }

    /// Returns the number of samples that were compared.
    int check(const Json& object) {
        const std::string path = object["path"], schema = object["schema"];
        SCOPED_TRACE(path);
        if (schema == "AbcGeom_Curve_v2") return 0;
        for (const Json& sample : object["samples"]) {
            if (schema == "AbcGeom_FaceSet_v1") {
                check_face_set(path, sample);
            } else {
                check_sample(ids_.at(path), sample);
            }
        }
        if (object.value("topology", "") == "heterogeneous") {
            EXPECT_EQ(scene_.objects()[ids_.at(path)].change, Change::topology);
        }
        return int(object["samples"].size());
    }

private:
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
        if (sample.contains("core")) {
            expect_close(scene_.camera(id, time).focal_length, sample["core"][0]);
            expect_close(scene_.camera(id, time).aperture_height / 10, sample["core"][3]);
            expect_close(scene_.camera(id, time).far_clip, sample["core"][15]);
        } else if (sample.contains("corners")) {
            const Mesh mesh = scene_.mesh(id, time);
            check_shape(mesh, world(id, time), sample);
            expect_close(double(mesh.face_sizes.size()), sample["faces"]);
            expect_close(double(triangulate(mesh).size()), sample["triangles"]);
            const bool has_spare_corners = sample["corners"] > int(sample["triangles"]) + 2 * int(sample["faces"]);
            if (has_spare_corners) return;
            expect_close(double(mesh.corners.size()), sample["corners"]);
            expect_close(sum_of(mesh.corners), sample["index_sum"]);
        } else if (sample.contains("points")) {
            check_shape(scene_.points(id, time), world(id, time), sample);
        }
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
        for (const Vec3f& position : shape.positions) {
            local_sum += Vec3d(position);
            world_sum += to_world * Vec3d(position);
        }
        expect_close(local_sum, sample["local_sum"]);
        expect_close(world_sum, sample["world_sum"]);
        for (const char* list : {"attributes", "arbGeomParams"}) {
            for (const Json& attribute : sample[list]) check_attribute(shape, attribute);
        }
    }

    template <class Shape>
    static void check_attribute(const Shape& shape, const Json& expected) {
        const std::string name = expected["name"];
        SCOPED_TRACE(name);
        if (expected.value("count", 0) == 0) return;
        if (name == ".velocities") return expect_close(sum_of(shape.velocities), expected["sum"]);
        if constexpr (std::is_same_v<Shape, Points>) {
            if (name == ".pointIds") return expect_close(sum_of(shape.ids), expected["sum"]);
        }
        const Attribute* attribute = find_attribute(shape.attributes, name == ".widths" ? "widths" : name);
        ASSERT_NE(attribute, nullptr) << expected.dump();
        expect_close(std::visit([](const auto& values) { return sum_of(values); }, attribute->values), expected["sum"]);
        expect_close(sum_of(attribute->indices), expected.value("index_sum", Json(0)));
    }

    const Scene& scene_;
    std::map<std::string, ObjectId> ids_;
};

int compare(const Scene& scene, const Json& expected) {
    Comparison comparison(scene);
    int samples = 0;
    for (const Json& object : expected["objects"]) samples += comparison.check(object);
    return samples;
}

TEST(AlembicRealFiles, ReadAsTheReferenceLibraryDoesBeforeAndAfterWriting) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const ScratchFolder folder;
    int samples = 0;
    for (const auto& [path, expected] : archives()) {
        SCOPED_TRACE(path);
        const ScenePtr original = load(path);
        samples += compare(*original, expected);
        SCOPED_TRACE("after writing");
        save(*original, folder.path() / "copy.abc");
        compare(*load(folder.path() / "copy.abc"), expected);
    }
    EXPECT_GT(samples, 300);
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

TEST(AlembicRealFiles, CurvesAreLeftOutWithAWarning) {
    SKIP_WITHOUT_SAMPLE_DATA();
    WarningLog log;
    std::ignore = read_scene(sample_data() / "abc/cortex_curves.abc", {}, log);
    EXPECT_CONTAINS(log.text, "curves and NURBS are not read");
}

}  // namespace
}  // namespace welter::testing
