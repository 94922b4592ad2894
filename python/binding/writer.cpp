#include <map>

#include "cli/input.h"
#include "job.h"
#include "scene/memory_scene.h"
#include "scene/scene_view.h"
#include "scene/solid.h"
#include "scenes.h"
#include "values.h"

namespace welter::python {
namespace {

// Each of these takes the tuple that the reader gives.

Mesh mesh_from(nb::handle parts) {
    Mesh mesh{array_from<Vec3f>(parts[0]), array_from<Vec3f>(parts[1]), array_from<std::int32_t>(parts[4]),
              array_from<std::int32_t>(parts[3]), attributes_from(parts[2])};
    for (const nb::handle set : parts[5])
        mesh.face_sets.push_back({text_from(set[0]), array_from<std::int32_t>(set[1])});
    return mesh;
}

Points points_from(nb::handle parts) {
    return {array_from<Vec3f>(parts[0]), array_from<Vec3f>(parts[1]), array_from<std::uint64_t>(parts[3]),
            attributes_from(parts[2])};
}

Curves curves_from(nb::handle parts) {
    return {array_from<Vec3f>(parts[0]), array_from<Vec3f>(parts[1]),        array_from<std::int32_t>(parts[3]),
            attributes_from(parts[2]),   CurveType(nb::cast<int>(parts[4])), CurveBasis(nb::cast<int>(parts[5])),
            nb::cast<bool>(parts[6]),    array_from<std::uint8_t>(parts[7]), array_from<float>(parts[8]),
            array_from<float>(parts[9])};
}

/// From its nodes and its tetrahedra.
Mesh solid_from(nb::handle parts) {
    const Array<Vec3f> nodes = array_from<Vec3f>(parts[0]);
    const Array<std::int32_t> corners = array_from<std::int32_t>(parts[1]);
    const nb::gil_scoped_release released;
    std::vector<Tetrahedron> tetrahedra(corners.size() / 4);
    for (std::size_t i = 0; i < 4 * tetrahedra.size(); ++i) tetrahedra[i / 4][i % 4] = std::uint32_t(corners[i]);
    return solid_mesh(nodes, std::move(tetrahedra));
}

template <class T>
std::vector<T> samples_from(nb::handle list, T (*convert)(nb::handle)) {
    std::vector<T> samples;
    for (const nb::handle each : list) samples.push_back(convert(each));
    return samples;
}

struct Lens {
    Array<double> times;
    std::vector<Camera> samples;
};

/// A scene whose cameras are given lenses that change.
class WithLenses : public SceneView {
public:
    WithLenses(const ScenePtr& source, std::map<ObjectId, Lens> lenses)
        : SceneView(source), objects_(source->objects()), lenses_(std::move(lenses)) {
        for (const auto& [id, lens] : lenses_) objects_[id].change = Change::values;
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        return lenses_.contains(id) ? lenses_.at(id).times : SceneView::sample_times(id);
    }
    [[nodiscard]] Camera camera(ObjectId id, double time) const override {
        if (!lenses_.contains(id)) return SceneView::camera(id, time);
        const auto& [times, samples] = lenses_.at(id);
        const Bracket at = bracket(times, time);
        return interpolate(samples[at.before], samples[at.after], at.weight);
    }

private:
    std::vector<Object> objects_;
    std::map<ObjectId, Lens> lenses_;
};

/// Gathers objects, and writes them as one file.
class Writer {
public:
    /// `words` are those of a `convert`, whose input is not used.
    explicit Writer(nb::handle words) : arguments_(arguments_from(words)) {
        arguments_.writing.rate = arguments_.rate.value_or(FrameRate());
        cli::check_output_place(arguments_.output);
        check_writable_format(arguments_.output);
    }

    [[nodiscard]] double fps() const { return arguments_.writing.rate.fps(); }

    /// There is one sample, or one for each frame.
    ObjectId add(ObjectId parent, nb::handle name_bytes, nb::handle kind_bytes, nb::handle frames, nb::handle samples) {
        const std::string name = text_from(name_bytes), kind = text_from(kind_bytes);
        std::vector<double> times = array_from<double>(frames).copy();
        for (double& time : times) time = arguments_.writing.rate.time_of(time);
        if (kind == "mesh") return scene_->add_mesh(parent, name, samples_from(samples, mesh_from), times);
        if (kind == "solid") return scene_->add_mesh(parent, name, samples_from(samples, solid_from), times);
        if (kind == "points") return scene_->add_points(parent, name, samples_from(samples, points_from), times);
        if (kind == "curves") return scene_->add_curves(parent, name, samples_from(samples, curves_from), times);
        if (kind == "transform") return scene_->add_transform(parent, name, samples_from(samples, matrix_from), times);
        const std::vector<Camera> cameras = samples_from(samples, camera_from);
        const ObjectId id = scene_->add_camera(parent, name, cameras.at(0));
        if (cameras.size() > 1) lenses_[id] = {times, cameras};
        return id;
    }

    void write(nb::handle listener) const {
        Job job;
        job.run([&] { write_scene(WithLenses(scene_, lenses_), arguments_.output, arguments_.writing, job); },
                arguments_.threads, listener);
    }

private:
    cli::Arguments arguments_;
    std::shared_ptr<MemoryScene> scene_ = std::make_shared<MemoryScene>();
    std::map<ObjectId, Lens> lenses_;
};

}  // namespace

void bind_writer(nb::module_& module) {
    nb::class_<Writer>(module, "Writer")
        .def(nb::init<nb::handle>())
        .def("fps", &Writer::fps)
        .def("add", &Writer::add)
        .def("write", &Writer::write);
}

}  // namespace welter::python
