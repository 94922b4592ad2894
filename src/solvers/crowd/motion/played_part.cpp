#include <fmt/format.h>

#include "core/error.h"
#include "solvers/crowd/motion/figure.h"

namespace welter::motion {
namespace {

/// A `change` that is none.
constexpr double same_pose = 1e-3;

/// How far the joints move about the body's centre from one frame to another, on average, in figure sizes.
double change(const Figure& figure, std::size_t from, std::size_t to) {
    const Vec3d shift = figure.center(to) - figure.center(from);
    double sum = 0;
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) {
        sum += length(figure.point(to, joint) - figure.point(from, joint) - shift) * figure.weights()[joint];
    }
    return sum / figure.size();
}

/// The first frame after a calibration pose: one that is held for any time, and then left far faster than the figure
/// moves afterwards. 0 if there is none. The clip must not end as it begins.
std::size_t first_real_frame(const Figure& figure) {
    constexpr double least_jump = 0.02, suddenness = 3, time_compared = 1;
    constexpr std::size_t longest_jump = 4;
    const std::size_t last = figure.last();
    if (last < 3) return 0;
    std::size_t held = 0;
    while (change(figure, 0, held + 1) < same_pose) ++held;
    for (std::size_t first = std::min(held + longest_jump, last - 2); first > held; --first) {
        double fastest = 0;
        for (std::size_t frame = first; frame < std::min(last, first + figure.frames_in(time_compared)); ++frame) {
            fastest = std::max(fastest, change(figure, frame, frame + 1));
        }
        if (change(figure, first - 1, first) > std::max(least_jump, suddenness * fastest)) return first;
    }
    return 0;
}

/// The level distance between two joints that are opposite each other at shoulder height, as a share of the height of
/// the figure: near 1 for a person with outstretched arms.
double arm_span(const Figure& figure, std::size_t frame) {
    Boundsd box;
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) {
        if (figure.weights()[joint] > 0) box.add(figure.point(frame, joint));
    }
    if (box.empty() || box.size().y < 0.5 * figure.size()) return 0;
    const Vec3d center = figure.center(frame);
    std::vector<Vec3d> reaches{{}};
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) {
        const Vec3d point = figure.point(frame, joint);
        if (figure.weights()[joint] > 0 && point.y > box.low.y + 0.65 * box.size().y)
            reaches.push_back(level(point - center));
    }
    const Vec3d farthest = std::ranges::max(reaches, {}, [](const Vec3d& reach) { return length(reach); });
    double opposite = 0;
    for (const Vec3d& reach : reaches) opposite = std::max(opposite, -dot(reach, normalized(farthest)));
    return 2 * opposite / box.size().y;
}

/// The first frame after an actor, who stood still in a T-pose, has lowered their arms. 0 if the clip opens otherwise,
/// or has little else.
std::size_t after_lowered_arms(const Figure& figure) {
    constexpr double outstretched = 0.75, lowered = 0.35, stillness = 0.01, least_hold = 0.25, settling = 0.15,
                     least_left = 0.5;
    const std::size_t held = figure.frames_in(least_hold);
    if (held > figure.last() || arm_span(figure, 0) < outstretched || change(figure, 0, held) > stillness ||
        length(figure.center(held) - figure.center(0)) > 2 * stillness * figure.size()) {
        return 0;
    }
    for (std::size_t frame = held; frame + figure.frames_in(least_left) < figure.last(); ++frame) {
        if (arm_span(figure, frame) < lowered) return frame + figure.frames_in(settling);
    }
    return 0;
}

/// The frame at which a cycle is complete, if it then freezes in mid-stride, as where an exporter's range runs on past
/// the keys. Otherwise the last frame: a pause that the figure slows into is meant.
std::size_t last_of_cycle(const Figure& figure) {
    constexpr double frozen = 3e-4, shortest_freeze = 0.2, least_pace = 0.4;
    std::size_t end = figure.last();
    const auto is_frozen = [&](std::size_t frame) {
        return change(figure, frame, figure.last()) < frozen &&
               length(figure.center(frame) - figure.center(figure.last())) < 10 * frozen * figure.size();
    };
    while (end > 0 && is_frozen(end - 1)) --end;
    if (end < 3 || figure.last() - end < figure.frames_in(shortest_freeze)) return figure.last();
    double pace = 0;
    for (std::size_t frame = 0; frame < end; ++frame) pace += change(figure, frame, frame + 1) / double(end);
    const double last_steps = change(figure, end - 2, end) / 2;
    return std::min(change(figure, 0, 1), last_steps) > least_pace * pace ? end : figure.last();
}

/// All of a clip but its calibration or its padding. Seconds.
std::array<double, 2> meant_range(const Model& model, const Clip& clip) {
    const Figure figure(model, clip);
    if (change(figure, 0, figure.last()) < same_pose) return {0, double(last_of_cycle(figure)) / clip.rate};
    const std::size_t jumped = first_real_frame(figure);
    return {double(jumped > 0 ? jumped : after_lowered_arms(figure)) / clip.rate, clip.duration()};
}

/// A rate from 100 to 150, on the clip's own frames where that can be.
double playing_rate(double rate) {
    constexpr double lowest = 100, highest = 150.01, usual = 120;
    const double fitted = rate > highest ? rate / std::ceil(rate / highest) : rate * std::ceil(lowest / rate);
    return fitted >= lowest && fitted <= highest ? fitted : usual;
}

std::array<double, 2> checked(const std::array<double, 2>& range, const Clip& clip) {
    // People round the times that they type.
    constexpr double rounding = 0.01;
    const auto [start, end] = range;
    if (!(start >= 0 && start <= end && end <= clip.duration() + rounding)) {
        throw InputError({}, fmt::format("range = [{}, {}] is not a part of the clip \"{}\"; give a start and then an "
                                         "end between 0 and {:.2f} seconds",
                                         start, end, clip.name, clip.duration()));
    }
    return {std::min(start, clip.duration()), std::min(end, clip.duration())};
}

}  // namespace

Clip played_part(const Model& model, const Clip& clip, const std::optional<std::array<double, 2>>& range) {
    constexpr double rounding = 1e-3, most_poses = 1e8;
    const auto [start, end] = range ? checked(*range, clip) : meant_range(model, clip);
    const double rate = playing_rate(clip.rate), intervals = std::max(0.0, std::ceil((end - start) * rate - rounding));
    if (intervals * double(clip.joint_count) > most_poses) {
        throw InputError(
            {}, fmt::format("the clip \"{}\" lasts {:.0f} seconds, which is too long to play whole; give a range",
                            clip.name, end - start));
    }
    Clip part{clip.name, intervals > 0 ? intervals / (end - start) : rate, clip.joint_count};
    for (std::size_t frame = 0; frame <= std::size_t(intervals); ++frame) {
        const std::vector<Rigidf> pose = clip.sample(start + double(frame) / part.rate);
        part.poses.insert(part.poses.end(), pose.begin(), pose.end());
    }
    return part;
}

}  // namespace welter::motion
