#include "solvers/crowd/path.h"

#include "core/error.h"
#include "solvers/crowd/motion/figure.h"

namespace welter {
namespace {

/// Closer points would make a far lane jitter. Metres.
constexpr double shortest_stretch = 0.05;
/// Ranks are square to a straight stretch until they are this near to a corner. Metres.
constexpr double wheeling_distance = 10;

/// The cosine of the sharpest turn that has a mitre, 127 degrees. That of a hairpin would reach without end.
constexpr double sharpest_mitre = -0.6;
/// At a sharper one ranks wheel about the corner, in so many stretches that begin and end there.
constexpr int pivot_stretches = 12;
/// Those count as this long together. Metres.
constexpr double pivot_length = 2;

Vec3d left_of(const Vec3d& direction) { return {direction.z, 0, -direction.x}; }

}  // namespace

Path::Path(std::vector<Vec3d> points) : points_(std::move(points)) {
    const auto add = [&](const Vec3d& point) {
        corners_.push_back(
            {point, {}, corners_.empty() ? 0 : corners_.back().along + length(point - corners_.back().point)});
    };
    for (const Vec3d& given : points_) {
        const Vec3d point = motion::level(given), last = corners_.empty() ? point : corners_.back().point;
        const double distance = length(point - last);
        if (!corners_.empty() && distance < shortest_stretch) continue;
        if (distance > 2.5 * wheeling_distance) {
            add(lerp(last, point, wheeling_distance / distance));
            add(lerp(point, last, wheeling_distance / distance));
        }
        add(point);
    }
    if (corners_.size() < 2)
        throw InputError(
            {}, "the path goes nowhere over the level; give it two points that lie apart, and check its up axis");
    is_loop_ = corners_.size() > 3 && length(motion::level(points_.back() - points_.front())) < shortest_stretch;
    if (is_loop_) corners_.back().point = corners_.front().point;
    const std::size_t last = corners_.size() - 1;
    std::vector<Corner> split;
    double added = 0;
    for (std::size_t i = 0; i <= last; ++i) {
        const Vec3d before = direction(i > 0 ? i - 1 : is_loop_ ? last - 1 : 0);
        const Vec3d after = direction(i < last ? i : is_loop_ ? 0 : last - 1);
        const Vec3d& point = corners_[i].point;
        const double along = corners_[i].along + added, cosine = dot(before, after), sine = cross(before, after).y;
        if (cosine >= sharpest_mitre) {
            split.push_back({point, left_of(before + after) / (1 + cosine), along});
        } else if (i == 0) {
            split.push_back({point, left_of(after), along});
        } else {
            // One that goes straight back turns right.
            const double turn = std::abs(sine) < 1e-9 ? -pi : trig::atan2(sine, cosine);
            for (int k = 0; k <= pivot_stretches; ++k) {
                const double share = double(k) / pivot_stretches;
                split.push_back(
                    {point, Quatd::about({0, 1, 0}, turn * share) * left_of(before), along + pivot_length * share});
            }
            added += pivot_length;
        }
    }
    corners_ = std::move(split);
}

Vec3d Path::direction(std::size_t stretch) const {
    const Corner &from = corners_[stretch], &to = corners_[stretch + 1];
    return normalized(from.point == to.point ? -left_of(from.mitre + to.mitre) : to.point - from.point, {0, 0, 1});
}

std::size_t Path::stretch_at(double along) const {
    const auto after = std::ranges::upper_bound(corners_, along, {}, &Corner::along) - corners_.begin();
    return std::size_t(std::clamp<std::ptrdiff_t>(after - 1, 0, std::ssize(corners_) - 2));
}

std::pair<std::size_t, double> Path::nearest_stretch(const Vec3d& point) const {
    std::pair<std::size_t, double> nearest{0, infinity};
    for (std::size_t i = 0; i + 1 < corners_.size(); ++i) {
        const Vec3d way = corners_[i + 1].point - corners_[i].point, offset = motion::level(point) - corners_[i].point;
        if (way == Vec3d{}) continue;
        const double distance =
            length_squared(offset - way * std::clamp(dot(offset, way) / length_squared(way), 0.0, 1.0));
        if (distance < nearest.second) nearest = {i, distance};
    }
    return {nearest.first, std::sqrt(nearest.second)};
}

Path::Spot Path::spot_of(const Vec3d& point) const {
    auto [nearest, distance] = nearest_stretch(point);
    // Rear ranks stand on the line that leads to the start, which a later part may pass.
    const Vec3d from_start = point - corners_[0].point;
    if (!is_loop_ && dot(from_start, direction(0)) < 0 &&
        std::abs(dot(from_start, left_of(direction(0)))) < distance + 1e-6)
        nearest = 0;
    // Outside a corner, the lane that passes through the point may be that of a stretch on either side.
    const std::size_t count = corners_.size() - 1;
    std::vector stretches{nearest};
    for (const std::size_t step : {std::size_t{1}, count - 1}) {
        for (std::size_t i = nearest; is_loop_ || i != (step == 1 ? count - 1 : 0);) {
            i = (i + step) % count;
            stretches.push_back(i);
            if (corners_[i].point != corners_[i + 1].point) break;
        }
    }
    Spot best;
    double least = infinity;
    for (const std::size_t i : stretches) {
        const Corner &from = corners_[i], &to = corners_[i + 1];
        const Vec3d ahead = direction(i), offset = point - from.point;
        const double aside = dot(offset, left_of(ahead)) / dot(from.mitre, left_of(ahead)),
                     span = to.along - from.along;
        const double past = dot(offset - from.mitre * aside, ahead),
                     lane = dot(to.point - from.point + (to.mitre - from.mitre) * aside, ahead);
        const bool is_before = !is_loop_ && i == 0 && past < 0, is_after = !is_loop_ && i + 1 == count && past > lane;
        const Spot spot{is_before  ? past
                        : is_after ? to.along + past - lane
                                   : from.along + span * std::clamp(past / std::max(lane, 1e-9), 0.0, 1.0),
                        aside};
        const double miss = length(sharp_place(spot) - motion::level(point));
        if (miss > least - 1e-6) continue;
        least = miss;
        best = spot;
    }
    return best;
}

Vec3d Path::sharp_place(Spot spot) const {
    const double whole = corners_.back().along;
    if (is_loop_) spot.along -= whole * std::floor(spot.along / whole);
    const double within = std::clamp(spot.along, 0.0, whole);
    const std::size_t stretch = stretch_at(within);
    const Corner &from = corners_[stretch], &to = corners_[stretch + 1];
    const Vec3d place = lerp(from.point + from.mitre * spot.aside, to.point + to.mitre * spot.aside,
                             (within - from.along) / (to.along - from.along));
    return within == spot.along ? place : place + direction(stretch) * (spot.along - within);
}

Vec3d Path::place(const Spot& spot) const {
    Vec3d sum;
    for (const double offset : {-0.2, -0.07, 0.07, 0.2}) sum += sharp_place({spot.along + offset, spot.aside});
    return sum / 4.0;
}

double Path::heading(double along) const {
    constexpr double reach = 0.5;
    Vec3d way = sharp_place({along + reach, 0}) - sharp_place({along - reach, 0});
    // The stretches of a pivot have a direction, although they go nowhere.
    const auto add_pivots = [&](double middle) {
        for (std::size_t i = stretch_at(middle - reach); i + 1 < corners_.size() && corners_[i].along < middle + reach;
             ++i) {
            const Corner &from = corners_[i], &to = corners_[i + 1];
            if (from.point != to.point) continue;
            way +=
                direction(i) * std::max(0.0, std::min(to.along, middle + reach) - std::max(from.along, middle - reach));
        }
    };
    const double whole = corners_.back().along, within = is_loop_ ? along - whole * std::floor(along / whole) : along;
    add_pivots(within);
    if (is_loop_ && within < reach) add_pivots(within + whole);
    return motion::heading_of(way);
}

const Vec3d* Path::fold_ahead(const Spot& spot, double distance) const {
    for (std::size_t i = stretch_at(spot.along); i + 1 < corners_.size() && corners_[i].along < spot.along + distance;
         ++i) {
        const Corner &from = corners_[i], &to = corners_[i + 1];
        if (dot(to.mitre - from.mitre, direction(i)) * spot.aside < -length(to.point - from.point) - 1e-3)
            return &from.point;
    }
    return nullptr;
}

}  // namespace welter
