#include "shot/assets/clips.h"

#include <fmt/format.h>

#include "core/text.h"
#include "shot/assets/retargeting.h"
#include "shot/source.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

std::vector<std::string> clip_names(const Model& model) {
    std::vector<std::string> names;
    names.reserve(model.clips.size());
    for (const Clip& clip : model.clips) names.push_back(clip.name);
    return names;
}

std::optional<Value> copy_of(const Value* value) { return value != nullptr ? std::optional(*value) : std::nullopt; }

/// The choice of `own`, one of an asset's clips, under an agent's table.
ClipChoice of_asset(const Value& own, const Value& table) {
    static const std::vector<std::string> name_key{"name"};
    ClipChoice choice{own.merged(table.without(name_key)), copy_of(own.find("file")), copy_of(own.find("name")),
                      own.key()};
    if (!choice.file && !choice.name) choice.name = Value::of_text(own.label(), own.key());
    return choice;
}

}  // namespace

void check_clip_table(const Value& table) {
    static const Keys keys{"a clip", {"file", "name", "unit", "up", "range", "speed", "loop", "joint_map"}};
    keys.check(table);
    std::ignore = read_file_space(table);
    if (const Value* map = table.find("joint_map")) check_joint_map(*map);
    std::ignore = read_flag(table, "loop", true);
    if (const Value* speed = table.find("speed")) std::ignore = read_keyed(*speed, not_negative);
    if (const Value* range = table.find("range")) std::ignore = read_interval(*range, not_negative);
}

ClipChoice resolve_clip(const Value& value, const Value& clips, const Model& model) {
    const Value table = value.is_table() ? value : Value::of_table(value.label());
    check_clip_table(table);
    if (const Value* file = table.find("file")) return {table, *file, copy_of(table.find("name")), {}};

    const Value* text = value.is_table() ? value.shorthand() : &value;
    const Value* name = table.find("name");
    if (text == nullptr && name == nullptr) value.reject("add the clip's file or name");
    const Value& wanted = name != nullptr ? *name : *text;
    if (const Value* own = clips.find(wanted.text())) return of_asset(*own, table);
    if (find_clip(model.clips, wanted.text()) != nullptr) return {table, std::nullopt, wanted, {}};
    for (const Value* file : {text, name}) {
        if (file == nullptr || !file->path().has_extension()) continue;
        return {table, *file, file == name ? std::nullopt : copy_of(name), {}};
    }
    std::vector<std::string> names = clip_names(model);
    for (const Value& own : clips.entries()) names.push_back(own.key());
    fail_unknown_name(wanted.text(), names, "clip", wanted);
}

const Clip& choose_clip(const Model& model, const Value* name, const Value& where) {
    if (model.clips.empty()) where.reject("name a file that holds animation, for this one has none");
    if (name == nullptr) return model.clips.front();
    const Clip* clip = find_clip(model.clips, name->text());
    if (clip == nullptr) fail_unknown_name(name->text(), clip_names(model), "clip", *name);
    return *clip;
}

const Clip& choose_clip(const Model& model, const ClipChoice& choice) {
    for (const char* key : {"unit", "up"}) {
        const Value* value = choice.table.find(key);
        if (value != nullptr && !choice.file)
            value->fail("a clip of the model has the model's unit and up; set them there");
    }
    if (const Value* map = choice.table.find("joint_map"); map != nullptr && !choice.file)
        map->fail("a clip of the model has the model's joints, so it takes no joint_map; remove it");
    const Clip* aliased = choice.name || choice.alias.empty() ? nullptr : find_clip(model.clips, choice.alias);
    if (aliased != nullptr) return *aliased;
    return choose_clip(model, choice.name ? &*choice.name : nullptr, choice.file ? *choice.file : *choice.name);
}

MotionSettings read_motion_settings(const Value& table, const Clip& clip, Reporter& reporter) {
    MotionSettings settings{.loop = read_flag(table, "loop", true)};
    const Value* range = table.find("range");
    if (range == nullptr) return settings;
    const auto [first, last] = read_interval(*range, not_negative);
    const double duration = clip.duration();
    if (first > duration) range->reject(fmt::format("give seconds within the clip, which lasts {:.4g}", duration));
    if (last > duration + 1 / clip.rate) {
        reporter.warn(fmt::format("{}: range ends at {} s, but the clip '{}' ends at {:.4g} s, and is played to there",
                                  range->place().text(), last, clip.name, duration));
    }
    settings.range = {first, std::min(last, duration)};
    return settings;
}

}  // namespace welter
