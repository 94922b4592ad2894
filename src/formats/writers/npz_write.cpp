#include <fmt/format.h>

#include <utility>

#include "core/hash.h"
#include "formats/writers/npz_archive.h"
#include "formats/writers/sampling.h"
#include "formats/writers/writers.h"

namespace welter {
namespace writers {
namespace {

/// Rises when a key of docs/files.md goes or changes its meaning.
constexpr std::int32_t npz_version = 1;

NpyFile npy_vectors(const Array<Vec3f>& vectors) {
    return npy_file("<f4", {vectors.size(), 3}, std::as_bytes(std::span(vectors)));
}

NpyFile npy_flags(std::span<const std::uint8_t> flags, const NpyShape& shape) {
    return npy_file("|b1", shape, std::as_bytes(flags));
}

template <class T>
NpyFile npy_value(const T& value) {
    return npy_file(std::span(&value, 1), {});
}

/// A row for each element.
NpyFile npy_attribute(const Attribute& attribute) {
    const auto width = std::size_t(attribute.width), count = attribute.element_count();
    const auto rows = [&]<class T>(const Array<T>& values) {
        std::vector<T> picked;
        for (const std::size_t index : attribute.indices)
            picked.insert(picked.end(), values.begin() + index * width, values.begin() + (index + 1) * width);
        const std::span<const T> all = picked.empty() ? std::span<const T>(values) : picked;
        return npy_file(all.first(count * width), {count, width});
    };
    return std::visit(rows, attribute.values);
}

void append_rows(std::vector<double>& numbers, const Affine& m) {
    for (int row = 0; row < 3; ++row)
        numbers.insert(numbers.end(), {m.linear.x[row], m.linear.y[row], m.linear.z[row], m.position[row]});
    numbers.insert(numbers.end(), {0, 0, 0, 1});
}

class NpzWriter {
public:
    NpzWriter(const Scene& scene, const std::filesystem::path& path)
        : scene_(scene), archive_(path), records_(scene.objects().size()) {}

    void write(const WriteOptions& options, const std::string& task, Reporter& reporter) {
        write_contents(options);
        Agenda agenda;
        for (ObjectId id = 0; id < std::ssize(records_); ++id) {
            const std::vector<double> times = times_to_write(scene_.world_sample_times(id), options);
            records_[id].count = times.size();
            archive_.add(fmt::format("{}/times", id), npy_list(times));
            agenda.add(id, times);
        }
        agenda.run(task, reporter, [&](std::size_t id, double time) { add_sample(ObjectId(id), time); });
        archive_.commit();
    }

private:
    /// An object's samples so far.
    struct Record {
        std::size_t count = 0;
        std::vector<std::uint8_t> visible;
        std::vector<double> locals, worlds;
        std::map<std::string, std::vector<double>> lens;
        /// For each field and sample, the number of its data or -1.
        std::map<std::string, std::vector<std::int32_t>> fields;
    };

    void write_contents(const WriteOptions& options) {
        std::vector<std::string> paths, kinds, changes;
        std::vector<std::int32_t> parents;
        for (const Object& object : scene_.objects()) {
            paths.push_back(scene_.path(ObjectId(paths.size())));
            kinds.emplace_back(
                std::array{"transform", "mesh", "points", "camera", "curves"}.at(std::size_t(object.kind)));
            changes.emplace_back(std::array{"none", "values", "topology"}.at(std::size_t(object.change)));
            parents.push_back(object.parent);
        }
        archive_.add("version", npy_value(npz_version));
        archive_.add("fps", npy_value(options.rate.fps()));
        archive_.add("unit", npy_value(options.unit));
        archive_.add("up", npy_value(std::string(options.up == UpAxis::z ? "z" : "y")));
        archive_.add("paths", npy_list(std::as_const(paths)));
        archive_.add("kinds", npy_list(std::as_const(kinds)));
        archive_.add("changes", npy_list(std::as_const(changes)));
        archive_.add("parents", npy_list(std::as_const(parents)));
    }

    /// For the sample that is being added.
    void add_field(Record& record, const std::string& name, const NpyFile& array) {
        const auto [entry, is_new] = data_.try_emplace(hash_of(array), std::int32_t(data_.size()));
        if (is_new) archive_.add(fmt::format("data/{}", entry->second), array);
        record.fields.try_emplace(name, record.count, -1).first->second[record.visible.size()] = entry->second;
    }

    void add_attributes(Record& record, const std::vector<Attribute>& attributes, const char* face = "face") {
        for (const Attribute& attribute : attributes) {
            const char* scope = std::array{"object", face, "point", "corner"}.at(std::size_t(attribute.scope));
            add_field(record, fmt::format("attributes/{}/{}", scope, attribute.name), npy_attribute(attribute));
        }
    }

    template <class Shape>
    void add_shape(Record& record, const Shape& shape) {
        add_field(record, "positions", npy_vectors(shape.positions));
        if (!shape.velocities.empty()) add_field(record, "velocities", npy_vectors(shape.velocities));
        add_attributes(record, shape.attributes, std::is_same_v<Shape, Curves> ? "curve" : "face");
    }

    void add_mesh(Record& record, const Mesh& mesh) {
        add_shape(record, mesh);
        add_field(record, "face_sizes", npy_list(mesh.face_sizes));
        add_field(record, "corners", npy_list(mesh.corners));
        for (const FaceSet& set : mesh.face_sets) add_field(record, "face_sets/" + set.name, npy_list(set.faces));
        if (mesh.tetrahedra.empty()) return;
        add_field(record, "tetrahedra", npy_file(std::span(mesh.tetrahedra), {mesh.tetrahedra.size() / 4, 4}));
        add_field(record, "inner_points", npy_vectors(mesh.inner_points));
    }

    void add_fields(Record& record, ObjectId id, double time) {
        const ObjectKind kind = scene_.objects()[id].kind;
        if (kind == ObjectKind::mesh) {
            add_mesh(record, scene_.mesh(id, time));
        } else if (kind == ObjectKind::points) {
            const Points points = scene_.points(id, time);
            add_shape(record, points);
            if (!points.ids.empty()) add_field(record, "ids", npy_list(points.ids));
        } else if (kind == ObjectKind::curves) {
            const Curves lines = polylines(scene_.curves(id, time), curve_steps);
            add_shape(record, lines);
            add_field(record, "counts", npy_list(lines.counts));
            add_field(record, "periodic", npy_flags(std::array{std::uint8_t(lines.is_periodic)}, {}));
        } else {
            add_attributes(record, scene_.attributes_at(id, time));
        }
    }

    void add_sample(ObjectId id, double time) {
        const Object& object = scene_.objects()[id];
        Record& record = records_[id];
        const bool changes = is_shape(object.kind) ? object.change != Change::none : object.attributes_change;
        if (changes || record.visible.empty()) add_fields(record, id, time);
        append_rows(record.worlds, scene_.world(id, time));
        if (object.kind == ObjectKind::transform) append_rows(record.locals, scene_.local(id, time));
        if (object.kind == ObjectKind::camera) {
            const Camera camera = scene_.camera(id, time);
            for (const auto& [name, number] : camera_numbers) record.lens[name].push_back(camera.*number);
        }
        record.visible.push_back(scene_.visible(id, time) ? 1 : 0);
        if (record.visible.size() < record.count) return;
        if (!changes) {
            for (auto& [name, numbers] : record.fields) numbers.assign(record.count, std::int32_t(numbers.front()));
        }
        write_record(id, std::exchange(record, {}));
    }

    void write_record(ObjectId id, const Record& record) {
        const auto add = [&](const std::string& name, const NpyFile& array) {
            archive_.add(fmt::format("{}/{}", id, name), array);
        };
        add("visible", npy_flags(record.visible, {record.count}));
        add("world", npy_file(std::span(record.worlds), {record.count, 4, 4}));
        if (!record.locals.empty()) add("local", npy_file(std::span(record.locals), {record.count, 4, 4}));
        for (const auto& [name, numbers] : record.lens) add(name, npy_list(numbers));
        for (const auto& [name, numbers] : record.fields) add(name, npy_list(numbers));
    }

    const Scene& scene_;
    NpzArchive archive_;
    std::vector<Record> records_;
    std::map<Hash, std::int32_t> data_;
};

}  // namespace
}  // namespace writers

void write_npz(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter) {
    writers::NpzWriter(scene, path).write(options, "writing " + path.filename().string(), reporter);
}

}  // namespace welter
