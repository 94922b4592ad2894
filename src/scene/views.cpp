#include "scene/views.h"

#include <fmt/format.h>

#include <mutex>
#include <unordered_set>

#include "core/error.h"
#include "core/glob_set.h"
#include "core/time.h"
#include "scene/scene_view.h"

namespace welter {
namespace {

/// A list of objects, each of which stands for one of a source.
struct Selection {
    std::vector<Object> objects;
    std::vector<ObjectId> source_ids;

    ObjectId add(Object object, ObjectId source_id) {
        objects.push_back(std::move(object));
        source_ids.push_back(source_id);
        return ObjectId(objects.size()) - 1;
    }
};

class SelectedScene : public SceneView {
public:
    SelectedScene(ScenePtr source, Selection selection)
        : SceneView(std::move(source)), selection_(std::move(selection)) {}

    [[nodiscard]] const std::vector<Object>& objects() const override { return selection_.objects; }
    [[nodiscard]] Authored authored(ObjectId id, double time) const override { return source_authored(id, time); }
    [[nodiscard]] std::vector<Event> events() const override {
        std::vector<Event> events = SceneView::events();
        if (events.empty()) return events;
        std::unordered_set<std::string_view> names;
        for (const Object& object : objects()) names.insert(object.name);
        std::erase_if(events, [&](const Event& event) { return !names.contains(event.element); });
        return events;
    }

private:
    [[nodiscard]] ObjectId source_id(ObjectId id) const override { return selection_.source_ids[id]; }

    Selection selection_;
};

/// Globs to try on objects.
class Picker {
public:
    explicit Picker(const std::vector<std::string>& globs) : rooted_(those(globs, true)), loose_(those(globs, false)) {}

    [[nodiscard]] bool fits(std::string_view name, std::string_view path) const {
        return !loose_.fitting(name).empty() || !loose_.fitting(path.substr(1)).empty() ||
               !rooted_.fitting(path).empty();
    }

private:
    static std::vector<std::string> those(std::vector<std::string> globs, bool are_rooted) {
        std::erase_if(globs, [&](const std::string& glob) { return glob.starts_with('/') != are_rooted; });
        for (std::string& glob : globs) {
            if (glob.size() > 1 && glob.ends_with('/')) glob.pop_back();
        }
        return globs;
    }

    GlobSet rooted_, loose_;
};

ScenePtr with_transforms_as_roots(ScenePtr scene) {
    const auto is_bare = [](const Object& o) { return o.parent == no_object && o.kind != ObjectKind::transform; };
    if (std::ranges::none_of(scene->objects(), is_bare)) return scene;
    Selection selection;
    std::vector<ObjectId> new_ids;
    for (Object object : scene->objects()) {
        const auto id = ObjectId(new_ids.size());
        if (is_bare(object)) {
            object.parent = selection.add({object.name}, id);
        } else if (object.parent != no_object) {
            object.parent = new_ids[object.parent];
        }
        new_ids.push_back(selection.add(std::move(object), id));
    }
    return std::make_shared<SelectedScene>(std::move(scene), std::move(selection));
}

class PlacedScene : public SceneView {
public:
    PlacedScene(ScenePtr source, const Affine& by) : SceneView(std::move(source)), by_(by) {}

    [[nodiscard]] Affine local(ObjectId id, double time) const override {
        const Affine local = SceneView::local(id, time);
        return objects()[id].parent == no_object ? by_ * local : local;
    }
    [[nodiscard]] Authored authored(ObjectId id, double time) const override {
        Authored authored = source_authored(id, time);
        if (authored.world) authored.world = by_ * *authored.world;
        return authored;
    }
    [[nodiscard]] std::vector<Event> events() const override {
        std::vector<Event> events = SceneView::events();
        for (Event& event : events) event.position = by_ * event.position;
        return events;
    }

private:
    Affine by_;
};

template <class T>
void multiply(Array<T>& values, double factor) {
    if (factor == 1 || values.empty()) return;
    std::vector<T> result = values.copy();
    for (T& value : result) {
        if constexpr (std::is_same_v<T, Vec3f>) {
            value = Vec3f(Vec3d(value) * factor);
        } else {
            value = T(value * factor);
        }
    }
    values = std::move(result);
}

class RescaledScene : public SceneView {
public:
    RescaledScene(ScenePtr source, double factor) : SceneView(std::move(source)), factor_(factor) {}

    [[nodiscard]] Affine local(ObjectId id, double time) const override {
        Affine local = SceneView::local(id, time);
        local.position *= factor_;
        return local;
    }
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override { return scaled(SceneView::mesh(id, time)); }
    [[nodiscard]] Points points(ObjectId id, double time) const override { return scaled(SceneView::points(id, time)); }
    [[nodiscard]] Curves curves(ObjectId id, double time) const override { return scaled(SceneView::curves(id, time)); }
    [[nodiscard]] Authored authored(ObjectId id, double time) const override {
        Authored authored = source_authored(id, time);
        if (authored.world) authored.world->position *= factor_;
        return authored;
    }
    [[nodiscard]] Skinning skinning(ObjectId id, double time) const override {
        Skinning skinning = SceneView::skinning(id, time);
        for (Affine& matrix : skinning.matrices) matrix = Affine::scaling(factor_) * matrix;
        for (Affine& joint : skinning.joints) joint = Affine::scaling(factor_) * joint;
        return skinning;
    }
    [[nodiscard]] Camera camera(ObjectId id, double time) const override {
        Camera camera = SceneView::camera(id, time);
        camera.near_clip *= factor_;
        camera.far_clip *= factor_;
        camera.focus_distance *= factor_;
        return camera;
    }
    [[nodiscard]] std::vector<Event> events() const override {
        std::vector<Event> events = SceneView::events();
        for (Event& event : events) event.position *= factor_;
        return events;
    }

private:
    template <class Shape>
    [[nodiscard]] Shape scaled(Shape shape) const {
        multiply(shape.positions, factor_);
        multiply(shape.velocities, factor_);
        if constexpr (std::is_same_v<Shape, Mesh>) multiply(shape.inner_points, factor_);
        for (Attribute& attribute : shape.attributes) {
            const std::string& name = attribute.name;
            const bool is_length = attribute.meaning == Meaning::point || name == "widths" || name == "pscale" ||
                                   (attribute.width == 3 && (name == "v" || name == "velocity"));
            if (!is_length) continue;
            if (auto* floats = std::get_if<Array<float>>(&attribute.values)) multiply(*floats, factor_);
            if (auto* doubles = std::get_if<Array<double>>(&attribute.values)) multiply(*doubles, factor_);
        }
        return shape;
    }

    double factor_;
};

class RetimedScene : public SceneView {
public:
    RetimedScene(const ScenePtr& source, const Timing& timing) : SceneView(source), timing_(timing) {
        const std::vector<double> times = timing.loop ? source->all_sample_times() : std::vector<double>();
        if (times.size() < 2) return;
        first_ = times.front();
        period_ = times.back() - first_;
        const double cycles = std::ceil((unlooped(timing.loop_until) - first_ - time_tolerance) / period_);
        if (cycles * double(times.size()) > most_samples) {
            throw InputError({}, fmt::format("a loop of {:g} s would play {:g} times; lower its speed, or start it "
                                             "nearer to the shot's frames",
                                             period_, cycles));
        }
        cycles_ = int(std::max(cycles, 1.0));
    }

    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        const Array<double> times = SceneView::sample_times(id);
        if (times.empty()) return {};
        // Most objects of a scene share their times, and so share the answer.
        const std::scoped_lock lock(mutex_);
        if (times != last_asked_) {
            last_answer_ = shot_times(times);
            last_asked_ = times;
        }
        return last_answer_;
    }
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override {
        Mesh mesh = SceneView::mesh(id, time);
        multiply(mesh.velocities, timing_.speed);
        return mesh;
    }
    [[nodiscard]] Points points(ObjectId id, double time) const override {
        Points points = SceneView::points(id, time);
        multiply(points.velocities, timing_.speed);
        return points;
    }
    [[nodiscard]] Curves curves(ObjectId id, double time) const override {
        Curves curves = SceneView::curves(id, time);
        multiply(curves.velocities, timing_.speed);
        return curves;
    }
    [[nodiscard]] std::vector<Event> events() const override {
        const std::vector<Event> once = SceneView::events();
        std::vector<Event> events;
        for (int cycle = 0; cycle < cycles_; ++cycle) {
            for (Event event : once) {
                event.time = shot_time(event.time, cycle);
                events.push_back(std::move(event));
            }
        }
        std::ranges::stable_sort(events, {}, &Event::time);
        return events;
    }

private:
    static constexpr double most_samples = 1e7;

    [[nodiscard]] double unlooped(double time) const {
        return timing_.source_start + (time - timing_.shot_start) * timing_.speed;
    }
    [[nodiscard]] double source_time(double time) const override {
        const double straight = unlooped(time);
        if (cycles_ == 1) return straight;
        const double cycle = std::floor((straight - first_ + time_tolerance) / period_);
        return straight - std::clamp(cycle, 0.0, double(cycles_ - 1)) * period_;
    }
    [[nodiscard]] double shot_time(double time, int cycle) const {
        return timing_.shot_start + (time + cycle * period_ - timing_.source_start) / timing_.speed;
    }
    [[nodiscard]] std::vector<double> shot_times(const Array<double>& times) const {
        std::vector<double> result;
        const auto add = [&](double time) {
            if (result.empty() || time > result.back() + time_tolerance) result.push_back(time);
        };
        for (int cycle = 0; cycle < cycles_; ++cycle) {
            if (cycle > 0) add(shot_time(first_, cycle));
            for (const double time : times) add(shot_time(time, cycle));
        }
        return result;
    }

    Timing timing_;
    double first_ = 0;
    double period_ = 0;
    int cycles_ = 1;
    mutable std::mutex mutex_;
    mutable Array<double> last_asked_;
    mutable Array<double> last_answer_;
};

}  // namespace

ScenePtr picked(ScenePtr scene, const std::vector<std::string>& globs) {
    const std::vector<Object>& all = scene->objects();
    const auto count = ObjectId(all.size());
    const Picker picker(globs);
    std::vector<bool> whole(all.size());
    for (ObjectId id = 0; id < count; ++id) {
        whole[id] =
            (all[id].parent != no_object && whole[all[id].parent]) || picker.fits(all[id].name, scene->path(id));
    }
    if (std::ranges::count(whole, true) == count) return scene;
    std::vector<bool> kept = whole;
    for (ObjectId id = count - 1; id >= 0; --id) {
        if (kept[id] && all[id].parent != no_object) kept[all[id].parent] = true;
    }
    Selection selection;
    std::vector<ObjectId> new_ids(all.size(), no_object);
    for (ObjectId id = 0; id < count; ++id) {
        if (!kept[id]) continue;
        Object object = whole[id] || all[id].kind == ObjectKind::transform ? all[id] : Object{all[id].name};
        object.parent = all[id].parent == no_object ? no_object : new_ids[all[id].parent];
        new_ids[id] = selection.add(std::move(object), id);
    }
    return std::make_shared<SelectedScene>(std::move(scene), std::move(selection));
}

ScenePtr placed(ScenePtr scene, const Affine& by) {
    if (by == Affine{}) return scene;
    return std::make_shared<PlacedScene>(with_transforms_as_roots(std::move(scene)), by);
}

ScenePtr rescaled(ScenePtr scene, double factor) {
    if (factor == 1) return scene;
    return std::make_shared<RescaledScene>(std::move(scene), factor);
}

ScenePtr in_file_space(ScenePtr scene, double unit, UpAxis up) {
    return placed(rescaled(std::move(scene), 1 / unit), {transposed(from_file_space(1, up).linear), {}});
}

ScenePtr retimed(ScenePtr scene, const Timing& timing) {
    if (timing.source_start == timing.shot_start && timing.speed == 1 && !timing.loop) return scene;
    return std::make_shared<RetimedScene>(scene, timing);
}

}  // namespace welter
