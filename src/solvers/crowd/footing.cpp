#include "solvers/crowd/footing.h"

namespace welter {
namespace {

/// How fast a foot rises or sinks to ground of another height, besides following a slope. m/s.
constexpr float foot_speed = 2.5F;
/// How fast a body comes up again from a crouch; slow, so that it does not bob with each pace. m/s.
constexpr float rising_speed = 0.15F;
/// The time in which a lean or the tilt of a foot mostly follows the ground. Seconds.
constexpr float easing_time = 0.08F;
/// The share of its length by which a leg is shortened or asked to reach, at most.
constexpr float most_leg_change = 0.45F;

std::optional<Ground> ground_on(const Triangle& triangle, const Vec3f& point, bool is_at_end) {
    if (point.x < triangle.bounds.low.x || point.x > triangle.bounds.high.x || point.z < triangle.bounds.low.z ||
        point.z > triangle.bounds.high.z) {
        return std::nullopt;
    }
    const bool has_moved = is_at_end && triangle.wander > 0;
    const Corners corners = has_moved ? triangle.corners_at_end() : triangle.corners;
    const Vec3f normal = has_moved ? normalized(cross(corners[1] - corners[0], corners[2] - corners[0])) : triangle.normal();
    if (std::abs(normal.y) < 0.01F) return std::nullopt;
    const float offset = has_moved ? dot(normal, corners[0]) : -triangle.height_of({});
    const float height = (offset - normal.x * point.x - normal.z * point.z) / normal.y;
    const Vec3f weights = barycentric(corners, {point.x, height, point.z});
    if (!is_inside(weights)) return std::nullopt;
    return Ground{height, normal.y < 0 ? -normal : normal, blend(triangle.moves, weights)};
}

float easing(const Stride& stride) { return std::min(1.0F, stride.duration / easing_time); }

/// A beast on four legs pitches with the ground, and a thing with none rolls with it too.
Vec3f slope_under(const Stride& stride, const Vec3f& base, const Vec3f& last) {
    const auto rise_along = [&](const Vec3f& axis, float extent) {
        const Vec3f direction = stride.heading * axis;
        const float half = 0.3F * extent * stride.scale;
        const auto ahead = ground_near(stride, base + direction * half, steepest_slope * half);
        const auto behind = ground_near(stride, base - direction * half, steepest_slope * half);
        return direction * (ahead && behind ? (ahead->height - behind->height) / (2 * half) : dot(last, direction));
    };
    if (stride.role.legs.size() == 2) return {};
    const Vec3f pitch = rise_along({0, 0, 1}, stride.role.size.z);
    return stride.role.legs.empty() ? pitch + rise_along({1, 0, 0}, stride.role.size.x) : pitch;
}

}  // namespace

std::optional<Ground> find_ground(const Collider& collider, const Vec3d& position) {
    constexpr float farthest = 1e6F;
    thread_local std::vector<Triangle> triangles;
    collider.gather(position, {{0, -farthest, 0}, {0, farthest, 0}}, triangles);
    std::optional<Ground> best;
    std::pair<bool, float> best_rank;
    for (const Triangle& triangle : triangles) {
        const std::optional<Ground> ground = ground_on(triangle, {}, false);
        if (!ground) continue;
        const std::pair rank(triangle.normal().y < 0, std::abs(ground->height));
        if (best && rank >= best_rank) continue;
        best = ground;
        best_rank = rank;
    }
    return best;
}

std::optional<Ground> ground_near(const Stride& stride, const Vec3f& point, float reach) {
    std::optional<Ground> highest;
    for (const Triangle& triangle : stride.triangles) {
        const std::optional<Ground> ground = ground_on(triangle, point, stride.is_at_end);
        if (!ground || (highest && ground->height <= highest->height)) continue;
        // Ground that was in reach when the step began counts, wherever it has gone since.
        const float rise = ground->height - point.y;
        if (std::abs(rise) <= reach || std::abs(rise - ground->move.y) <= reach) highest = ground;
    }
    return highest;
}

bool set_on_ground(const Stride& stride, const Vec3f& base, Footing& footing, std::span<Rigidf> pose) {
    footing.slope = lerp(footing.slope, slope_under(stride, base, footing.slope), easing(stride));
    const Vec3f up = normalized(Vec3f{-footing.slope.x, 1, -footing.slope.z});
    const Rigidf placement{base, Quatf::between({0, 1, 0}, up) * stride.heading};
    for (Rigidf& body : pose) body = placement * body;

    const std::vector<Leg>& legs = stride.role.legs;
    thread_local std::vector<Vec3f> targets;
    targets.clear();
    bool is_standing = true;
    float crouch = 0;
    for (std::size_t i = 0; i < legs.size(); ++i) {
        Footing::Foot& foot = footing.feet[i];
        const Leg::Points at = legs[i].points(pose, stride.scale);
        const float leg_length = length(at.knee - at.hip) + length(at.end - at.knee);
        const Vec3f on_floor{at.end.x, base.y + dot(at.end - base, footing.slope), at.end.z};
        const std::optional<Ground> ground = ground_near(stride, on_floor, leg_length);
        is_standing = is_standing && ground;
        const float most = most_leg_change * leg_length;
        const float lift = ground ? std::clamp(ground->height - on_floor.y, -most, most) : 0;
        const float change = foot_speed * stride.duration + steepest_slope * stride.distance;
        foot.lift += std::clamp(lift - foot.lift, -change, change);
        // An ankle turns only so far.
        const Vec3f normal = ground ? normalized(ground->normal + up * (1 - dot(ground->normal, up))) : up;
        foot.normal = normalized(lerp(foot.normal, normal, easing(stride)));

        const float ankle_rise = legs[i].end_height * stride.scale * (1 / foot.normal.y - 1 / up.y);
        const Vec3f target = targets.emplace_back(at.end + Vec3f{0, foot.lift + ankle_rise, 0});
        const Vec3f span = at.hip - target;
        const float longest = std::max(length_squared(at.hip - at.end), squared(0.99F * leg_length));
        crouch = std::max(crouch, span.y - std::sqrt(std::max(0.0F, longest - squared(span.x) - squared(span.z))));
    }
    footing.crouch = std::max(crouch, footing.crouch - rising_speed * stride.duration);
    for (Rigidf& body : pose) body.position.y -= footing.crouch;
    for (std::size_t i = 0; i < legs.size(); ++i) {
        legs[i].reach(pose, stride.scale, targets[i], Quatf::between(up, footing.feet[i].normal));
    }
    return is_standing;
}

}  // namespace welter
