#include "solvers/fit/constraints.h"

#include "solvers/fit/principal_axes.h"
#include "solvers/fit/rounding.h"

namespace welter::fit {
namespace {

/// Beyond what the clips use.
constexpr double margin = to_radians(4);
constexpr double widest_swing = to_radians(149);
constexpr double knee_bend = to_radians(140);
/// The least bend, at rest or in the clips, that shows which way a hinge goes.
constexpr double telling_bend = to_radians(20);

/// One joint, and all that is known about it.
struct Site {
    const Figure& figure;
    const Anatomy& anatomy;
    const std::vector<Segment>& segments;
    const Segment& segment;
    /// The segment's turn against its parent in each frame, from rest.
    std::vector<Quatd> turns;

    [[nodiscard]] const Segment& parent() const { return segments[segment.parent]; }
    [[nodiscard]] const Limb& limb() const { return anatomy.limbs[segment.limb]; }
    /// Along the trunk of an upright figure that leans or crouches; otherwise Y.
    [[nodiscard]] Vec3d up() const {
        const Vec3d trunk = normalized(anatomy.front - anatomy.rear);
        return anatomy.is_upright && trunk.y < 0.97 ? trunk : Vec3d{0, 1, 0};
    }
    [[nodiscard]] Vec3d forward() const { return normalized(cross(anatomy.left(), up())); }
    [[nodiscard]] Vec3d outward() const { return anatomy.left() * (dot(limb().across, anatomy.left()) < 0 ? -1 : 1); }
};

double angle_between(const Vec3d& a, const Vec3d& b) { return trig::acos(dot(a, b)); }

/// A unit vector turned towards another by some degrees.
Vec3d leaned(const Vec3d& from, const Vec3d& towards, double degrees) {
    return Quatd::about(normalized(cross(from, towards), perpendicular(from)), to_radians(degrees)) * from;
}

double twist_about(const Vec3d& axis, const Quatd& turn) {
    return 2 * trig::atan2(dot(turn.vector(), axis) * (turn.w < 0 ? -1 : 1), std::abs(turn.w));
}

double degrees_up(double radians) { return to_radians(std::ceil(to_degrees(radians) - 1e-6) + 0.0); }

/// Widens a range to admit rest and some angles, in whole degrees.
AngleRange admitting(AngleRange range, const std::vector<double>& angles) {
    for (const double angle : angles)
        range = {std::min(range.low, angle - margin), std::max(range.high, angle + margin)};
    return {0.0 - degrees_up(std::clamp(-range.low, 0.0, pi)), degrees_up(std::clamp(range.high, 0.0, pi))};
}

/// Along the bone that a hinge swings. The end of a limb's last segment comes from its skin, which a shield or a boot
/// draws aside, so the next joint is a better guide where there is one.
Vec3d bone_of(const Site& site) {
    const Segment& segment = site.segment;
    const auto follows = [&](const Segment& other) { return other.anchor == segment.end; };
    if (std::ranges::any_of(site.segments, follows)) return segment.direction();
    const double upper = length(site.parent().end - site.parent().anchor);
    Vec3d longest;
    for (std::size_t j = 0; j < site.figure.rest.size(); ++j) {
        const Vec3d bone = site.figure.rest[j].position - segment.anchor;
        const bool is_likely = site.figure.skeleton->joints[j].parent == segment.joint && length(bone) < 2 * upper;
        if (is_likely && length(bone) > length(longest)) longest = bone;
    }
    return length(longest) > 0.25 * upper ? normalized(longest) : segment.direction();
}

/// Where the far end of a straight limb goes when this joint bends.
Vec3d natural_bend(const Site& site) {
    const Limb& limb = site.limb();
    const Vec3d direction = bone_of(site);
    if (!limb.is_leg) return std::abs(dot(direction, site.forward())) < 0.9 ? site.forward() : site.up();
    if (!site.anatomy.is_upright && std::abs(dot(direction, site.outward())) > 0.6) return -site.up();
    // Knees fold back and hocks forward. In a foreleg with both, the elbow folds forward and the knee below it back.
    const bool is_second = site.parent().role == Role::lower_limb;
    const bool has_second = std::ranges::count_if(site.segments, [&](const Segment& other) {
                                return other.limb == site.segment.limb && other.role == Role::lower_limb;
                            }) > 1;
    return is_second != (limb.is_front && has_second) ? site.forward() : -site.forward();
}

/// The axis that the clips turn a hinge about, either way round; or none if they hardly bend it.
std::optional<Vec3d> axis_in_clips(const Site& site) {
    const Vec3d bone = bone_of(site);
    std::vector<Vec3d> turns, swings;
    double widest = 0;
    for (const Quatd& turn : site.turns) {
        turns.push_back(turn.vector());
        swings.push_back(Quatd::between(bone, turn * bone).vector());
        widest = std::max(widest, angle_between(bone, turn * bone));
    }
    if (widest < telling_bend) return {};
    // A forearm also rolls about its length, which is no part of the hinge.
    const Vec3d axis = principal_axes(turns).x;
    return std::abs(dot(axis, bone)) < 0.25 ? axis : principal_axes(swings).x;
}

AssetConstraint hinge(const Site& site) {
    const Vec3d upper = site.parent().direction(), lower = bone_of(site);
    Vec3d axis = normalized(cross(lower, natural_bend(site)), perpendicular(lower));
    const std::optional<Vec3d> seen = axis_in_clips(site);
    if (seen) {
        axis = *seen;
    } else if (angle_between(upper, lower) > telling_bend) {
        axis = normalized(cross(upper, lower), axis);
    }
    axis = rounded_direction(axis);
    double rest_bend = trig::atan2(dot(cross(upper, lower), axis), dot(cross(upper, axis), cross(lower, axis)));
    std::vector<double> angles;
    angles.reserve(site.turns.size());
    for (const Quatd& turn : site.turns) angles.push_back(twist_about(axis, turn));
    if (seen && std::ranges::min(angles) + std::ranges::max(angles) + 2 * rest_bend < 0) {
        axis = Vec3d{} - axis;
        rest_bend = -rest_bend;
        for (double& angle : angles) angle = -angle;
    }
    // The legs of animals that stand with bent ones do not straighten.
    const double straightening = site.anatomy.is_upright ? rest_bend : std::min(rest_bend, to_radians(40));
    return {.kind = ConstraintKind::hinge,
            .axis = axis,
            .limits = admitting({-straightening, knee_bend - rest_bend}, angles)};
}

struct Cone {
    Vec3d center;
    double angle = 0;
};

/// What a ball joint can do in life.
struct Freedom {
    Vec3d center;
    double swing_degrees = 0;
    double twist_degrees = 0;
};

Freedom shoulder_or_hip(const Site& site) {
    if (!site.anatomy.is_upright) return {site.segment.direction(), site.limb().is_leg ? 45.0 : 60.0, 15};
    if (site.limb().is_leg) return {leaned(leaned(-site.up(), site.forward(), 44), site.outward(), 10), 62, 30};
    return {leaned(leaned(site.outward(), site.forward(), 35), -site.up(), 15), 95, 60};
}

Freedom freedom_of(const Site& site) {
    const Vec3d rest = site.segment.direction();
    const bool is_upright = site.anatomy.is_upright;
    switch (site.segment.role) {
        case Role::trunk:
            return is_upright ? Freedom{leaned(rest, site.forward(), 10), 25, 18} : Freedom{rest, 15, 10};
        case Role::neck:
            return {rest, 30, 15};
        case Role::head:
            if (site.parent().role == Role::neck) return {rest, 30, 25};
            return {leaned(rest, site.forward(), is_upright ? 6 : 0), 42, 50};
        case Role::upper_limb:
            return shoulder_or_hip(site);
        case Role::extremity:
            return site.limb().is_leg ? Freedom{rest, 30, 15} : Freedom{rest, 50, 40};
        default:
            return {rest, 40, 15};
    }
}

/// About the narrowest cone around some others, of which there is at least one.
Cone cone_around(const std::vector<Cone>& cones) {
    Cone best{cones[0].center, infinity};
    Vec3d center = best.center;
    for (int step = 0; step < 60; ++step) {
        const auto needed = [&](const Cone& cone) { return angle_between(center, cone.center) + cone.angle; };
        const Cone& farthest = *std::ranges::max_element(cones, {}, needed);
        const double angle = needed(farthest);
        if (angle < best.angle) best = {center, angle};
        center = rounded_direction(leaned(center, farthest.center, to_degrees(angle) / (step + 3)));
    }
    return best;
}

AssetConstraint ball(const Site& site) {
    const Freedom freedom = freedom_of(site);
    const Vec3d axis = rounded_direction(site.segment.direction());
    const Cone natural{rounded_direction(freedom.center), to_radians(freedom.swing_degrees)};
    std::vector<Cone> cones{natural, {axis, margin}};
    for (const Quatd& turn : site.turns) {
        // The result holds the natural cone, so only directions outside that one matter.
        if (angle_between(turn * axis, natural.center) + margin > natural.angle) cones.push_back({turn * axis, margin});
    }
    const Cone cone = cone_around(cones);
    const Quatd to_center = Quatd::between(axis, cone.center);
    std::vector<double> twists;
    twists.reserve(site.turns.size());
    for (const Quatd& turn : site.turns) twists.push_back(twist_about(axis, inverse(to_center) * turn));
    const double twist = to_radians(freedom.twist_degrees);
    return {.kind = ConstraintKind::ball,
            .axis = axis,
            .limits = admitting({-twist, twist}, twists),
            .swing = std::min(degrees_up(cone.angle), widest_swing),
            .swing_center = cone.center == axis ? std::nullopt : std::optional(cone.center)};
}

}  // namespace

AssetConstraint constraint_of(const Figure& figure, const Anatomy& anatomy, const std::vector<Segment>& segments,
                              int index) {
    Site site{figure, anatomy, segments, segments[index], {}};
    for (std::size_t f = 0; f < figure.frames.size(); ++f) {
        const Quatd parent = figure.motion(f, site.parent().joint).rotation;
        site.turns.push_back(normalized(inverse(parent) * figure.motion(f, site.segment.joint).rotation));
    }
    return site.segment.role == Role::lower_limb ? hinge(site) : ball(site);
}

}  // namespace welter::fit
