#include "solvers/fit/principal_axes.h"
#include "solvers/fit/shapes.h"

namespace welter::fit {
namespace {

constexpr std::size_t most_points = 400;
constexpr int descent_steps = 70;
/// Skin inside a shape counts for less than skin outside it, since some is hidden under clothes.
constexpr double inside_weight = 0.4;
/// How much it counts that a shape sticks out of the skin's hull.
constexpr double bulge_weight = 3;
/// A second capsule slows the solver. It is worth that if it brings the skin nearer by this share of the figure's size.
constexpr double worthwhile_gain = 0.004;

/// A plane that all the skin lies behind.
struct Wall {
    Vec3d normal;
    double offset = -infinity;
};

/// The skin of one segment, to lay capsules in.
struct Target {
    std::vector<Vec3d> points;
    std::vector<Wall> hull;
    double least_radius = 0;
};

struct Fit {
    Capsules capsules;
    /// The mean square of the misses.
    double error = infinity;
};

std::vector<Wall> hull_of(std::span<const Vec3d> points) {
    std::vector<Wall> hull;
    for (int i = 0; i < 125; ++i) {
        const std::array cell{i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
        if (std::ranges::none_of(cell, [](int c) { return std::abs(c) == 2; })) continue;
        Wall wall{normalized(Vec3d(cell[0], cell[1], cell[2]))};
        for (const Vec3d& point : points) wall.offset = std::max(wall.offset, dot(point, wall.normal));
        hull.push_back(wall);
    }
    return hull;
}

/// The error of some capsules; and in `slopes`, in proportion, how it grows with each of their numbers.
double error_of(const Target& target, const Capsules& capsules, Capsules& slopes) {
    slopes.assign(capsules.size(), {});
    double error = 0;
    for (const Vec3d& point : target.points) {
        const std::size_t c = capsules.size() > 1 && capsules[1].distance(point) < capsules[0].distance(point) ? 1 : 0;
        const double t = capsules[c].nearest(point);
        const Vec3d offset = point - capsules[c].at(t);
        const double miss = length(offset) - capsules[c].radius;
        const double pull = miss * (miss < 0 ? inside_weight : 1) / double(target.points.size());
        const Vec3d outward = normalized(offset) * pull;
        error += miss * pull;
        slopes[c].ends[0] -= outward * (1 - t);
        slopes[c].ends[1] -= outward * t;
        slopes[c].radius -= pull;
    }
    for (std::size_t c = 0; c < capsules.size(); ++c) {
        for (const Wall& wall : target.hull) {
            const int end = dot(capsules[c].ends[1] - capsules[c].ends[0], wall.normal) > 0 ? 1 : 0;
            const double bulge = dot(capsules[c].ends[end], wall.normal) + capsules[c].radius - wall.offset;
            if (bulge <= 0) continue;
            const double push = bulge * bulge_weight / double(target.hull.size());
            error += bulge * push;
            slopes[c].ends[end] += wall.normal * push;
            slopes[c].radius += push;
        }
    }
    return error;
}

double& number(Capsules& capsules, std::size_t index) {
    Capsule& capsule = capsules[index / 7];
    const int k = int(index % 7);
    return k == 6 ? capsule.radius : capsule.ends[k / 3][k % 3];
}

/// Resilient descent: each number has its own stride, which grows until its slope changes sign.
Fit refined(const Target& target, Capsules capsules) {
    const double radius = capsules[0].radius;
    std::vector<double> strides(capsules.size() * 7, 0.05 * radius), last_slopes(strides.size());
    Fit best{capsules};
    Capsules slopes;
    for (int step = 0; step < descent_steps; ++step) {
        const double error = error_of(target, capsules, slopes);
        if (error < best.error) best = {capsules, error};
        for (std::size_t i = 0; i < strides.size(); ++i) {
            const double slope = number(slopes, i);
            const bool has_turned = slope * last_slopes[i] < 0;
            strides[i] = std::min(strides[i] * (has_turned ? 0.5 : 1.2), 0.2 * radius);
            last_slopes[i] = has_turned ? 0 : slope;
            if (last_slopes[i] != 0) number(capsules, i) -= std::copysign(strides[i], slope);
        }
        for (Capsule& capsule : capsules) capsule.radius = std::max(capsule.radius, target.least_radius);
    }
    return best;
}

struct Spread {
    Vec3d center;
    Mat3d axes;
};

Spread spread_of(std::vector<Vec3d> points) {
    Vec3d center;
    for (const Vec3d& point : points) center += point / double(points.size());
    for (Vec3d& point : points) point -= center;
    return {center, principal_axes(points)};
}

/// A first guess, along the longest axis of some points.
Capsule capsule_through(const std::vector<Vec3d>& points, double least) {
    const auto [center, axes] = spread_of(points);
    double low = 0, high = 0, radius = 0;
    for (const Vec3d& point : points) {
        low = std::min(low, dot(point - center, axes.x));
        high = std::max(high, dot(point - center, axes.x));
        radius += length(cross(point - center, axes.x)) / double(points.size());
    }
    radius = std::max(radius, least);
    const double inset = std::min(radius, 0.4 * (high - low));
    return {{center + axes.x * (low + inset), center + axes.x * (high - inset)}, radius};
}

Capsules best_capsules(const Target& target, double size) {
    const Fit one = refined(target, {capsule_through(target.points, target.least_radius)});
    const double miss_to_beat = std::sqrt(one.error) - worthwhile_gain * size;
    if (miss_to_beat <= 0) return one.capsules;
    Fit best{one.capsules, squared(miss_to_beat)};
    const Spread spread = spread_of(target.points);
    for (int axis = 0; axis < 3; ++axis) {
        std::array<std::vector<Vec3d>, 2> halves;
        for (const Vec3d& point : target.points)
            halves[dot(point - spread.center, spread.axes[axis]) > 0 ? 1 : 0].push_back(point);
        if (halves[0].empty() || halves[1].empty()) continue;
        Fit two = refined(
            target, {capsule_through(halves[0], target.least_radius), capsule_through(halves[1], target.least_radius)});
        if (two.error < best.error) best = std::move(two);
    }
    return best.capsules;
}

/// A segment's shapes may reach into the skin of the segments joined to it, as far as its own skin spreads.
Target target_of(const std::vector<Segment>& segments, const std::vector<std::vector<Sample>>& skins, int index) {
    const std::vector<Sample>& own = skins[index];
    Target target;
    const std::size_t count = std::min(own.size(), most_points);
    for (std::size_t i = 0; i < count; ++i) target.points.push_back(own[i * own.size() / count].point);
    const Vec3d center = center_of(own);
    double spread = 0;
    for (const Sample& sample : own) spread = std::max(spread, length(sample.point - center));
    std::vector<Vec3d> around;
    for (int s = 0; s < int(segments.size()); ++s) {
        if (s != index && s != segments[index].parent && segments[s].parent != index) continue;
        for (const Sample& sample : skins[s]) {
            if (length(sample.point - center) <= spread) around.push_back(sample.point);
        }
    }
    target.hull = hull_of(around);
    return target;
}

/// Long faces may follow a thigh to well below the knee. A shape there would stick out when the knee bends.
void hand_over_at_hinge(const Segment& upper, std::vector<Sample>& upper_skin, std::vector<Sample>& lower_skin) {
    const auto is_above = [&](const Sample& sample) { return dot(sample.point - upper.end, upper.direction()) < 0; };
    const auto below = std::ranges::stable_partition(upper_skin, is_above);
    if (below.size() == upper_skin.size()) return;
    lower_skin.insert(lower_skin.end(), below.begin(), below.end());
    upper_skin.erase(below.begin(), below.end());
}

/// Lifts what is under the floor, and sets down a sole that is just above it.
void rest_on_floor(Capsules& capsules, double floor, double snap) {
    for (Capsule& capsule : capsules) {
        for (Vec3d& end : capsule.ends) {
            if (end.y - capsule.radius < floor + snap) end.y = floor + capsule.radius;
        }
    }
}

/// An earlier segment's capsules, mirrored in X, if its skin is the mirror image of this segment's; otherwise none.
Capsules from_twin(const Anatomy& anatomy, const std::vector<Segment>& segments,
                   const std::vector<std::vector<Sample>>& skins, const std::vector<Capsules>& earlier) {
    const std::size_t index = earlier.size();
    const auto mirrored = [&](const Vec3d& p) { return Vec3d{anatomy.rear.x + anatomy.front.x - p.x, p.y, p.z}; };
    const auto match = [&](const Vec3d& a, const Vec3d& b) { return length(mirrored(a) - b) < 0.004 * anatomy.size; };
    for (std::size_t s = 0; s < index && segments[index].limb >= 0; ++s) {
        const bool is_twin =
            segments[s].limb / 2 == segments[index].limb / 2 && segments[s].role == segments[index].role &&
            match(segments[s].anchor, segments[index].anchor) && match(center_of(skins[s]), center_of(skins[index]));
        if (!is_twin) continue;
        Capsules capsules = earlier[s];
        for (Capsule& capsule : capsules) capsule.ends = {mirrored(capsule.ends[0]), mirrored(capsule.ends[1])};
        return capsules;
    }
    return {};
}

}  // namespace

std::vector<Capsules> shapes_from_skin(const Figure& figure, const Anatomy& anatomy,
                                       const std::vector<Segment>& segments) {
    std::vector<std::vector<Sample>> skins;
    skins.reserve(segments.size());
    for (const Segment& segment : segments) {
        skins.push_back(flesh_of(figure, anatomy, segment));
        if (segment.role == Role::lower_limb)
            hand_over_at_hinge(segments[segment.parent], skins[segment.parent], skins.back());
    }
    std::vector<Capsules> shapes;
    for (int s = 0; s < int(segments.size()); ++s) {
        Capsules capsules = from_twin(anatomy, segments, skins, shapes);
        if (capsules.empty()) {
            Target target = target_of(segments, skins, s);
            target.least_radius = least_radius * std::max(figure.bounds.size().y, 0.3 * anatomy.size);
            capsules = best_capsules(target, anatomy.size);
            rest_on_floor(capsules, figure.bounds.low.y, 0.012 * anatomy.size);
        }
        shapes.push_back(std::move(capsules));
    }
    return shapes;
}

}  // namespace welter::fit
