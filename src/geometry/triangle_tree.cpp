#include "geometry/triangle_tree.h"

#include <numeric>
#include <utility>

namespace welter {
namespace {

constexpr std::ptrdiff_t most_triangles_in_patch = 256;
/// Of each coordinate, in a place along the Z-order curve.
constexpr int place_bits = 10;

/// Ten bits, with two zeros put after each.
std::uint32_t spread(std::uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
}

/// Where each point lies along a Z-order curve through the cube around them all.
std::vector<std::uint32_t> curve_places(const Array<Vec3f>& positions) {
    const Boundsd bounds = bounds_of(positions);
    const Vec3d size = bounds.size();
    constexpr double last = (1 << place_bits) - 1;
    const double scale = last / std::max({size.x, size.y, size.z, 1e-9});
    const auto digits = [&](double offset) { return spread(std::uint32_t(std::min(last, offset * scale))); };
    std::vector<std::uint32_t> places;
    places.reserve(positions.size());
    for (const Vec3f& position : positions) {
        const Vec3d offset = Vec3d(position) - bounds.low;
        places.push_back(digits(offset.x) << 2 | digits(offset.z) << 1 | digits(offset.y));
    }
    return places;
}

/// The numbers from 0 up to `count`, in the order of their places.
template <class PlaceOf>
std::vector<std::uint32_t> along_curve(std::size_t count, const PlaceOf& place_of) {
    std::vector<std::uint32_t> order(count), sorted(count);
    std::iota(order.begin(), order.end(), 0);
    for (int shift = 0; shift < 3 * place_bits; shift += place_bits) {
        const auto digit = [&](std::uint32_t i) { return place_of(i) >> shift & ((1U << place_bits) - 1); };
        std::array<std::uint32_t, 1 << place_bits> starts{};
        for (std::uint32_t i = 0; i < count; ++i) ++starts[digit(i)];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const std::uint32_t i : order) sorted[starts[digit(i)]++] = i;
        order.swap(sorted);
    }
    return order;
}

/// Halves space until each part has few triangles, or they all have one place.
template <class PlaceOf>
std::vector<std::span<const std::uint32_t>> compact_parts(std::span<const std::uint32_t> order,
                                                          const PlaceOf& place_of) {
    std::vector<std::span<const std::uint32_t>> parts, waiting(order.empty() ? 0 : 1, order);
    while (!waiting.empty()) {
        const std::span<const std::uint32_t> part = waiting.back();
        waiting.pop_back();
        const std::uint32_t bit = std::bit_floor(place_of(part.front()) ^ place_of(part.back()));
        if (std::ssize(part) <= most_triangles_in_patch || bit == 0) {
            parts.push_back(part);
            continue;
        }
        const auto middle =
            std::ranges::partition_point(part, [&](std::uint32_t i) { return (place_of(i) & bit) == 0; });
        waiting.emplace_back(middle, part.end());
        waiting.emplace_back(part.begin(), middle);
    }
    return parts;
}

Boundsf bounds_around(std::span<const std::int32_t> points, const Vec3f* positions) {
    Four low = FourBoxes::far, high = -FourBoxes::far;
    for (const std::int32_t point : points) {
        const Four at{positions[point].x, positions[point].y, positions[point].z, 0};
        low = low < at ? low : at;
        high = high > at ? high : at;
    }
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

}  // namespace

void TriangleTree::fit(const TrianglePoints& triangles, std::span<const Array<Vec3f>> samples) {
    const auto is_same = [](const Array<Vec3f>& a, const Sample& b) { return a.data() == b.positions.data(); };
    const bool has_same_triangles = triangles.data() == triangles_.data();
    if (has_same_triangles && std::ranges::equal(samples, samples_, is_same)) return;
    // Patches are cut anew if their triangles have moved so far apart that queries would slow.
    if (!has_same_triangles || bound_patches(samples) > 2 * size_when_cut_) {
        triangles_ = triangles;
        cut_into_patches(samples.front());
        size_when_cut_ = bound_patches(samples);
    }
    std::vector<Boundsf> boxes(patches_.size());
    for (std::size_t i = 0; i < patches_.size(); ++i) {
        for (const Sample& sample : samples_) boxes[i].add(sample.patch_bounds[i]);
        patches_[i].is_fitted.store(false, std::memory_order_relaxed);
    }
    top_.refit(boxes);
}

void TriangleTree::cut_into_patches(const Array<Vec3f>& positions) {
    const std::vector<std::uint32_t> places = curve_places(positions);
    const auto place_of = [&, triangles = triangles_.data()](std::uint32_t i) { return places[triangles[i][0]]; };
    order_ = along_curve(triangles_.size(), place_of);
    const std::vector<std::span<const std::uint32_t>> parts = compact_parts(order_, place_of);

    patches_ = std::vector<Patch>(parts.size());
    points_.clear();
    std::vector<std::size_t> starts{0};
    std::vector<std::uint32_t> last_user(positions.size(), std::uint32_t(parts.size()));
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
        for (const std::uint32_t triangle : parts[i]) {
            for (const std::int32_t point : triangles_[triangle]) {
                if (std::exchange(last_user[point], i) != i) points_.push_back(point);
            }
        }
        starts.push_back(points_.size());
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        patches_[i].triangles = parts[i];
        patches_[i].points = std::span(points_).subspan(starts[i], starts[i + 1] - starts[i]);
    }
    samples_.clear();
    top_ = {};
}

double TriangleTree::bound_patches(std::span<const Array<Vec3f>> samples) {
    const std::vector<Sample> known = std::exchange(samples_, {});
    for (const Array<Vec3f>& positions : samples) {
        const auto same =
            std::ranges::find(known, positions.data(), [](const Sample& s) { return s.positions.data(); });
        if (same != known.end()) {
            samples_.push_back(*same);
            continue;
        }
        std::vector<Boundsf>& boxes = samples_.emplace_back(positions).patch_bounds;
        boxes.reserve(patches_.size());
        for (const Patch& patch : patches_) boxes.push_back(bounds_around(patch.points, positions.data()));
    }
    double total = 0;
    for (const Boundsf& box : samples_.front().patch_bounds) total += box.size().x + box.size().y + box.size().z;
    return total;
}

void TriangleTree::fit_patch(Patch& patch) const {
    const std::scoped_lock lock(patch.mutex);
    if (patch.is_fitted.load(std::memory_order_relaxed)) return;
    std::vector<Boundsf> boxes(patch.triangles.size());
    for (const Sample& sample : samples_) {
        const Vec3f* positions = sample.positions.data();
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            for (const std::int32_t point : triangles_[patch.triangles[i]]) boxes[i].add(positions[point]);
        }
    }
    patch.tree.refit(boxes);
    patch.is_fitted.store(true, std::memory_order_release);
}

}  // namespace welter
