#include "scene/event_points.h"

#include <functional>

#include "scene/memory_scene.h"

namespace welter {
namespace {

template <class T, class Value>
Array<T> each(std::span<const Event> events, const Value& value) {
    std::vector<T> values;
    values.reserve(events.size());
    for (const Event& event : events) values.push_back(T(std::invoke(value, event)));
    return values;
}

class EventPoints : public Scene {
public:
    EventPoints(std::vector<NamedEvents> lists, const FrameRate& rate, Array<double> times)
        : lists_(std::move(lists)), rate_(rate), times_(std::move(times)) {
        SiblingNames names;
        for (const NamedEvents& list : lists_) {
            objects_.push_back({names.claim(no_object, list.name), no_object, ObjectKind::points, Change::topology});
        }
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId /*id*/) const override { return times_; }

    [[nodiscard]] Points points(ObjectId id, double time) const override {
        const std::vector<Event>& events = lists_[id].events;
        const std::span<const Event> past(events.begin(),
                                          std::ranges::upper_bound(events, time + time_tolerance, {}, &Event::time));
        Points points{.positions = each<Vec3f>(past, &Event::position),
                      .ids = each<std::uint64_t>(past, [&](const Event& event) { return &event - past.data(); })};
        const auto add = [&](const char* name, Attribute::Values values) {
            points.attributes.push_back({.name = name, .scope = Scope::point, .values = std::move(values)});
        };
        add("frame", each<float>(past, [&](const Event& event) { return rate_.frame_of(event.time); }));
        add("age", each<float>(past, [&](const Event& event) { return std::max(time - event.time, 0.0); }));
        add("strength", each<float>(past, &Event::strength));
        add("kind", each<std::string>(past, &Event::kind));
        add("cause", each<std::string>(past, &Event::cause));
        add("element", each<std::string>(past, &Event::element));
        add("part", each<std::string>(past, &Event::part));
        return points;
    }

private:
    std::vector<Object> objects_;
    std::vector<NamedEvents> lists_;
    FrameRate rate_;
    Array<double> times_;
};

}  // namespace

ScenePtr event_points(std::vector<NamedEvents> lists, const FrameRate& rate, Array<double> times) {
    return std::make_shared<EventPoints>(std::move(lists), rate, std::move(times));
}

}  // namespace welter
