#include "solvers/crowd/motion/seam.h"

namespace welter::motion {
namespace {

/// The turn about Y and the level shift that best lay the figure at one frame over the figure at another.
Stance alignment(const Figure& figure, std::size_t from, std::size_t to) {
    const Vec3d from_center = figure.center(from), to_center = figure.center(to);
    double cosine = 0, sine = 0;
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) {
        const Vec3d a = level(figure.point(from, joint) - from_center), b = level(figure.point(to, joint) - to_center);
        cosine += dot(a, b) * figure.weights()[joint];
        sine += cross(a, b).y * figure.weights()[joint];
    }
    // The hips decide where the joints cannot: for one joint, or an upright chain.
    const Quatd hips(figure.pose(to)[figure.anchor()].rotation * inverse(figure.pose(from)[figure.anchor()].rotation));
    const double say = squared(0.01 * figure.size());
    const double turn =
        trig::atan2(sine + say * 2 * hips.w * hips.y, cosine + say * (squared(hips.w) - squared(hips.y)));
    return {level(to_center - Quatd::about({0, 1, 0}, turn) * from_center), turn};
}

/// Per second, over a short time around the frame.
Vec3d velocity(const Figure& figure, std::size_t frame, std::size_t joint) {
    const std::size_t reach = figure.frames_in(1.0 / 30);
    const std::size_t before = frame - std::min(frame, reach), after = std::min(frame + reach, figure.last());
    return (figure.point(after, joint) - figure.point(before, joint)) * (figure.rate() / double(after - before));
}

/// The mean square distance between the joints on the two sides of a seam, in figure sizes. A difference in velocity
/// counts as the distance that it makes in `foresight` seconds.
double mismatch(const Figure& figure, const Seam& seam, double foresight) {
    const Rigidd step = frame_of(seam.step);
    double sum = 0;
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) {
        double distance = length_squared(step * figure.point(seam.restart, joint) - figure.point(seam.end, joint));
        if (foresight > 0) {
            distance += length_squared(
                (step.rotation * velocity(figure, seam.restart, joint) - velocity(figure, seam.end, joint)) *
                foresight);
        }
        sum += distance * figure.weights()[joint];
    }
    return sum / squared(figure.size());
}

/// The level shift that, after the seam's turn, keeps what is low and slow where it is.
Vec3d shift_by_feet(const Figure& figure, const Seam& seam) {
    constexpr double low = 0.05, slow = 0.15;
    const Quatd turn = frame_of(seam.step).rotation;
    Vec3d sum;
    double total = 0;
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) {
        if (figure.weights()[joint] == 0) continue;
        const Vec3d point = figure.point(seam.end, joint);
        const double speed = length(velocity(figure, seam.restart, joint));
        const double weight =
            1 / squared(1 + squared(point.y / (low * figure.size())) + squared(speed / (slow * figure.size())));
        sum += level(point - turn * figure.point(seam.restart, joint)) * weight;
        total += weight;
    }
    return sum / total;
}

/// Leaves out of the step what is too slight to be meant: a turn that would bend a straight walk into a circle, and a
/// shift by which a standing figure would creep.
Seam settled(const Figure& figure, Seam seam) {
    const double slightest_turn = to_radians(seam.is_exact ? 0.5 : 10), slightest_shift = seam.is_exact ? 1e-4 : 0.01;
    if (std::abs(seam.step.heading) < slightest_turn) seam.step.heading = 0;
    if (figure.last() > 0) seam.step.position = shift_by_feet(figure, seam);
    if (seam.step.heading == 0 && length(seam.step.position) < slightest_shift * figure.size()) seam.step.position = {};
    return seam;
}

}  // namespace

std::optional<Seam> exact_seam(const Figure& figure) {
    constexpr double same_pose = 1e-3;
    const Seam seam{figure.last(), 0, alignment(figure, 0, figure.last()), true};
    if (mismatch(figure, seam, 0) > squared(same_pose)) return std::nullopt;
    return settled(figure, seam);
}

Seam find_seam(const Figure& figure, bool is_after, bool in_place) {
    // Any seam costs this much, in figure sizes, so that a long cycle wins over a slightly better short one.
    // Cycles of under half the clip are dearer still: they are for clips that end as they never began, such as a fall.
    constexpr double unavoidable = 0.02;
    constexpr double shortest_cycle = 0.4, foresight = 0.1;
    const std::size_t last = figure.last(), end = is_after ? last : 0;
    if (std::optional<Seam> seam = exact_seam(figure)) {
        if (!is_after) seam = {0, last, {inverse(frame_of(seam->step)).position, -seam->step.heading}, true};
        if (in_place) seam->step = {};
        return *seam;
    }
    Seam best;
    double least = infinity;
    for (std::size_t frames = last; frames >= std::min(figure.frames_in(shortest_cycle), last); --frames) {
        const std::size_t restart = is_after ? last - frames : frames;
        Seam seam{end, restart, in_place ? Stance{} : alignment(figure, restart, end)};
        seam.mismatch = mismatch(figure, seam, foresight);
        const double share = double(frames) / double(last);
        const double cost = (seam.mismatch + squared(unavoidable)) / (share * std::min(1.0, squared(2 * share)));
        if (cost < least) std::tie(best, least) = std::pair{seam, cost};
    }
    return in_place ? best : settled(figure, best);
}

}  // namespace welter::motion
