#include <fmt/format.h>

#include "core/error.h"
#include "solvers/crowd/motion/figure.h"

namespace welter::motion {
namespace {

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
/// moves afterwards. 0 if there is none.
std::size_t first_real_frame(const Figure& figure) {
    constexpr double same_pose = 1e-3, least_jump = 0.02, suddenness = 3, time_compared = 1;
    constexpr std::size_t longest_jump = 4;
    const std::size_t last = figure.last();
    if (last < 3 || change(figure, 0, last) < same_pose) return 0;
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
    const auto [start, end] =
        range ? checked(*range, clip)
              : std::array{double(first_real_frame(Figure(model, clip))) / clip.rate, clip.duration()};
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
