#include "shot/source.h"

#include <fmt/format.h>

#include "core/text.h"
#include "scene/views.h"
#include "shot/inputs/key.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

/// The sample times that decide an object's state during `span`; for an object that does not change, one time.
std::vector<double> times_during(const Array<double>& times, const TimeSpan& span) {
    if (times.empty()) return {span.first};
    return {times.begin() + bracket(times, span.first).before, times.begin() + bracket(times, span.last).after + 1};
}

bool sample_is_finite(const Scene& scene, ObjectId id, double time) {
    switch (scene.objects()[id].kind) {
        case ObjectKind::transform:
            return is_finite(scene.local(id, time));
        case ObjectKind::camera:
            return std::isfinite(scene.camera(id, time).focal_length);
        default:
            return std::ranges::all_of(scene.positions(id, time), [](const Vec3f& point) { return is_finite(point); });
    }
}

}  // namespace

const Keys& source_keys() {
    static const Keys keys{
        "a source",
        {"file", "objects", "clip", "start", "speed", "loop", "unit", "up", "scale", "position", "rotation"}};
    return keys;
}

ReadOptions read_file_space(const Value& table) {
    ReadOptions options;
    if (const Value* unit = table.find("unit")) {
        options.unit = unit->is_text() ? parse_unit(unit->text()) : read_number(*unit, any_scale);
        if (!options.unit) unit->reject("use a name such as \"cm\" or \"inch\", or the metres in one unit");
    }
    if (const Value* up = table.find("up")) {
        options.up = parse_up_axis(up->text());
        if (!options.up) up->reject("use \"y\" or \"z\"");
    }
    return options;
}

Hash key_of_options(const ReadOptions& options) {
    const auto& [unit, up, clip, rate] = options;
    return key_of(unit.value_or(0), up ? int(*up) : -1, clip, rate);
}

ScenePtr picked_or_fail(const ScenePtr& scene, const std::string& glob, const Value& where) {
    ScenePtr part = picked(scene, {glob});
    if (!part->objects().empty()) return part;
    std::vector<std::string> paths;
    paths.reserve(scene->objects().size());
    for (ObjectId id = 0; id < ObjectId(scene->objects().size()); ++id) paths.push_back(scene->path(id).substr(1));
    where.fail(fmt::format("no object fits '{}'; name one of those that there are: {}", glob, listed(paths, 20)));
}

Source::Source(const Value& value, const FrameRate& rate, const TimeSpan& needed)
    : value_(value),
      options_(read_file_space(value)),
      needed_(needed),
      placement_(Affine::from(read_pose(value))),
      speed_(read_number(value, "speed", any_scale, 1)),
      loop_(read_flag(value, "loop", false)) {
    options_.rate = rate;
    if (const Value* clip = value.find("clip")) options_.clip = clip->text();
    if (const Value* start = value.find("start")) start_ = rate.time_of(read_number(*start, any_frame));
    if (const Value* scale = value.find("scale")) {
        placement_ = placement_ * Affine{Mat3d::diagonal(read_extents(*scale, any_scale)), {}};
    }
}

const Value& Source::name() const {
    if (!value_.is_table()) return value_;
    if (value_.find("file") == nullptr && value_.shorthand() != nullptr) return *value_.shorthand();
    return required(value_, "file", "\"ground.abc\"");
}

ScenePtr Source::read_file(Reporter& reporter) const {
    const std::filesystem::path path = name().path();
    return name().blamed([&] { return read_scene(path, options_, reporter); });
}

Hash Source::key() const {
    const Value* objects = value_.find("objects");
    return key_of(part_, objects != nullptr ? objects->shown() : "", placement_, start_.value_or(infinity), speed_,
                  loop_ ? needed_.last : infinity);
}

void Source::use_scene(std::string part) {
    if (const Value* clip = value_.find("clip")) clip->fail("only a file has clips to choose from; remove clip");
    part_ = std::move(part);
    placement_ = placement_ * from_file_space(options_.unit.value_or(1), options_.up.value_or(UpAxis::y));
}

ScenePtr Source::view_of(ScenePtr scene) const {
    // Timed before it is picked, so that parts of one file stay in step.
    if (const auto times = has_own_clock() ? scene->all_sample_times() : std::vector<double>{}; !times.empty()) {
        const Timing timing{times.front(), start_.value_or(times.front()), speed_, loop_, needed_.last};
        scene = value_.blamed([&] { return retimed(scene, timing); });
    }
    if (!part_.empty()) scene = picked_or_fail(scene, part_, name());
    if (const Value* objects = value_.find("objects")) {
        std::vector<std::string> globs;
        for (const Value& glob : objects->items()) {
            std::ignore = picked_or_fail(scene, glob.text(), glob);
            globs.push_back(glob.text());
        }
        if (globs.empty()) objects->reject("list some names or globs, or leave it out for all");
        scene = picked(scene, globs);
    }
    return placed(scene, placement_);
}

void Source::check_samples(const Scene& view, Reporter& reporter) const {
    std::vector<std::pair<double, ObjectId>> samples;
    for (ObjectId id = 0; id < ObjectId(view.objects().size()); ++id) {
        for (const double time : times_during(view.sample_times(id), needed_)) samples.emplace_back(time, id);
    }
    // Time by time, so that each file of a sequence is parsed once for all its objects.
    std::ranges::sort(samples);
    const std::string task = "checking " + name().text();
    std::int64_t done = 0;
    for (const auto& [time, id] : samples) {
        if (!name().blamed([&] { return sample_is_finite(view, id, time); })) {
            name().fail(fmt::format("{}: {} is not finite at frame {:g}; mend it and export it again", name().text(),
                                    view.path(id), options_.rate.frame_of(time)));
        }
        reporter.progress(task, ++done, std::ssize(samples));
    }
}

void Source::check_coverage(const std::optional<TimeSpan>& animation, const FrameRange& shown,
                            Reporter& reporter) const {
    if (!animation) return;
    const auto [first, last] = *animation;
    const FrameRate& rate = options_.rate;
    const bool starts_late = first > rate.time_of(shown.first) + time_tolerance;
    const bool ends_early = last < rate.time_of(shown.last) - time_tolerance;
    if (!starts_late && !ends_early) return;
    reporter.warn(fmt::format(
        "{}: {} covers frames {:g} to {:g} of the {} to {} needed, and holds outside them; set "
        "its start, speed or loop if it should move",
        name().place().text(), name().text(), rate.frame_of(first), rate.frame_of(last), shown.first, shown.last));
}

}  // namespace welter
