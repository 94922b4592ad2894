#include "solvers/crowd/burial.h"

namespace welter {
namespace {

/// The surface that a point is buried under, or else the one that it is over. Under a bridge, or in a crate that
/// stands on the ground, it is over the ground. Surfaces too high or low to be the hillside at `base` do not count.
std::optional<Ground> surface_at(const Stride& stride, const Vec3f& base, const Vec3f& point) {
    const float aside = std::sqrt(squared(point.x - base.x) + squared(point.z - base.z));
    const float reach = steepest_cliff * aside + 0.3F * stride.role.size.y * stride.scale;
    std::optional<Ground> above, below;
    bool above_looks_up = false, below_looks_up = false;
    for (const Triangle& triangle : stride.triangles) {
        if (!lies_across(triangle, point)) continue;
        const std::optional<Ground> ground = ground_on(triangle, point, stride.is_at_end);
        if (!ground || std::abs(ground->height - base.y) > reach) continue;
        const bool is_above = ground->height > point.y;
        std::optional<Ground>& nearest = is_above ? above : below;
        if (nearest && std::abs(ground->height - point.y) >= std::abs(nearest->height - point.y)) continue;
        nearest = ground;
        (is_above ? above_looks_up : below_looks_up) = triangle.normal().y > 0;
    }
    return !below || (above_looks_up && !below_looks_up) ? above : below;
}

/// A plane that no still ground rises above, and which lies along the slope.
struct Lid {
    explicit Lid(std::span<const Triangle> triangles) {
        Vec3f sum;
        for (const Triangle& triangle : triangles) {
            if (triangle.wander > 0 || triangle.is_floor) return;
            sum += triangle.normal() * (triangle.normal().y < 0 ? -1.0F : 1.0F);
            least_upward_part = std::min(least_upward_part, std::abs(triangle.normal().y));
        }
        if (least_upward_part < cliff_upward || triangles.empty()) return;
        up = sum / sum.y;
        height = -float_infinity;
        for (const Triangle& triangle : triangles) {
            for (const Vec3f& corner : triangle.corners) height = std::max(height, dot(corner, up));
        }
    }

    /// Whether a point is sure to be more than `margin` from the plane of any ground under it.
    [[nodiscard]] bool is_under(const Vec3f& point, float margin) const {
        constexpr float rounding = 0.02F;
        return dot(point, up) > height + rounding + std::max(margin, 0.0F) / std::max(least_upward_part, cliff_upward);
    }

    /// With a Y of 1.
    Vec3f up;
    float height = float_infinity;
    float least_upward_part = 1;
};

}  // namespace

void list_probes(const Stride& stride, std::span<const Rigidf> pose, float floor, std::vector<Probe>& probes) {
    const float height = stride.role.size.y * stride.scale;
    probes.clear();
    const auto add = [&](std::size_t body, const Vec3f& point, float radius) {
        probes.push_back({body, point, std::min(radius, (pose[body] * point).y - floor) - 0.005F * height});
    };
    for (std::size_t body = 0; body < pose.size(); ++body)
        add(body, {}, (stride.role.is_in_leg[body] ? 0.025F : 0.05F) * height);
    for (const Leg& leg : stride.role.legs) {
        add(leg.bodies[leg.shin], leg.knee * stride.scale, 0.035F * height);
        for (const Leg::Pad& pad : leg.pads)
            add(leg.bodies.back(), pad.center * stride.scale, pad.radius * stride.scale);
    }
}

float burial(const Stride& stride, const Vec3f& base, std::span<const Probe> probes, std::span<const Rigidf> pose) {
    constexpr float level_upward = 0.94F, gentle_upward = 0.75F;
    const float highest_stair = 0.12F * stride.role.size.y * stride.scale;
    float highest = -float_infinity, deepest = 0;
    for (const Triangle& triangle : stride.triangles) highest = std::max(highest, triangle.bounds.high.y);
    const Lid lid(stride.triangles);
    for (const Probe& probe : probes) {
        const Vec3f point = pose[probe.body] * probe.point;
        if (point.y - std::max(probe.margin, 0.0F) / cliff_upward > highest || lid.is_under(point, probe.margin))
            continue;
        const std::optional<Ground> ground = surface_at(stride, base, point);
        if (!ground) continue;
        const float depth = ground->height - point.y, upward = ground->normal.y;
        // A toe that brushes a stair is the leg's business, and what is suddenly deep under gentle ground has come in
        // through a wall. Neither is a reason to jump.
        const bool is_sheer = upward < cliff_upward;
        const bool brushes_stair = stride.role.is_in_leg[probe.body] && (is_sheer || upward > level_upward);
        const bool is_in_wall = stride.duration < float_infinity && (is_sheer || upward > gentle_upward);
        if (depth < highest_stair ? brushes_stair : is_in_wall) continue;
        deepest = std::max(deepest, depth + probe.margin / std::max(upward, cliff_upward));
    }
    return deepest;
}

}  // namespace welter
