#include "solvers/crowd/motion/track.h"

namespace welter::motion {
namespace {

/// The line that best fits the values around each one. Unlike a mean, it does not slow down at the ends.
std::vector<Vec3d> smoothed(const std::vector<Vec3d>& values, std::size_t reach) {
    if (values.size() < 2) return values;
    std::vector<Vec3d> result(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        double total = 0, first_moment = 0, second_moment = 0;
        Vec3d sum, moment;
        for (std::size_t k = i - std::min(i, reach); k <= std::min(i + reach, values.size() - 1); ++k) {
            const double offset = (double(k) - double(i)) / double(reach + 1), weight = squared(1 - squared(offset));
            total += weight;
            first_moment += weight * offset;
            second_moment += weight * offset * offset;
            sum += (values[k] - values[i]) * weight;
            moment += (values[k] - values[i]) * (weight * offset);
        }
        result[i] =
            values[i] + (sum * second_moment - moment * first_moment) / (total * second_moment - squared(first_moment));
    }
    return result;
}

double farthest_from_start(const std::vector<Stance>& track) {
    double farthest = 0;
    for (const Stance& stance : track) farthest = std::max(farthest, length(stance.position - track.front().position));
    return farthest;
}

/// Whether it covers more ground than a figure does in falling over or getting up, or covers it at a walking pace.
bool travels(const Figure& figure, const std::vector<Stance>& track, const Seam& seam) {
    constexpr double far = 0.7, slowest_walk = 0.2, shortest_step = 0.01;
    const double net = length(track.back().position - track.front().position) / figure.size();
    if (seam.is_exact && seam.step.heading == 0 && length(seam.step.position) > shortest_step * figure.size())
        return true;
    return farthest_from_start(track) > far * figure.size() ||
           net > slowest_walk * double(figure.last()) / figure.rate();
}

}  // namespace

std::vector<Stance> smooth_track(const Figure& figure) {
    constexpr double half_a_stride = 0.65;
    const auto hips = [&](std::size_t frame) { return figure.pose(frame)[figure.anchor()].as<double>(); };
    // The turn rides along as Y.
    std::vector<Vec3d> way;
    double turn = 0;
    for (std::size_t frame = 0; frame < figure.frame_count(); ++frame) {
        turn += wrapped(twist_of(hips(frame).rotation * inverse(hips(0).rotation)).value_or(turn) - turn);
        way.push_back(level(hips(frame).position) + Vec3d{0, turn, 0});
    }
    way = smoothed(way, figure.frames_in(half_a_stride));
    std::vector<Stance> track;
    track.reserve(way.size());
    for (const Vec3d& point : way) track.push_back({level(point), point.y - way.front().y});
    return track;
}

bool was_made_on_the_spot(const Figure& figure) {
    // In figure sizes.
    constexpr double same_place = 0.005, same_height = 0.05, one_step = 0.15, nearby = 0.25, within_reach = 0.7;
    constexpr double most_turned = to_radians(60);
    const Rigidd rest = figure.model().skeleton.rest_pose()[figure.anchor()].as<double>();
    const Rigidd start = figure.pose(0)[figure.anchor()].as<double>();
    const auto is_within = [&](const Vec3d& offset, double sizes) {
        return length(level(offset)) < sizes * figure.size();
    };
    const bool has_skin = !figure.model().meshes.empty();
    if (!is_within(start.position - (has_skin ? rest.position : Vec3d{}), nearby)) return false;
    if (const std::optional<Seam> seam = exact_seam(figure)) {
        return seam->step.heading == 0 && is_within(seam->step.position, same_place);
    }
    for (std::size_t frame = 0; frame < figure.frame_count(); ++frame) {
        if (!is_within(figure.point(frame, figure.anchor()) - start.position, within_reach)) return false;
    }
    const auto turn_from = [](const Rigidd& from, const Rigidd& to) {
        return std::abs(twist_of(to.rotation * inverse(from.rotation)).value_or(0));
    };
    // A figure that ends elsewhere has walked or turned there if its hips are as high as before, and otherwise fallen.
    const Rigidd end = figure.pose(figure.last())[figure.anchor()].as<double>();
    const bool has_moved =
        !is_within(end.position - start.position, one_step) || turn_from(start, end) > most_turned / 2;
    if (has_moved && std::abs(end.position.y - start.position.y) < same_height * figure.size()) return false;
    return has_skin && turn_from(rest, start) < most_turned;
}

double opening_heading(const Figure& figure, const std::vector<Stance>& track, const Seam& seam) {
    constexpr double first_step = 0.3, same_direction = to_radians(20);
    if (!travels(figure, track, seam)) return facing(figure);
    const double enough = std::min(first_step * figure.size(), farthest_from_start(track));
    const auto reached = std::ranges::find_if(
        track, [&](const Stance& stance) { return length(stance.position - track.front().position) >= enough; });
    // A chord of a bend points halfway round it.
    const double bend = std::abs(reached->heading) < same_direction ? reached->heading / 2 : 0;
    const double heading = heading_of(reached->position - track.front().position) - bend;
    const double cycle = heading_of(seam.step.position);
    return seam.step.heading == 0 && seam.step.position != Vec3d{} &&
                   std::abs(wrapped(cycle - heading)) < same_direction
               ? cycle
               : heading;
}

bool keeps_heading(const std::vector<Stance>& track, const Seam& seam) {
    constexpr double widest_sway = to_radians(25);
    return seam.step.heading == 0 &&
           std::ranges::all_of(track, [](const Stance& stance) { return std::abs(stance.heading) < widest_sway; });
}

}  // namespace welter::motion
