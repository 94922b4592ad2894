#include "solvers/crowd/motion/figure.h"

namespace welter::motion {
namespace {

/// For frames spread through the clip: under the hips, at the height of the figure's lowest point.
struct Soles {
    std::vector<Vec3d> points;
    double per_second = 0;
};

Soles soles_of(const Figure& figure) {
    constexpr std::size_t most_samples = 600;
    const std::size_t stride = std::max(figure.frames_in(1.0 / 30), figure.frame_count() / most_samples);
    Soles soles{.per_second = figure.rate() / double(stride)};
    for (std::size_t frame = 0; frame < figure.frame_count(); frame += stride) {
        soles.points.push_back(level(figure.point(frame, figure.anchor())) + Vec3d{0, figure.lowest(frame), 0});
    }
    return soles;
}

/// The lowest point in each stretch of time that is long enough to hold a footfall.
std::vector<Vec3d> footfalls(const Soles& soles) {
    constexpr double longest_flight = 0.45;
    const auto run = std::size_t(std::ceil(longest_flight * soles.per_second));
    std::vector<Vec3d> points;
    for (std::size_t i = 0; i + run <= soles.points.size(); i += run) {
        points.push_back(std::ranges::min(std::span(soles.points).subspan(i, run), {}, &Vec3d::y));
    }
    return points;
}

/// The normal of the plane through the footfalls, if they lie on one that is nearly level, and otherwise Y.
Vec3d floor_normal(const std::vector<Vec3d>& points, double size) {
    constexpr double steepest_slope = 0.07, least_spread = 0.08, roughest = 0.015;
    const Vec3d up{0, 1, 0};
    if (points.size() < 4) return up;
    const auto count = double(points.size());
    Vec3d mean;
    for (const Vec3d& point : points) mean += point / count;
    // The floor counts as level in any direction in which the figure hardly moves.
    double xx = count * squared(least_spread * size), zz = xx, xz = 0, xy = 0, zy = 0;
    for (const Vec3d& point : points) {
        const Vec3d p = point - mean;
        xx += p.x * p.x;
        zz += p.z * p.z;
        xz += p.x * p.z;
        xy += p.x * p.y;
        zy += p.z * p.y;
    }
    const Vec3d slope = Vec3d{xy * zz - zy * xz, 0, zy * xx - xy * xz} / (xx * zz - xz * xz);
    double unexplained = 0, variance = 0;
    for (const Vec3d& point : points) {
        unexplained += squared(dot(point - mean, up - slope)) / count;
        variance += squared(point.y - mean.y) / count;
    }
    const bool is_plane = unexplained < squared(roughest * size) && unexplained < variance / 2;
    return is_plane && length(slope) < steepest_slope ? normalized(up - slope) : up;
}

}  // namespace

Rigidd onto_floor(const Figure& figure, bool was_animated) {
    // In figure sizes: how far a sole lies below its joint, and how near to a floor an animator keeps a foot.
    constexpr double sole_thickness = 0.01, animated_slack = 0.03, negligible = 0.002;
    const Soles soles = soles_of(figure);
    const auto is_on_floor = [&](const Vec3d& sole) { return std::abs(sole.y) < animated_slack * figure.size(); };
    if (was_animated) {
        const bool rests_on_floor =
            !figure.model().meshes.empty() &&
            is_on_floor({0, Figure(figure.model(), Clip::at_rest(figure.model().skeleton)).lowest(0), 0});
        if (rests_on_floor || std::ranges::any_of(soles.points, is_on_floor)) return {};
    }
    const Quatd tilt = Quatd::between(floor_normal(footfalls(soles), figure.size()), {0, 1, 0});
    std::vector<double> heights;
    heights.reserve(soles.points.size());
    for (const Vec3d& point : soles.points) heights.push_back((tilt * point).y);
    // Low among the samples, since a figure may be in the air for most of them; not the lowest, which is a glitch.
    std::ranges::sort(heights);
    const double floor =
        heights[heights.size() / 5] - (figure.model().meshes.empty() ? sole_thickness * figure.size() : 0);
    return {{0, std::abs(floor) < negligible * figure.size() ? 0 : -floor, 0}, tilt};
}

}  // namespace welter::motion
