#include "shot/shot.h"

#include <fmt/format.h>

#include "core/files.h"
#include "scene/memory_scene.h"
#include "scene/views.h"
#include "shot/inputs/inputs.h"
#include "shot/layers/graph.h"
#include "shot/values/parse.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

constexpr std::size_t most_samples = 256;

Label flag_label(const std::string& flag) { return {std::make_shared<const Origin>(Origin{flag, {}}), 0, "the range"}; }

const Keys& shot_keys() {
    static const Keys keys{"[shot]", {"frames", "fps", "preroll", "samples", "gravity", "camera"}};
    return keys;
}

/// `file` under one --set, whose key may leave out its leading "layers." or "shot.".
Value overridden(const Value& file, const std::string& assignment) {
    const Value over = parse_override(assignment);
    const std::string& first = over.entries().front().key();
    if (same_word(first, "shot") || same_word(first, "layers")) return file.merged(over);
    const Value* layers = file.find("layers");
    const bool is_layer = layers != nullptr && layers->find(first) != nullptr;
    if (!is_layer && !shot_keys().has(first)) {
        over.fail(fmt::format("unknown key '{}'; begin with shot. or layers., as in layers.army.substeps=32", first));
    }
    const Value section = Value::of_table(over.label().renamed(is_layer ? "layers" : "shot"), {over.entries().front()});
    return file.merged(Value::of_table(over.label(), {section}));
}

std::vector<double> read_samples(const Value& value) {
    std::vector<double> offsets;
    for (const Value& item : value.items()) offsets.push_back(read_number(item, {-1, 1}));
    if (offsets.empty() || offsets.size() > most_samples) {
        value.reject(fmt::format("list from 1 to {} offsets in frames, such as [-0.25, 0, 0.25]", most_samples));
    }
    std::ranges::sort(offsets);
    offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
    return offsets;
}

ShotSettings read_settings(const Value& table, const std::optional<FrameRange>& frames) {
    shot_keys().check(table);
    ShotSettings settings;
    const Value* own_frames = table.find("frames");
    if (own_frames != nullptr) settings.frames = read_frame_range(*own_frames);
    if (const Value* fps = table.find("fps")) settings.rate = read_frame_rate(*fps);
    if (const Value* preroll = table.find("preroll")) settings.preroll = read_integer(*preroll, {0, most_frames});
    if (const Value* samples = table.find("samples")) settings.samples = read_samples(*samples);
    settings.gravity = read_vector(table, "gravity", settings.gravity);
    settings.start_frame = settings.frames.first;
    if (frames) {
        const bool begins_within = frames->first > settings.frames.first && frames->first <= settings.frames.last;
        if (own_frames == nullptr || !begins_within) settings.start_frame = frames->first;
        const Label label = flag_label("--frames");
        settings.frames = read_frame_range(
            Value::of_list(label, {Value::of_integer(label, frames->first), Value::of_integer(label, frames->last)}));
    }
    return settings;
}

ScenePtr read_still_camera(const Value& table) {
    const Vec3d position = read_vector(required(table, "position", "[0, 2, 10]"));
    const Vec3d target = read_vector(table, "look_at", {});
    if (length(position - target) < 1e-9) table.reject("move the camera away from the point that it looks at");
    const Vec3d back = normalized(position - target);
    const Vec3d right = normalized(cross(Vec3d{0, 1, 0}, back), Vec3d{1, 0, 0});
    Camera lens;
    lens.focal_length = read_number(table, "focal_length", {0.1, 1e5}, lens.focal_length);
    auto scene = std::make_shared<MemoryScene>();
    const Affine transform{{right, cross(back, right), back}, position};
    scene->add_camera(scene->add_transform(no_object, "main", {transform}), "mainShape", lens);
    return scene;
}

ScenePtr read_camera(const Value& value, LayerGraph& graph) {
    static const Keys still_keys{"a camera", {"position", "look_at", "focal_length"}};
    if (value.is_table() && value.find("file") == nullptr && value.shorthand() == nullptr) {
        (still_keys + Keys{{}, {"file"}}).check(value);
        return read_still_camera(value);
    }
    if (value.is_table()) source_keys().check(value);
    const ScenePtr scene = graph.input(value, graph.settings().frames).outline;
    const std::vector<ObjectId> cameras = objects_of_kind(*scene, ObjectKind::camera);
    if (cameras.empty()) value.reject("name something that holds a camera, or give { position, look_at }");
    const std::string path = scene->path(cameras.front());
    if (cameras.size() > 1) {
        graph.reporter().warn(fmt::format("{}: there are {} cameras, and {} is used; choose with objects = [\"name\"]",
                                          value.place().text(), cameras.size(), path));
    }
    return picked(scene, {path});
}

}  // namespace

Value parse_shot(const std::string& text, const std::filesystem::path& path, const std::vector<std::string>& set) {
    Value file = parse_toml(text, path);
    for (const std::string& assignment : set) file = overridden(file, assignment);
    return file;
}

Shot read_shot(const std::filesystem::path& path, const ShotOverrides& overrides, Reporter& reporter) {
    Shot shot{.file = path,
              .text = overrides.text.empty() ? read_text(path, &reporter, largest_settings_file) : overrides.text,
              .overrides = overrides};
    const Value file = parse_shot(shot.text, path, overrides.set);
    static const Keys keys{"a shot file", {"shot", "layers"}};
    if (file.find("bodies") != nullptr || file.find("parts") != nullptr)
        file.fail("is an asset, not a shot; name it in a shot's crowd layer");
    keys.check(file);

    const Value table = file.find("shot") != nullptr ? *file.find("shot") : Value::of_table(file.label());
    shot.settings = read_settings(table, overrides.frames);
    const Value* layers = file.find("layers");
    if (layers == nullptr || layers->entries().empty()) {
        file.fail("has no layers; add one, such as [layers.ground] with kind = \"import\" and plane = 0");
    }
    shot.past = std::make_shared<Past>(Store(path, overrides.store), overrides.reuse, reporter);
    shot.inputs = std::make_shared<Inputs>(shot.past, reporter);
    LayerGraph graph(*layers, shot.settings, *shot.inputs, Library(overrides.library));
    for (const std::string& name : overrides.layers) graph.layer(name, Value::of_text(flag_label("--layer"), name));
    if (overrides.layers.empty()) {
        for (const Value& layer : layers->entries()) graph.layer(layer.key(), layer);
    }
    shot.layers = graph.finish();
    if (const Value* camera = table.find("camera")) shot.camera = read_camera(*camera, graph);
    shot.joint_pairs = graph.assets().joint_pairs();
    return shot;
}

void record_inputs(const Shot& shot, TakeWriter* take) {
    shot.inputs->record(take, shot.overrides.set.empty() && shot.overrides.layers.empty());
    if (take != nullptr && shot.camera) take->set_camera(*shot.camera);
}

}  // namespace welter
