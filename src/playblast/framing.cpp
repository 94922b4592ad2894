#include "playblast/framing.h"

#include "playblast/stage.h"

namespace welter {
namespace {

constexpr double focal_length = 45;
/// The share of the picture that the action may fill.
constexpr double fill = 0.9;
/// The camera follows only if standing still would put it this many times as far away.
constexpr double gain_worth_moving_for = 1.4;
/// Seconds over which a following camera evens out its path.
constexpr double least_smoothing = 0.35;

/// Degrees above the horizon, and how much each is liked.
constexpr std::array<std::array<double, 2>, 3> elevations{{{20, 1.0}, {36, 0.85}, {60, 0.6}}};
/// Degrees from the front, which is +Z. All are oblique to the axes, along which things tend to be laid out.
constexpr std::array<double, 8> bearings{35, -35, 60, -60, 120, -120, 145, -145};

/// Places a camera that looks in one direction.
class Fitter {
public:
    Fitter(double bearing, double elevation, double proportion)
        : axes_(Mat3d::from(Quatd::from_euler({-to_radians(elevation), to_radians(bearing), 0}))) {
        lens_.focal_length = focal_length;
        lens_.aperture_height = lens_.aperture_width * proportion;
        slopes_ = {fill * lens_.aperture_width / 2 / focal_length, fill * lens_.aperture_height / 2 / focal_length};
    }

    /// The closest eye that sees all the boxes: where the sides of the view touch them.
    [[nodiscard]] Vec3d eye_for(std::span<const Boundsd> boxes) const {
        Vec3d eye{0, 0, -infinity};
        for (const int axis : {0, 1}) {
            const double high = reach(boxes, axis, 1), low = reach(boxes, axis, -1);
            eye[axis] = (high - low) / 2;
            eye.z = std::max(eye.z, (high + low) / 2 / slopes_[axis]);
        }
        return axes_ * eye;
    }

    /// How far `eye` must step back to see all the boxes; negative if it could come closer.
    [[nodiscard]] double step_back(std::span<const Boundsd> boxes, const Vec3d& eye) const {
        double most = -infinity;
        for (const int axis : {0, 1}) {
            for (const double side : {-1.0, 1.0}) {
                most = std::max(most, (reach(boxes, axis, side) - dot(outward(axis, side), eye)) / slopes_[axis]);
            }
        }
        return most;
    }

    [[nodiscard]] double distance(const Glimpse& moment, const Vec3d& eye) const {
        return std::max(dot(eye - moment.bounds().center(), axes_.z), 1e-6);
    }
    [[nodiscard]] const Vec3d& back() const { return axes_.z; }

    [[nodiscard]] View view(const Vec3d& eye, double distance) const {
        View view{eye, axes_, lens_};
        view.lens.near_clip = distance * 1e-3;
        view.lens.far_clip = infinity;
        return view;
    }

private:
    /// Square to one side of the view.
    [[nodiscard]] Vec3d outward(int axis, double side) const { return axes_[axis] * side + axes_.z * slopes_[axis]; }

    [[nodiscard]] double reach(std::span<const Boundsd> boxes, int axis, double side) const {
        const Vec3d out = outward(axis, side), unsigned_out = max(out, -out);
        double most = -infinity;
        for (const Boundsd& box : boxes)
            most = std::max(most, dot(out, box.center()) + dot(unsigned_out, box.size()) / 2);
        return most;
    }

    Mat3d axes_;
    Camera lens_;
    std::array<double, 2> slopes_{};
};

double share_in_sight(const Stage& scenery, const Glimpse& moment, const Vec3d& eye) {
    const auto hidden = std::ranges::count_if(moment.boxes, [&](const Boundsd& box) {
        return scenery.blocked({Vec3f(eye - scenery.origin()), Vec3f(box.center() - eye), 0.999F});
    });
    return 1 - double(hidden) / double(moment.boxes.size());
}

Fitter best_direction(const Scene& scene, const Cast& cast, const std::vector<Glimpse>& action, double proportion) {
    struct Candidate {
        Fitter fitter;
        double liking;
        double seen = 0, distance = 0;
    };
    std::vector<Candidate> candidates;
    for (const auto& [elevation, liking] : elevations) {
        for (const double bearing : bearings) {
            candidates.push_back({Fitter(bearing, elevation, proportion), liking * (1 - std::abs(bearing) / 1000)});
        }
    }
    Stage scenery(scene, cast.scenery(), 0);
    for (const Glimpse& moment : evenly_spaced<Glimpse>(action, 5)) {
        scenery.set(moment.time, moment.bounds().center());
        for (Candidate& candidate : candidates) {
            const Vec3d eye = candidate.fitter.eye_for(moment.boxes);
            candidate.seen += 0.01 + share_in_sight(scenery, moment, eye);
            candidate.distance += candidate.fitter.distance(moment, eye);
        }
    }
    const auto score = [](const Candidate& c) { return c.liking * c.seen * squared(c.seen) / std::sqrt(c.distance); };
    return std::ranges::max(candidates, {}, score).fitter;
}

/// A smooth path close to some points in time. It fits a line around each time, so it does not lag at the ends.
struct Path {
    std::vector<double> times;
    std::vector<Vec3d> points;
    double smoothing = 1;

    [[nodiscard]] Vec3d at(double time) const {
        time = std::clamp(time, times.front(), times.back());
        double total = 0, lead = 0, spread = 0;
        Vec3d sum, trend;
        for (std::size_t i = 0; i < times.size(); ++i) {
            const double offset = (times[i] - time) / smoothing, weight = std::exp(-squared(offset) / 2);
            total += weight;
            lead += weight * offset;
            spread += weight * squared(offset);
            sum += points[i] * weight;
            trend += points[i] * (weight * offset);
        }
        return (sum * spread - trend * lead) / (total * spread - squared(lead));
    }
};

/// Evens out the best eye of each moment, and then steps back wherever that lost some of the action.
Path following_path(const Fitter& fitter, const std::vector<Glimpse>& action) {
    Path path{.smoothing = least_smoothing};
    for (const Glimpse& moment : action) {
        if (!path.times.empty()) path.smoothing = std::max(path.smoothing, moment.time - path.times.back());
        path.times.push_back(moment.time);
        path.points.push_back(fitter.eye_for(moment.boxes));
    }
    std::vector<double> steps(action.size());
    for (std::size_t i = 0; i < action.size(); ++i) {
        const double needed = fitter.step_back(action[i].boxes, path.at(action[i].time));
        for (std::size_t j = 0; j < action.size(); ++j) {
            if (std::abs(path.times[j] - path.times[i]) <= 2 * path.smoothing) steps[j] = std::max(steps[j], needed);
        }
    }
    for (std::size_t i = 0; i < action.size(); ++i) path.points[i] += fitter.back() * steps[i];
    return path;
}

}  // namespace

ViewAt frame_action(const Scene& scene, const Cast& cast, const std::vector<Glimpse>& action, double proportion) {
    std::vector<Glimpse> padded = action;
    std::vector<Boundsd> everywhere;
    for (Glimpse& moment : padded) {
        for (Boundsd& box : moment.boxes) box = box.grown(cast.figure_size * 0.02);
        everywhere.insert(everywhere.end(), moment.boxes.begin(), moment.boxes.end());
    }
    const Fitter fitter = best_direction(scene, cast, padded, proportion);
    const Vec3d fixed_eye = fitter.eye_for(everywhere);
    const Path path = following_path(fitter, padded);

    double fixed_distance = 0, following_distance = 0;
    for (const Glimpse& moment : padded) {
        fixed_distance += fitter.distance(moment, fixed_eye) / double(padded.size());
        following_distance += fitter.distance(moment, path.at(moment.time)) / double(padded.size());
    }
    if (padded.size() > 1 && fixed_distance > gain_worth_moving_for * following_distance) {
        return [=](double time) { return fitter.view(path.at(time), following_distance); };
    }
    return [=](double /*time*/) { return fitter.view(fixed_eye, fixed_distance); };
}

}  // namespace welter
