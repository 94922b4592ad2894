#include "solvers/crowd/motion/figure.h"

namespace welter::motion {
namespace {

/// The frames that are looked at are this far apart.
std::size_t frame_stride(const Figure& figure) {
    constexpr std::size_t most_samples = 600;
    return std::max(figure.frames_in(1.0 / 30), figure.frame_count() / most_samples);
}

std::vector<Vec3d> soles_of(const Figure& figure) {
    std::vector<Vec3d> soles;
    for (std::size_t frame = 0; frame < figure.frame_count(); frame += frame_stride(figure))
        soles.push_back(figure.lowest(frame));
    return soles;
}

/// The lowest of `soles` in each stretch of time that is long enough to hold a footfall. Each is moved under the hips,
/// so that a difference between the two feet does not pass for a sideways slope.
std::vector<Vec3d> footfalls(const Figure& figure, const std::vector<Vec3d>& soles) {
    constexpr double longest_flight = 0.45;
    const std::size_t stride = frame_stride(figure), run = figure.frames_in(longest_flight) / stride + 1;
    std::vector<Vec3d> points;
    for (std::size_t i = 0; i + run <= soles.size(); i += run) {
        const Vec3d* lowest = &*std::ranges::min_element(std::span(soles).subspan(i, run), {}, &Vec3d::y);
        const Vec3d hips = figure.point(std::size_t(lowest - soles.data()) * stride, figure.anchor());
        points.emplace_back(hips.x, lowest->y, hips.z);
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
    const std::vector<Vec3d> soles = soles_of(figure);
    const auto is_on_floor = [&](const Vec3d& sole) { return std::abs(sole.y) < animated_slack * figure.size(); };
    if (was_animated) {
        const Model& model = figure.model();
        const bool rests_on_floor =
            !model.meshes.empty() && is_on_floor(Figure(model, Clip::at_rest(model.skeleton)).lowest(0));
        if (rests_on_floor || std::ranges::any_of(soles, is_on_floor)) return {};
    }
    const Quatd tilt = Quatd::between(floor_normal(footfalls(figure, soles), figure.size()), {0, 1, 0});
    std::vector<double> heights;
    heights.reserve(soles.size());
    for (const Vec3d& point : soles) heights.push_back((tilt * point).y);
    // Low among the samples, since a figure may be in the air for most of them; not the lowest, which is a glitch.
    std::ranges::sort(heights);
    const double floor =
        heights[heights.size() / 5] - (figure.model().meshes.empty() ? sole_thickness * figure.size() : 0);
    return {{0, std::abs(floor) < negligible * figure.size() ? 0 : -floor, 0}, tilt};
}

}  // namespace welter::motion
