#include "solvers/crowd/footing.h"

#include "solvers/crowd/burial.h"

namespace welter {
namespace {

/// How fast a foot rises and sinks to ground of another height, besides following a slope. m/s.
constexpr float foot_rising_speed = 2.0F;
constexpr float foot_sinking_speed = 1.2F;
/// How far ahead a moving foot looks for something to step onto. Seconds.
constexpr float foresight = 0.1F;
/// How fast a body goes into a crouch, and comes up again; slowly, so that it does not bob with each pace. m/s.
constexpr float crouching_speed = 0.9F;
constexpr float rising_speed = 0.15F;
/// The time in which a body mostly follows its base over a step. Seconds.
constexpr float stepping_time = 0.25F;
/// How fast a body that is kept out of a slope is let down again. m/s.
constexpr float lowering_speed = 0.4F;
/// The time in which a lean or the tilt of a foot mostly follows the ground. Seconds.
constexpr float easing_time = 0.08F;
/// The share of its length by which a leg is shortened or asked to reach, at most.
constexpr float most_leg_change = 0.45F;

float easing(const Stride& stride) { return std::min(1.0F, stride.duration / easing_time); }

/// A beast on four legs pitches with the ground, and a thing with none rolls with it too.
Vec3f slope_under(const Stride& stride, const Vec3f& base, const Vec3f& last) {
    const auto rise_along = [&](const Vec3f& axis, float extent) {
        const Vec3f direction = stride.heading * axis;
        const float half = 0.3F * extent * stride.scale;
        const auto ground_at = [&](const Vec3f& point) {
            const std::optional<Ground> near = ground_near(stride, point, steepest_slope * half);
            return near ? near : ground_near(stride, point, steepest_cliff * half);
        };
        const auto ahead = ground_at(base + direction * half), behind = ground_at(base - direction * half);
        return direction * (ahead && behind ? (ahead->height - behind->height) / (2 * half) : dot(last, direction));
    };
    if (stride.role.legs.size() == 2) return {};
    const Vec3f pitch = rise_along({0, 0, 1}, stride.role.size.z);
    return stride.role.legs.empty() ? pitch + rise_along({1, 0, 0}, stride.role.size.x) : pitch;
}

/// How far the ground at a foot's heel, or where its toe is about to be, stands above the plane of `ground`.
float obstacle_height(const Stride& stride, const Leg& leg, const Rigidf& last, const Vec3f& point,
                      const Ground& ground, const Vec3f& velocity, float most) {
    const Vec3f ahead = stride.heading * Vec3f{0, 0, 1};
    float heel = 0, toe = 0;
    for (const Leg::Pad& pad : leg.pads) {
        const float along = dot(last * (pad.center * stride.scale) - point, ahead);
        heel = std::min(heel, along - pad.radius * stride.scale);
        toe = std::max(toe, along + pad.radius * stride.scale);
    }
    const Ground still{ground.height, ground.normal, {}};
    float highest = 0;
    for (const Vec3f& way : {ahead * heel, ahead * toe + velocity * foresight}) {
        const Vec3f probe{point.x + way.x, ground.height + still.rise_along(way), point.z + way.z};
        if (const auto there = ground_near(stride, probe, most)) highest = std::max(highest, there->height - probe.y);
    }
    return highest;
}

/// Moves the plane that a foot treads on to `on_floor`, where the clip has it, and eases it onto the ground there.
/// Returns whether there is any.
bool tread(const Stride& stride, const Leg& leg, const Rigidf& last, const Vec3f& on_floor, const Vec3f& up,
           float leg_length, Footing::Foot& foot) {
    const std::optional<Ground> found = ground_near(stride, on_floor, leg_length);
    Ground ground = found.value_or(Ground{on_floor.y, up, {}});
    if (ground.normal.y < least_upward) ground.normal = up;
    const Vec3f way = on_floor - foot.point;
    const Vec3f velocity = Vec3f{way.x - ground.move.x, 0, way.z - ground.move.z} / stride.duration;
    const float most = most_leg_change * leg_length;
    const float wanted = ground.height + obstacle_height(stride, leg, last, on_floor, ground, velocity, most);
    const float expected = foot.point.y + ground.rise_along(way);
    const float sinking_speed = foot_sinking_speed + 0.3F * length(velocity);
    const float height =
        std::clamp(wanted, expected - sinking_speed * stride.duration, expected + foot_rising_speed * stride.duration);
    foot.point = {on_floor.x, std::clamp(height, on_floor.y - most, on_floor.y + most), on_floor.z};
    foot.normal = normalized(lerp(foot.normal, ground.normal, easing(stride)));
    return found.has_value();
}

/// Where a leg is to end, and how its foot is to lie.
struct Aim {
    Vec3f target;
    Quatf tilt;
    /// Of its sole over the clip's floor.
    float clearance = 0;
};

/// Keeps a sole as far above the plane that it treads on as the clip has it above the floor through `on_floor`.
Aim aim_of(const Stride& stride, const Leg& leg, const Rigidf& last, const Vec3f& on_floor, const Vec3f& up,
           const Footing::Foot& foot) {
    // An ankle turns only so far.
    const Quatf tilt = Quatf::between(up, normalized(foot.normal + up * (1 - dot(foot.normal, up))));
    const Vec3f end = last * (leg.end * stride.scale);
    const Rigidf tilted = leg.has_foot() ? Rigidf{end + tilt * (last.position - end), tilt * last.rotation} : last;
    const float clearance = leg.clearance(last, stride.scale, on_floor, up);
    return {end + Vec3f{0, clearance - leg.clearance(tilted, stride.scale, foot.point, foot.normal), 0}, tilt,
            clearance};
}

void put_down(const Stride& stride, const Leg& leg, const Aim& aim, const Footing::Foot& foot, std::span<Rigidf> pose) {
    leg.reach(pose, stride.scale, aim.target, aim.tilt);
    if (leg.has_foot()) return;
    // A foot that is a part of the shin has turned with it, and may have dug in.
    const float depth = aim.clearance - leg.clearance(pose[leg.bodies.back()], stride.scale, foot.point, foot.normal);
    leg.reach(pose, stride.scale, aim.target + Vec3f{0, depth, 0}, {});
}

/// Crouches as far as the legs need, and puts the feet down. Returns whether each has ground under it.
bool stand(const Stride& stride, const Vec3f& base, const Vec3f& up, Footing& footing, std::span<Rigidf> pose) {
    const std::vector<Leg>& legs = stride.role.legs;
    thread_local std::vector<Aim> aims;
    aims.clear();
    bool is_standing = true;
    float least_crouch = -float_infinity;
    for (std::size_t i = 0; i < legs.size(); ++i) {
        const Leg::Points at = legs[i].points(pose, stride.scale);
        const Rigidf& last = pose[legs[i].bodies.back()];
        const float leg_length = length(at.knee - at.hip) + length(at.end - at.knee);
        const Vec3f on_floor{at.end.x, base.y + dot(at.end - base, footing.slope), at.end.z};
        is_standing = tread(stride, legs[i], last, on_floor, up, leg_length, footing.feet[i]) && is_standing;
        const Vec3f span =
            at.hip - aims.emplace_back(aim_of(stride, legs[i], last, on_floor, up, footing.feet[i])).target;
        const float longest = std::max(length_squared(at.hip - at.end), squared(0.98F * leg_length));
        const float tallest = std::sqrt(std::max(0.0F, longest - squared(span.x) - squared(span.z)));
        least_crouch = std::max(least_crouch, span.y - tallest);
    }
    footing.lag *= std::max(0.0F, 1 - stride.duration / stepping_time);
    footing.crouch =
        std::clamp(least_crouch - footing.lag, std::max(0.0F, footing.crouch - rising_speed * stride.duration),
                   footing.crouch + crouching_speed * stride.duration);
    for (Rigidf& body : pose) body.position.y -= footing.crouch + footing.lag - footing.hoist;
    for (std::size_t i = 0; i < legs.size(); ++i) {
        put_down(stride, legs[i], aims[i], footing.feet[i], pose);
        footing.feet[i].point -= base;
    }
    return is_standing;
}

}  // namespace

std::optional<Ground> ground_on(const Triangle& triangle, const Vec3f& point, bool is_at_end) {
    if (!lies_across(triangle, point)) return std::nullopt;
    const bool has_moved = is_at_end && triangle.wander > 0;
    const Corners corners = has_moved ? triangle.corners_at_end() : triangle.corners;
    const Vec3f normal =
        has_moved ? normalized(cross(corners[1] - corners[0], corners[2] - corners[0])) : triangle.normal();
    if (std::abs(normal.y) < 0.01F) return std::nullopt;
    const float offset = has_moved ? dot(normal, corners[0]) : -triangle.height_of({});
    const float height = (offset - normal.x * point.x - normal.z * point.z) / normal.y;
    const Vec3f weights = barycentric(corners, {point.x, height, point.z});
    if (!is_inside(weights)) return std::nullopt;
    return Ground{height, normal.y < 0 ? -normal : normal, blend(triangle.moves, weights)};
}

float Ground::rise_along(const Vec3f& way) const {
    if (normal.y < cliff_upward) return move.y;
    return move.y - (normal.x * (way.x - move.x) + normal.z * (way.z - move.z)) / normal.y;
}

void Footing::absorb_step(float height) {
    // It has crouched to reach the ground that it now steps down to.
    const float reached = std::clamp(-height, 0.0F, crouch);
    crouch -= reached;
    lag += height + reached;
}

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

std::optional<Ground> lowest_ground(const Collider& collider, const Vec3d& position, float reach) {
    std::vector<Triangle> triangles;
    collider.gather(position, {{0, -reach, 0}, {0, reach, 0}}, triangles);
    std::optional<Ground> lowest;
    for (const Triangle& triangle : triangles) {
        const std::optional<Ground> ground = ground_on(triangle, {}, false);
        if (ground && std::abs(ground->height) <= reach && (!lowest || ground->height < lowest->height))
            lowest = ground;
    }
    return lowest;
}

std::optional<Ground> ground_below(const Collider& collider, const Vec3d& position, float reach) {
    std::vector<Triangle> triangles;
    collider.gather(position, {{0, -reach, 0}, {0, reach, 0}}, triangles);
    std::optional<Ground> highest;
    for (const Triangle& triangle : triangles) {
        const std::optional<Ground> ground = ground_on(triangle, {}, false);
        if (ground && ground->height >= -reach && ground->height < 0.05F * reach &&
            (!highest || ground->height > highest->height))
            highest = ground;
    }
    return highest;
}

std::optional<Ground> ground_near(const Stride& stride, const Vec3f& point, float reach) {
    std::optional<Ground> highest;
    for (const Triangle& triangle : stride.triangles) {
        if (!lies_across(triangle, point)) continue;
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
    const float hover = stride.hover * stride.scale;
    thread_local std::vector<Probe> probes;
    list_probes(stride, pose, hover, probes);
    const Rigidf placement{base - up * hover, Quatf::between({0, 1, 0}, up) * stride.heading};
    for (Rigidf& body : pose) body = placement * body;

    footing.hoist = std::max(0.0F, footing.hoist - lowering_speed * stride.duration);
    const bool is_standing = stand(stride, base, up, footing, pose);
    const float depth = burial(stride, base, probes, pose);
    footing.hoist += depth;
    for (Rigidf& body : pose) body.position.y += depth;
    return is_standing;
}

}  // namespace welter
