#include "playblast/action.h"

#include <tbb/parallel_for.h>

namespace welter {
namespace {

constexpr std::size_t most_shapes = 400;
/// Shapes times moments.
constexpr std::size_t most_samples = 8000;
constexpr std::size_t most_moments = 240;

double quantile(std::vector<double> values, double share) {
    const auto place = values.begin() + std::ptrdiff_t(share * double(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

void drop_strays(std::vector<Boundsd>& boxes, double figure_size) {
    if (boxes.size() < 4) return;
    std::vector<double> values(boxes.size());
    Vec3d middle;
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::transform(boxes, values.begin(), [&](const Boundsd& box) { return box.center()[axis]; });
        middle[axis] = quantile(values, 0.5);
    }
    const auto distance = [&](const Boundsd& box) { return length(box.center() - middle); };
    std::ranges::transform(boxes, values.begin(), distance);
    const double limit = 2 * quantile(values, 0.8) + 2 * figure_size;
    std::erase_if(boxes, [&](const Boundsd& box) { return distance(box) > limit + length(box.size()); });
}

}  // namespace

Boundsd Glimpse::bounds() const {
    Boundsd all;
    for (const Boundsd& box : boxes) all.add(box);
    return all;
}

std::vector<Glimpse> follow_action(const Scene& scene, const Cast& cast, std::span<const double> times) {
    const std::vector<Drawable> actors = evenly_spaced<Drawable>(cast.actors(), most_shapes);
    const std::size_t count = std::min(most_samples / std::max<std::size_t>(actors.size(), 1), most_moments);
    std::vector<Glimpse> moments;
    for (const double time : evenly_spaced(times, count)) {
        std::vector<Boundsd> boxes(actors.size());
        tbb::parallel_for(std::size_t(0), actors.size(),
                          [&](std::size_t i) { boxes[i] = world_bounds(scene, actors[i].id, time); });
        std::erase_if(boxes, [](const Boundsd& box) { return !is_finite(box.size()); });
        drop_strays(boxes, cast.figure_size);
        if (!boxes.empty()) moments.push_back({time, std::move(boxes)});
    }
    if (moments.empty()) moments.push_back({times.front(), {Boundsd{{-1, 0, -1}, {1, 1, 1}}}});
    return moments;
}

}  // namespace welter
