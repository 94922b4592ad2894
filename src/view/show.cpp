#include "view/show.h"

#include "playblast/scene_camera.h"
#include "scene/views.h"
#include "shot/layers/preview.h"
#include "shot/reuse/recipe.h"
#include "store/scene_layer.h"
#include "store/selection.h"
#include "view/asset_name.h"
#include "view/draft_crowd.h"

namespace welter::view {
namespace {

/// A file with more top objects is one layer.
constexpr std::size_t most_file_layers = 24;

/// By top object.
std::map<ObjectId, std::vector<ObjectId>> shapes_by_top(const Scene& scene) {
    std::map<ObjectId, std::vector<ObjectId>> shapes;
    std::vector<ObjectId> tops;
    for (const Object& object : scene.objects()) {
        const auto id = ObjectId(tops.size());
        tops.push_back(object.parent == no_object ? id : tops[object.parent]);
        if (is_shape(object.kind)) shapes[tops.back()].push_back(id);
    }
    return shapes;
}

std::vector<ObjectId> all_shapes(const Scene& scene) {
    std::vector<ObjectId> all;
    for (const auto& [top, shapes] : shapes_by_top(scene)) all.insert(all.end(), shapes.begin(), shapes.end());
    return all;
}

std::optional<Take> latest_take(const Store& store) {
    try {
        return Take(store);
    } catch (const InputError&) {
        // It would only have lent its skins.
        return std::nullopt;
    }
}

Json packed_camera(const Scene& scene, ObjectId camera, double time) {
    try {
        const auto [eye, axes, lens] = view_through(scene, camera, time);
        const Quatd q = rotation_of(axes);
        const double per_focal = 1 / lens.focal_length;
        return {{"eye", json_of(eye)},
                {"rotation", {q.x, q.y, q.z, q.w}},
                {"gate", {lens.aperture_width * lens.squeeze * per_focal, lens.aperture_height * per_focal}},
                {"shift", {lens.offset_x * per_focal, lens.offset_y * per_focal}}};
    } catch (const InputError&) {
        // The page then keeps its own camera.
        return {};
    }
}

}  // namespace

Show::Show(const Store& store, Manifest manifest) : shot_(store.shot()), info_(std::move(manifest.info)) {
    const auto chunks = std::make_shared<const Chunks>(store);
    const Bytes text = chunks->read(manifest.shot_text);
    info_.shot_text.assign(reinterpret_cast<const char*>(text.data()), text.size());
    times_ = sample_times(info_, info_.frames);
    const auto end_at = [&](double time) {
        const double last = std::max(time, times_.front()) + time_tolerance;
        std::erase_if(times_, [&](double each) { return each > last; });
    };
    std::vector<NamedScene> scenes;
    for (std::size_t i = 0; i < manifest.layers.size(); ++i) {
        const LayerInfo& info = manifest.layers[i];
        const auto& [form, root, history_root] = manifest.roots[i];
        if (form == LayerForm::scene) {
            if (root == Hash{}) continue;
            const ScenePtr scene = read_scene_layer(chunks, root);
            layers_.push_back(shape_layer(scene, all_shapes(*scene), info.kind != "import" && info.kind != "liquid"));
            scenes.push_back({info.name, scene});
            if (info.quality.contains(previewed_frame)) end_at(info_.rate.time_of(info.quality.at(previewed_frame)));
        } else {
            const auto history = history_root ? std::make_shared<const History>(chunks, *history_root) : nullptr;
            std::optional<PuppetCrowd> crowd;
            if (root != Hash{}) {
                crowd = read_puppet_layer(chunks, root);
            } else {
                if (history) crowd = draft_crowd(history, info_.rate, info.name, latest_take(store));
                if (!crowd) continue;
                end_at(crowd->times[crowd->times.size() - 1]);
            }
            scenes.push_back({info.name, puppet_scene(*crowd)});
            layers_.push_back(crowd_layer(std::move(*crowd), history));
        }
        ShowLayer& layer = *layers_.back();
        std::tie(layer.name, layer.kind, layer.is_exported) = std::tie(info.name, info.kind, info.exported);
        layer.events = [scene = scenes.back().scene] { return scene->events(); };
    }
    scene_ = grouped(std::move(scenes));
    if (manifest.camera) camera_scene_ = read_scene_layer(chunks, *manifest.camera);
    if (camera_scene_) camera_ = find_camera(*camera_scene_, "");
}

Show::Show(ScenePtr scene, const std::string& name, const FrameRate& rate)
    : info_{.rate = rate},
      times_(scene->all_sample_times()),
      scene_(std::move(scene)),
      camera_scene_(scene_),
      camera_(find_camera(*scene_, "")) {
    if (times_.empty()) times_ = {0};
    info_.frames = {int(std::lround(rate.frame_of(times_.front()))), int(std::lround(rate.frame_of(times_.back())))};
    const auto by_top = shapes_by_top(*scene_);
    if (by_top.size() > most_file_layers) {
        layers_.emplace_back(shape_layer(scene_, all_shapes(*scene_), false))->name = name;
        return;
    }
    for (const auto& [top, shapes] : by_top)
        layers_.emplace_back(shape_layer(scene_, shapes, false))->name = scene_->objects()[top].name;
}

Json Show::describe(Packet& packet) const {
    Json layers = Json::array();
    for (const std::unique_ptr<ShowLayer>& layer : layers_) {
        layers.push_back(layer->describe(packet));
        layers.back().update({{"name", layer->name}, {"kind", layer->kind}, {"isExported", layer->is_exported}});
    }
    return {{"fps", info_.rate.fps()},
            {"frames", {info_.frames.first, info_.frames.last}},
            {"times", times_},
            {"layers", layers}};
}

Json Show::frame(Packet& packet, std::size_t sample) const {
    const double time = times_.at(sample), next = times_[std::min(sample + 1, times_.size() - 1)];
    Json layers = Json::array();
    for (const std::unique_ptr<ShowLayer>& layer : layers_) layers.push_back(layer->frame(packet, time, next));
    return {{"layers", layers},
            {"camera", camera_ != no_object ? packed_camera(*camera_scene_, camera_, time) : Json()}};
}

Json Show::agent(std::size_t layer, std::size_t index) const {
    const ShowLayer& crowd = *layers_.at(layer);
    if (!crowd.history) return {};
    const auto& [name, bytes] = crowd.history->cast().at(index);
    const Recipe recipe = read_recipe(bytes);
    return {{"asset", asset_name(shot_, info_, crowd.name, name)},
            {"position", json_of(recipe.position)},
            {"heading", to_degrees(recipe.heading)}};
}

Json Show::events() const {
    Json layers = Json::array();
    for (const std::unique_ptr<ShowLayer>& layer : layers_) {
        Json list = Json::array();
        for (const Event& event : layer->events ? layer->events() : std::vector<Event>()) {
            list.push_back({{"time", event.time},
                            {"kind", event.kind},
                            {"element", event.element},
                            {"part", event.part},
                            {"cause", event.cause},
                            {"strength", event.strength},
                            {"position", json_of(event.position)}});
        }
        layers.push_back(std::move(list));
    }
    return layers;
}

}  // namespace welter::view
