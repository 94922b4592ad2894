#include "store/selection.h"

#include <fmt/format.h>

#include <set>

#include "core/text.h"
#include "scene/event_points.h"
#include "scene/views.h"

namespace welter {
namespace {

ScenePtr picked_or_refused(const ScenePtr& scene, std::vector<std::string> globs, bool keeps_cameras,
                           const Place& place) {
    if (globs.empty()) return scene;
    for (const std::string& glob : globs) {
        if (!picked(scene, {glob})->objects().empty()) continue;
        std::vector<std::string> names;
        for (const Object& object : scene->objects()) names.push_back(object.name);
        const std::string hint = names.empty() ? "" : fmt::format(", such as \"{}\"", nearest_word(glob, names));
        throw InputError(place, fmt::format("has no object that fits \"{}\"; give a name or a path{}", glob, hint));
    }
    for (ObjectId id = 0; keeps_cameras && id < ObjectId(scene->objects().size()); ++id) {
        if (scene->objects()[id].kind == ObjectKind::camera) globs.push_back(scene->path(id));
    }
    return picked(scene, globs);
}

std::vector<std::size_t> chosen_layers(const Take& take, const std::vector<std::string>& names) {
    std::set<std::size_t> layers;
    for (const std::string& name : names) layers.insert(take.find_layer(name));
    for (std::size_t i = 0; names.empty() && i < take.layers().size(); ++i) {
        if (take.layers()[i].exported) layers.insert(i);
    }
    if (layers.empty()) {
        throw InputError(take.place(), "has no layer that is exported; name one with --layer, or drop export = false");
    }
    return {layers.begin(), layers.end()};
}

/// `name`, unless a layer has it.
std::string beside_layers(const Take& take, std::string name) {
    while (std::ranges::count(take.layers(), name, &LayerInfo::name) > 0) name.insert(0, "shot_");
    return name;
}

/// The events of a layer, or of those of its elements that fit `globs`.
std::vector<Event> picked_events(const NamedScene& layer, const std::vector<std::string>& globs) {
    std::vector<Event> events = layer.scene->events();
    if (globs.empty()) return events;
    const ScenePtr kept = picked(grouped({layer}), globs);
    std::set<std::string> elements;
    for (const Object& object : kept->objects()) elements.insert(object.name);
    std::erase_if(events, [&](const Event& event) { return !elements.contains(event.element); });
    return events;
}

/// Null if there are none.
ScenePtr events_scene(const Take& take, const std::vector<NamedScene>& layers, const std::vector<std::string>& globs) {
    const Array<double> times = sample_times(take.info(), take.info().frames);
    std::vector<NamedEvents> clouds;
    for (const NamedScene& layer : layers) {
        std::vector<Event> events = picked_events(layer, globs);
        if (!events.empty()) clouds.push_back({layer.name, std::move(events)});
    }
    return clouds.empty() ? nullptr : event_points(std::move(clouds), take.info().rate, times);
}

}  // namespace

ScenePtr selected(const Take& take, const Selection& selection, Reporter& reporter) {
    if (!take.info().complete) {
        reporter.warn(take.place().text() + " is incomplete: its run stopped early, and what it lacks holds still");
    }
    std::vector<NamedScene> layers;
    for (const std::size_t i : chosen_layers(take, selection.layers)) {
        layers.push_back({take.layers()[i].name, take.scene(i)});
    }
    std::vector<NamedScene> parts = layers;
    std::vector<std::string> globs = selection.objects;
    if (selection.events) {
        if (const ScenePtr events = events_scene(take, layers, globs)) {
            parts.push_back({beside_layers(take, "events"), events});
            if (!globs.empty()) globs.push_back("/" + parts.back().name);
        } else {
            reporter.warn(take.place().text() + " has no events to export");
        }
    }
    const ScenePtr camera = selection.keeps_cameras || selection.layers.empty() ? take.camera() : nullptr;
    if (camera) parts.insert(parts.begin(), {beside_layers(take, "camera"), camera});
    return picked_or_refused(grouped(std::move(parts)), globs, selection.keeps_cameras, take.place());
}

ScenePtr selected(const ScenePtr& scene, const Selection& selection, const Place& place) {
    std::vector<std::string> tops;
    tops.reserve(selection.layers.size());
    for (const std::string& layer : selection.layers) tops.push_back("/" + layer);
    const ScenePtr layers = picked_or_refused(scene, tops, selection.keeps_cameras, place);
    return picked_or_refused(layers, selection.objects, selection.keeps_cameras, place);
}

std::vector<double> sample_times(const TakeInfo& take, const FrameRange& frames) {
    std::vector<double> times = sample_frames(frames, take.sample_offsets);
    for (double& time : times) time = take.rate.time_of(time);
    return times;
}

}  // namespace welter
