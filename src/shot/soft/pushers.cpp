#include "shot/soft/pushers.h"

#include "store/sampled_scene.h"

namespace welter::passes {

Boundsd sweep_of(const soft::Shape& shape, const FrameRange& leg, const soft::Clock& clock) {
    const TimeSpan span{clock.rate.time_of(leg.first), clock.rate.time_of(leg.last)};
    Boundsd own = bounds_of(shape.scene->positions(shape.id, span.first)), all;
    for (const double time : needed_times(shape.scene->sample_times(shape.id), span))
        own.add(bounds_of(shape.scene->positions(shape.id, time)));
    const int steps = shape.scene->moves(shape.id) ? (leg.last - leg.first) * clock.steps : 0;
    for (int i = 0; i <= steps && !own.empty(); ++i)
        all.add(
            transformed(shape.scene->world(shape.id, clock.rate.time_of(leg.first + double(i) / clock.steps)), own));
    return all;
}

std::set<std::size_t> Pushers::within(const Boundsd& box, const FrameRange& leg) {
    std::vector<Boundsd>& sweeps = sweeps_[{leg.first, leg.last}];
    while (sweeps.size() < elements_.size()) {
        Boundsd sweep;
        for (const soft::ObstacleSource& mesh : elements_[sweeps.size()]) sweep.add(sweep_of(mesh.shape, leg, clock_));
        sweeps.push_back(sweep);
    }
    std::set<std::size_t> found;
    for (std::size_t i = 0; i < sweeps.size(); ++i) {
        if (sweeps[i].overlaps(box)) found.insert(i);
    }
    return found;
}

std::set<std::size_t> Pushers::missed_by(const soft::World& world, std::size_t body) const {
    const auto is_missed = [&](const soft::ObstacleSource& mesh) { return world.misses(body, mesh); };
    std::set<std::size_t> found;
    for (std::size_t i = 0; i < elements_.size(); ++i) {
        if (std::ranges::any_of(elements_[i], is_missed)) found.insert(i);
    }
    return found;
}

std::vector<soft::ObstacleSource> Pushers::after(std::vector<soft::ObstacleSource> others,
                                                 const std::set<std::size_t>& chosen) const {
    for (const std::size_t i : chosen) others.insert(others.end(), elements_[i].begin(), elements_[i].end());
    return others;
}

}  // namespace welter::passes
