#include <tbb/parallel_for.h>

#include <map>

#include "formats/fingerprint.h"
#include "shot/diff/comparison.h"

namespace welter {
namespace {

std::map<std::string, ObjectId> shapes_by_path(const Scene& scene) {
    std::map<std::string, ObjectId> shapes;
    for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) {
        if (scene.objects()[id].kind != ObjectKind::transform) shapes.emplace(scene.path(id), id);
    }
    return shapes;
}

std::optional<double> first_difference(const Scene& before, ObjectId old, const Scene& after, ObjectId now,
                                       const TimeSpan& span) {
    std::vector<double> times = before.world_sample_times(old);
    std::ranges::copy(after.world_sample_times(now), std::back_inserter(times));
    times.push_back(span.first);
    for (double& time : times) time = std::clamp(time, span.first, span.last);
    std::ranges::sort(times);
    times.erase(std::ranges::unique(times).begin(), times.end());
    for (const double time : times) {
        const Fingerprint a = fingerprint_of(before, old, time), b = fingerprint_of(after, now, time);
        if (a.topology != b.topology || a.values != b.values || a.visible != b.visible ||
            before.world(old, time) != after.world(now, time))
            return time;
    }
    return std::nullopt;
}

}  // namespace

std::vector<ObjectDiff> compare_objects(const Scene& before, const Scene& after, const TimeSpan& span,
                                        const FrameRate& rate) {
    const std::map<std::string, ObjectId> old = shapes_by_path(before), now = shapes_by_path(after);
    std::vector<ObjectDiff> objects;
    objects.reserve(old.size());
    for (const auto& [path, id] : old) objects.push_back({path, now.contains(path) ? Verdict::same : Verdict::removed});
    for (const auto& [path, id] : now) {
        if (!old.contains(path)) objects.push_back({path, Verdict::added});
    }
    tbb::parallel_for(std::size_t(0), objects.size(), [&](std::size_t i) {
        ObjectDiff& object = objects[i];
        if (object.verdict != Verdict::same || span.first > span.last) return;
        if (const auto time = first_difference(before, old.at(object.path), after, now.at(object.path), span))
            object = {object.path, Verdict::changed, std::round(rate.frame_of(*time) * 1e4) / 1e4};
    });
    std::erase_if(objects, [](const ObjectDiff& object) { return object.verdict == Verdict::same; });
    std::ranges::sort(objects, {}, &ObjectDiff::path);
    return objects;
}

}  // namespace welter
