#pragma once

#include "solvers/rigid/assembly.h"

namespace welter {

/// A shape at the start of a step, measured from a point near it.
struct PlacedShape {
    Vec3f center;
    /// Of a capsule; 0 for all else.
    float radius = 0;
    /// From a capsule's centre to one end of its axis.
    Vec3f half_axis;
    /// How far it may stray from `travel`, by turning or by being struck. Metres.
    float slack = 0;
    /// How far it would go in the step if nothing acted on it.
    Vec3f travel;
    const Blueprint::Solid* solid = nullptr;
    Quatf rotation;

    [[nodiscard]] bool is_capsule() const { return solid->kind == ShapeKind::capsule; }
    [[nodiscard]] bool is_box() const { return solid->kind == ShapeKind::box; }
    [[nodiscard]] bool is_concave() const { return solid->kind == ShapeKind::concave; }
    /// Whether its contacts have no closed form, and are found from its farthest points.
    [[nodiscard]] bool is_general() const { return solid->kind > ShapeKind::box; }
    [[nodiscard]] PlacedShape moved(const Vec3f& offset) const {
        PlacedShape result = *this;
        result.center += offset;
        return result;
    }
    /// Around all that it may sweep in the step.
    [[nodiscard]] Boundsf swept_bounds() const {
        const auto magnitude = [](const Vec3f& v) { return max(v, -v); };
        Vec3f extent = magnitude(half_axis);
        if (!is_capsule()) {
            const Mat3f axes = Mat3f::from(rotation) * Mat3f::diagonal(solid->half_size);
            extent = magnitude(axes.x) + magnitude(axes.y) + magnitude(axes.z);
            if (solid->kind == ShapeKind::cylinder) {
                for (int i = 0; i < 3; ++i)
                    extent[i] = std::abs(axes.y[i]) + std::sqrt(squared(axes.x[i]) + squared(axes.z[i]));
            }
        }
        return Boundsf{center - extent + min(travel, {}), center + extent + max(travel, {})}.grown(radius + slack);
    }
};

/// A shape that is not moving, on a body at `pose`.
[[nodiscard]] inline PlacedShape place(const Blueprint::Solid& solid, const Rigidf& pose) {
    const Quatf rotation = pose.rotation * solid.pose.rotation;
    return {.center = pose * solid.pose.position,
            .radius = solid.radius,
            .half_axis = solid.kind == ShapeKind::capsule ? rotation * solid.half_size : Vec3f{},
            .solid = &solid,
            .rotation = rotation};
}

/// Where two things touch, or may before the step ends.
struct ContactPoint {
    /// From the second to the first.
    Vec3f normal;
    /// The gap along the normal; negative where they overlap. Metres.
    float separation = 0;
    /// On the axis of a capsule, which rolling leaves in place, or on the surface of anything else.
    Vec3f on_first;
    Vec3f on_second;
};

using Manifold = ShortList<ContactPoint, 8>;

/// Moves to the front of `items` at most `most` that stand for them all, and gives how many: the deepest, and then
/// those that lie far from the chosen or push another way. `size` is that of the shape whose contacts they are.
template <class Item, class PointOf>
std::size_t choose_spread_out(std::span<Item> items, std::size_t most, float size, const PointOf& point_of) {
    // A millimetre of depth counts for as much as this many of distance.
    constexpr float depth_weight = 5;
    for (std::size_t count = 0;; ++count) {
        std::size_t best = items.size();
        float best_worth = -float_infinity;
        for (std::size_t i = count; i < items.size() && count < most; ++i) {
            const ContactPoint& point = point_of(items[i]);
            float room = size;
            for (const Item& item : items.first(count)) {
                const ContactPoint& other = point_of(item);
                room = std::min(room,
                                length(other.on_first - point.on_first) + size * length(other.normal - point.normal));
            }
            // Slight differences must not count, or a resting body would get other points in every step.
            const float worth =
                room - depth_weight * (point.separation - std::clamp(point.separation, -0.002F, 0.002F));
            if (room < 0.01F * size || worth <= best_worth + 0.013F * size) continue;
            best_worth = worth;
            best = i;
        }
        if (best == items.size()) return count;
        std::rotate(items.begin() + count, items.begin() + best, items.begin() + best + 1);
    }
}

}  // namespace welter
