#include "store/sampled_scene.h"

#include <tbb/task_arena.h>

#include "scene/slot_cache.h"

namespace welter {
namespace {

Points interpolate(Points a, const Points& b, double t) {
    const Mesh moved = interpolate(Mesh{a.positions, a.velocities}, Mesh{b.positions, b.velocities}, t);
    a.positions = moved.positions;
    a.velocities = moved.velocities;
    return a;
}

class CroppedScene : public SampledScene {
public:
    CroppedScene(ScenePtr source, const Crop& crop)
        : source_(std::move(source)), span_(crop.span), objects_(source_->objects()), samples_(objects_.size()) {
        for (ObjectId id = 0; id < ObjectId(objects_.size()); ++id) {
            // Most objects of a scene share their times.
            const Array<double> times = needed_times(*source_, id, crop);
            times_.push_back(id > 0 && times == times_.back() ? times_.back() : times);
            if (!times.empty()) continue;
            objects_[id].change = Change::none;
            objects_[id].attributes_change = false;
        }
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override { return times_[id]; }
    [[nodiscard]] bool visible(ObjectId id, double time) const override { return source_->visible(id, time); }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override {
        return source_->attributes_at(id, span_.first);
    }
    [[nodiscard]] std::vector<Attribute> attributes_at(ObjectId id, double time) const override {
        if (!objects_[id].attributes_change) return attributes(id);
        return source_->attributes_at(id, times_[id][bracket(times_[id], time).before]);
    }
    [[nodiscard]] std::vector<Event> events() const override { return source_->events(); }

private:
    [[nodiscard]] std::shared_ptr<const Sample> sample(ObjectId id, std::size_t index) const override {
        return samples_[id].get(index, [&] {
            // While it waits, this thread must not take up other work that asks for the object.
            return tbb::this_task_arena::isolate([&]() -> Sample {
                const double time = objects_[id].change == Change::none ? span_.first : times_[id][index];
                if (objects_[id].kind == ObjectKind::mesh) return source_->mesh(id, time);
                if (objects_[id].kind == ObjectKind::points) return source_->points(id, time);
                if (objects_[id].kind == ObjectKind::curves) return source_->curves(id, time);
                if (objects_[id].kind == ObjectKind::camera) return source_->camera(id, time);
                return source_->local(id, time);
            });
        });
    }

    ScenePtr source_;
    TimeSpan span_;
    std::vector<Object> objects_;
    std::vector<Array<double>> times_;
    std::vector<SlotCache<Sample, 2>> samples_;
};

}  // namespace

template <class T>
T SampledScene::at(ObjectId id, ObjectKind kind, double time) const {
    const Object& object = objects()[id];
    if (object.kind != kind) return {};
    const Bracket around = object.change == Change::none ? Bracket{} : bracket(sample_times(id), time);
    const auto before = sample(id, around.before);
    if (around.before == around.after || object.change == Change::topology) return std::get<T>(*before);
    return interpolate(std::get<T>(*before), std::get<T>(*sample(id, around.after)), around.weight);
}

Affine SampledScene::local(ObjectId id, double time) const { return at<Affine>(id, ObjectKind::transform, time); }
Mesh SampledScene::mesh(ObjectId id, double time) const { return at<Mesh>(id, ObjectKind::mesh, time); }
Points SampledScene::points(ObjectId id, double time) const { return at<Points>(id, ObjectKind::points, time); }
Curves SampledScene::curves(ObjectId id, double time) const { return at<Curves>(id, ObjectKind::curves, time); }
Camera SampledScene::camera(ObjectId id, double time) const { return at<Camera>(id, ObjectKind::camera, time); }

std::vector<double> needed_times(std::span<const double> times, const TimeSpan& span) {
    const std::size_t first = bracket(times, span.first).before, last = bracket(times, span.last).after;
    if (first == last) return {};
    return {&times[first], &times[last] + 1};
}

std::vector<double> needed_times(const Scene& scene, ObjectId id, const Crop& crop) {
    const Array<double> all = scene.sample_times(id);
    std::vector<double> times = needed_times(all, crop.span);
    const Object& object = scene.objects()[id];
    const std::size_t first = bracket(all, crop.span.first).before;
    if (!crop.is_for_solvers || object.kind != ObjectKind::mesh || object.change != Change::values || first == 0)
        return times;
    if (times.empty()) times = {all[first]};
    times.insert(times.begin(), all[0]);
    return times;
}

ScenePtr as_if_stored(ScenePtr scene, const Crop& crop) {
    return std::make_shared<CroppedScene>(std::move(scene), crop);
}

}  // namespace welter
