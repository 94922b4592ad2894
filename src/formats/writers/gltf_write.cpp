#include <fmt/format.h>

#include <set>

#include "core/text.h"
#include "formats/writers/gltf_figures.h"
#include "formats/writers/gltf_mesh.h"
#include "formats/writers/sampling.h"
#include "formats/writers/writers.h"

namespace welter {
namespace writers {
namespace {

/// Each takes a weight in every sample.
constexpr std::size_t most_morph_samples = 1000;

Json extras_of(const std::vector<Attribute>& attributes) {
    Json extras = Json::object();
    for (const Attribute& attribute : attributes) {
        const Json values = std::visit([](const auto& array) { return Json(array.copy()); }, attribute.values);
        Json list = attribute.indices.empty() ? values : Json::array();
        for (const std::size_t index : attribute.indices) {
            for (int i = 0; i < attribute.width; ++i) list.push_back(values[index * attribute.width + i]);
        }
        extras[attribute.name] = list.size() == 1 ? list.front() : list;
    }
    return extras;
}

double earliest_time(const Scene& scene, const WriteOptions& options) {
    return times_to_write(options.times.empty() ? scene.all_sample_times() : options.times, options).front();
}

class GltfWriter {
public:
    GltfWriter(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options, Reporter& reporter)
        : scene_(scene),
          options_(options),
          reporter_(reporter),
          place_{path},
          task_("writing " + path.filename().string()),
          start_(earliest_time(scene, options)),
          shift_(std::max(-start_, 0.0)),
          document_(path),
          tracks_(document_, place_, shift_) {}

    void write() {
        std::vector<Figure> figures = figures_of(scene_, start_);
        std::erase_if(figures, [&](const Figure& figure) { return !GltfFigures::suits(scene_, figure, options_); });
        std::set<ObjectId> skinned;
        for (const Figure& figure : figures) skinned.insert(figure.meshes.begin(), figure.meshes.end());
        const std::int64_t count = std::ssize(scene_.objects()), total = count + std::ssize(figures);
        std::int64_t done = 0;
        for (ObjectId id = 0; id < count; ++id) {
            add_object(id, skinned.contains(id));
            reporter_.progress(task_, ++done, total);
        }
        GltfFigures skins(scene_, options_, nodes_, document_, tracks_);
        for (const Figure& figure : figures) {
            if (!skins.add(figure)) sheared_.push_back(scene_.path(figure.meshes.front()));
            reporter_.progress(task_, ++done, total);
        }
        add_morphs();
        if (!changing_.empty() && figures.empty() && !has_shapes_) {
            throw InputError(place_, fmt::format("glTF cannot hold topology that changes, as that of {} does; write "
                                                 ".npz or .abc, or one frame with --frames",
                                                 listed(changing_, 3)));
        }
        document_.commit({{"fps", options_.rate.fps()}, {"time_shift", shift_}});
        warn_of_losses();
    }

private:
    struct Morph {
        ObjectId id = 0;
        GltfMesh mesh;
        std::vector<double> times;
        /// For each of those so far.
        std::vector<int> targets;
    };

    [[nodiscard]] std::vector<double> times_of(ObjectId id) const {
        const bool is_still = scene_.objects()[id].change == Change::none;
        return is_still ? std::vector{start_} : times_to_write(scene_.sample_times(id), options_);
    }

    void add_object(ObjectId id, bool is_skinned) {
        const Object& object = scene_.objects()[id];
        const int parent = object.parent == no_object ? -1 : nodes_[object.parent];
        if (object.kind == ObjectKind::transform) {
            const int node = document_.add_node(parent, object.name);
            if (const Json extras = extras_of(scene_.attributes_at(id, start_)); !extras.empty())
                document_.set(node, "extras", extras);
            const std::vector<double> times = times_of(id);
            std::vector<Affine> matrices(times.size());
            std::ranges::transform(times, matrices.begin(), [&](double time) { return scene_.local(id, time); });
            nodes_.push_back(tracks_.move(node, object.name, times, matrices));
            return;
        }
        const std::optional showing = is_skinned ? std::nullopt : std::optional(Showing(scene_, id, options_));
        const bool blinks = showing && is_shape(object.kind) && showing->ever() && !showing->always();
        // This is how a node with a mesh or a camera is read.
        const bool is_of_parent = parent >= 0 && !is_skinned && !blinks &&
                                  scene_.objects()[object.parent].kind == ObjectKind::transform &&
                                  object.name == scene_.objects()[object.parent].name + "Shape";
        nodes_.push_back(is_of_parent ? parent : document_.add_node(parent, object.name));
        if (object.kind == ObjectKind::camera) return add_camera(id);
        if (blinks) tracks_.show(nodes_[id], showing->times, showing->is_shown, 1);
        if (showing && showing->ever()) add_shape(id);
    }

    void add_camera(ObjectId id) {
        const std::vector<double> times = times_of(id);
        const Camera lens = scene_.camera(id, times.front());
        const auto zooms = [&](double time) { return scene_.camera(id, time).focal_length != lens.focal_length; };
        if (lens.offset_x != 0 || lens.offset_y != 0 || std::ranges::any_of(times, zooms))
            lenses_.push_back(scene_.path(id));
        Json perspective{{"yfov", 2 * trig::atan2(lens.aperture_height / 2, lens.focal_length)},
                         {"znear", lens.near_clip > 0 ? lens.near_clip : Camera{}.near_clip}};
        if (lens.aperture_width > 0 && lens.aperture_height > 0)
            perspective["aspectRatio"] = lens.aperture_width / lens.aperture_height;
        if (lens.far_clip > perspective["znear"].get<double>()) perspective["zfar"] = lens.far_clip;
        const Json camera{{"name", scene_.objects()[id].name}, {"type", "perspective"}, {"perspective", perspective}};
        document_.set(nodes_[id], "camera", document_.add("cameras", camera));
    }

    void add_shape(ObjectId id) {
        const Object& object = scene_.objects()[id];
        const std::vector<double> times = times_of(id);
        if (times.size() > 1 && object.change == Change::topology) return changing_.push_back(scene_.path(id));
        GltfMesh mesh(document_, scene_, id, times.front());
        if (mesh.empty()) return;
        has_shapes_ = true;
        if (times.size() == 1) return document_.set(nodes_[id], "mesh", mesh.finish(object.name));
        morph_bytes_ += (times.size() - 1) * (mesh.vertex_count() * sizeof(Vec3f) + times.size() * sizeof(float));
        if (times.size() > most_morph_samples || morph_bytes_ > GltfDocument::most_bytes) {
            throw InputError(place_,
                             fmt::format("{} deforms over {} samples, and morph targets are limited to {} for a "
                                         "mesh and 2 GB in all; choose fewer --frames, or write .npz or .abc",
                                         scene_.path(id), times.size(), most_morph_samples));
        }
        morphs_.push_back({id, std::move(mesh), times});
    }

    void add_morphs() {
        Agenda agenda;
        for (std::size_t i = 0; i < morphs_.size(); ++i) agenda.add(i, morphs_[i].times);
        agenda.run(task_, reporter_, [&](std::size_t i, double time) {
            morphs_[i].targets.push_back(morphs_[i].mesh.add_target(scene_, morphs_[i].id, time));
        });
        for (auto& [id, mesh, times, targets] : morphs_) {
            document_.set(nodes_[id], "mesh", mesh.finish(scene_.objects()[id].name));
            const std::size_t count = mesh.target_count();
            if (count == 0) continue;
            std::vector<float> weights(times.size() * count);
            for (std::size_t i = 0; i < times.size(); ++i) {
                if (targets[i] >= 0) weights[i * count + targets[i]] = 1;
            }
            document_.animate(nodes_[id], "weights", tracks_.add_times(times), weights, 1);
        }
    }

    void warn_of_losses() const {
        const auto warn = [&](const std::vector<std::string>& paths, std::string_view fault, std::string_view remedy) {
            if (!paths.empty())
                reporter_.warn(fmt::format("{}: {} {}; {}", place_.file, fault, listed(paths, 3), remedy));
        };
        warn(changing_, "glTF cannot hold topology that changes, which leaves out", "write .npz or .abc for that");
        warn(lenses_, "glTF has no zoom or film offset, so those are lost from", "write .abc to keep them");
        warn(sheared_, "glTF's joints cannot shear, which shifts the skin of", "write .abc to keep it exact");
        if (shift_ > 0) {
            reporter_.warn(fmt::format("{}: glTF has no negative times, so frame {:g} is its time 0", place_.file,
                                       options_.rate.frame_of(start_)));
        }
        if (options_.unit != 1 || options_.up != UpAxis::y) {
            reporter_.warn(place_.file +
                           ": programs take glTF as metres with Y up, and this is not; leave out --unit "
                           "and --up unless its reader needs them");
        }
    }

    const Scene& scene_;
    const WriteOptions& options_;
    Reporter& reporter_;
    Place place_;
    std::string task_;
    /// Seconds.
    double start_;
    double shift_;
    GltfDocument document_;
    GltfTracks tracks_;
    /// For each object so far, the node that has its space.
    std::vector<int> nodes_;
    std::vector<Morph> morphs_;
    std::uint64_t morph_bytes_ = 0;
    bool has_shapes_ = false;
    /// The paths of what glTF cannot hold.
    std::vector<std::string> changing_, lenses_, sheared_;
};

}  // namespace
}  // namespace writers

void write_gltf(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options,
                Reporter& reporter) {
    writers::GltfWriter(scene, path, options, reporter).write();
}

}  // namespace welter
