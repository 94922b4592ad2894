#include "solvers/crowd/path.h"

#include "core/error.h"
#include "solvers/crowd/motion/figure.h"

namespace welter {
namespace {

/// Closer points would make a far lane jitter. Metres.
constexpr double shortest_stretch = 0.05;
/// Ranks are square to a straight stretch until they are this near to a corner. Metres.
constexpr double wheeling_distance = 10;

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
    for (std::size_t i = 0; i <= last; ++i) {
        const Vec3d before = direction(i > 0 ? i - 1 : is_loop_ ? last - 1 : 0);
        const Vec3d after = direction(i < last ? i : is_loop_ ? 0 : last - 1);
        // The mitre of a hairpin would reach without end.
        corners_[i].mitre = left_of(before + after) / std::max(1 + dot(before, after), 0.4);
    }
}

Vec3d Path::direction(std::size_t stretch) const {
    return normalized(corners_[stretch + 1].point - corners_[stretch].point, {0, 0, 1});
}

std::size_t Path::stretch_at(double along) const {
    const auto after = std::ranges::upper_bound(corners_, along, {}, &Corner::along) - corners_.begin();
    return std::size_t(std::clamp<std::ptrdiff_t>(after - 1, 0, std::ssize(corners_) - 2));
}

std::pair<std::size_t, double> Path::nearest_stretch(const Vec3d& point) const {
    std::pair<std::size_t, double> nearest{0, infinity};
    for (std::size_t i = 0; i + 1 < corners_.size(); ++i) {
        const Vec3d way = corners_[i + 1].point - corners_[i].point, offset = motion::level(point) - corners_[i].point;
        const double distance =
            length_squared(offset - way * std::clamp(dot(offset, way) / length_squared(way), 0.0, 1.0));
        if (distance < nearest.second) nearest = {i, distance};
    }
    return {nearest.first, std::sqrt(nearest.second)};
}

Path::Spot Path::spot_of(const Vec3d& point) const {
    const std::size_t nearest = nearest_stretch(point).first, count = corners_.size() - 1;
    Spot best;
    double least = infinity;
    // Outside a corner, the lane that passes through the point may be that of the stretch on either side.
    for (const std::size_t i : {nearest, (nearest + 1) % count, (nearest + count - 1) % count}) {
        if (!is_loop_ && std::max(i, nearest) - std::min(i, nearest) > 1) continue;
        const Corner &from = corners_[i], &to = corners_[i + 1];
        const Vec3d ahead = direction(i), offset = point - from.point;
        const double aside = dot(offset, left_of(ahead)), span = to.along - from.along;
        const double past = dot(offset - from.mitre * aside, ahead),
                     lane = span + dot(to.mitre - from.mitre, ahead) * aside;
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
    return motion::heading_of(sharp_place({along + reach, 0}) - sharp_place({along - reach, 0}));
}

const Vec3d* Path::fold_ahead(const Spot& spot, double distance) const {
    for (std::size_t i = stretch_at(spot.along); i + 1 < corners_.size() && corners_[i].along < spot.along + distance;
         ++i) {
        const Corner &from = corners_[i], &to = corners_[i + 1];
        if (dot(to.mitre - from.mitre, direction(i)) * spot.aside < from.along - to.along) return &from.point;
    }
    return nullptr;
}

}  // namespace welter
