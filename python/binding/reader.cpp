#include "cli/input.h"
#include "cli/report.h"
#include "job.h"
#include "scene/armature.h"
#include "scenes.h"
#include "values.h"

namespace welter::python {
namespace {

template <class Work>
auto without_gil(const Work& work) {
    const nb::gil_scoped_release released;
    return work();
}

/// A take or a geometry file, sampled at frames.
class Reader {
public:
    /// `words` are those of a `bake`, which has every flag for both.
    Reader(nb::handle words, nb::handle listener) {
        cli::Arguments arguments = arguments_from(words);
        arguments.input = arguments.inputs.at(0);
        const auto open = [&] {
            if (cli::names_take(arguments)) take_ = cli::open_take(arguments);
            footage_ = take_ ? cli::footage_of_take(*take_, arguments, job_) : cli::footage_of_file(arguments, job_);
            if (footage_.times.empty()) footage_.times = scene().all_sample_times();
        };
        job_.run(open, arguments.threads, listener);
    }

    [[nodiscard]] nb::tuple describe() const {
        nb::list objects, layers;
        for (const Object& each : scene().objects())
            objects.append(nb::make_tuple(str_of(each.name), each.parent, cli::name_of(each.kind), int(each.change)));
        for (std::size_t i = 0; take_ && i < take_->layers().size(); ++i)
            layers.append(nb::make_tuple(str_of(take_->layers()[i].name), str_of(take_->layers()[i].kind)));
        return nb::make_tuple(footage_.rate.fps(), array_of<double>(footage_.times), footage_.take.value_or(0), objects,
                              layers);
    }

    [[nodiscard]] nb::list events(std::size_t layer) const {
        nb::list list;
        for (const Event& each : without_gil([&] { return take_.value().events(layer); })) {
            list.append(nb::make_tuple(
                each.time, str_of(each.element), str_of(each.part), str_of(each.kind), str_of(each.cause),
                nb::make_tuple(each.position.x, each.position.y, each.position.z), each.strength));
        }
        return list;
    }

    [[nodiscard]] nb::object times(ObjectId id) const {
        return array_of<double>(without_gil([&] { return scene().world_sample_times(id); }));
    }

    [[nodiscard]] nb::object matrix(ObjectId id, double frame, bool is_local) const {
        const double time = time_of(frame);
        const Affine matrix = without_gil([&] { return is_local ? scene().local(id, time) : scene().world(id, time); });
        return array_of_matrices({&matrix, 1});
    }

    [[nodiscard]] bool visible(ObjectId id, double frame) const { return sample(&Scene::visible, id, frame); }

    [[nodiscard]] nb::object positions(ObjectId id, double frame) const {
        return array_of(sample(&Scene::positions, id, frame));
    }

    [[nodiscard]] nb::list attributes(ObjectId id, double frame) const {
        return list_of_attributes(sample(&Scene::attributes_at, id, frame));
    }

    [[nodiscard]] nb::dict camera(ObjectId id, double frame) const {
        return dict_of_camera(sample(&Scene::camera, id, frame));
    }

    [[nodiscard]] nb::tuple mesh(ObjectId id, double frame) const {
        const Mesh mesh = sample(&Scene::mesh, id, frame);
        nb::dict face_sets;
        for (const FaceSet& set : mesh.face_sets) face_sets[str_of(set.name)] = array_of(set.faces);
        return nb::make_tuple(array_of(mesh.positions), array_of(mesh.velocities), list_of_attributes(mesh.attributes),
                              array_of(mesh.corners), array_of(mesh.face_sizes), face_sets);
    }

    [[nodiscard]] nb::object triangles(ObjectId id, double frame) const {
        return array_of<std::int32_t>(without_gil([&] {
            const Mesh mesh = scene().mesh(id, time_of(frame));
            std::vector<std::int32_t> points;
            for (const FaceTriangle& triangle : triangulate(mesh)) {
                for (const std::int32_t corner : triangle.corners) points.push_back(mesh.corners[corner]);
            }
            return points;
        }));
    }

    [[nodiscard]] nb::tuple solid(ObjectId id, double frame) const {
        const Mesh mesh = sample(&Scene::mesh, id, frame);
        return nb::make_tuple(array_of(mesh.positions), array_of(mesh.inner_points), array_of(mesh.tetrahedra));
    }

    [[nodiscard]] nb::tuple points(ObjectId id, double frame) const {
        const Points points = sample(&Scene::points, id, frame);
        return nb::make_tuple(array_of(points.positions), array_of(points.velocities),
                              list_of_attributes(points.attributes), array_of(points.ids));
    }

    [[nodiscard]] nb::tuple curves(ObjectId id, double frame) const {
        const Curves curves = sample(&Scene::curves, id, frame);
        return nb::make_tuple(array_of(curves.positions), array_of(curves.velocities),
                              list_of_attributes(curves.attributes), array_of(curves.counts), int(curves.type),
                              int(curves.basis), curves.is_periodic, array_of(curves.orders), array_of(curves.knots),
                              array_of(curves.weights));
    }

    /// None unless it is a mesh that joints alone move. Stand-ins are left out.
    [[nodiscard]] nb::object joints(ObjectId id, double frame) const {
        const Skinning skinning = sample(&Scene::skinning, id, frame);
        if (skinning.armature == nullptr) return nb::none();
        nb::list names, parents;
        for (const Armature::Bone& bone : skinning.armature->joints) {
            if (bone.original >= 0) break;
            names.append(str_of(bone.name));
            parents.append(bone.parent);
        }
        return nb::make_tuple(names, parents, array_of_matrices(std::span(skinning.joints).first(names.size())));
    }

private:
    [[nodiscard]] const Scene& scene() const { return *footage_.scene; }
    [[nodiscard]] double time_of(double frame) const { return footage_.rate.time_of(frame); }

    template <class T>
    [[nodiscard]] T sample(T (Scene::*method)(ObjectId, double) const, ObjectId id, double frame) const {
        return without_gil([&] { return (scene().*method)(id, time_of(frame)); });
    }

    /// Outlives the scene, which may keep it to report to.
    Job job_;
    std::optional<Take> take_;
    cli::Footage footage_;
};

}  // namespace

void bind_reader(nb::module_& module) {
    nb::class_<Reader>(module, "Reader")
        .def(nb::init<nb::handle, nb::handle>())
        .def("describe", &Reader::describe)
        .def("events", &Reader::events)
        .def("times", &Reader::times)
        .def("matrix", &Reader::matrix)
        .def("visible", &Reader::visible)
        .def("positions", &Reader::positions)
        .def("attributes", &Reader::attributes)
        .def("camera", &Reader::camera)
        .def("mesh", &Reader::mesh)
        .def("triangles", &Reader::triangles)
        .def("solid", &Reader::solid)
        .def("points", &Reader::points)
        .def("curves", &Reader::curves)
        .def("joints", &Reader::joints);
}

}  // namespace welter::python
