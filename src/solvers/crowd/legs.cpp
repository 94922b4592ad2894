#include "solvers/crowd/legs.h"

#include "solvers/rigid/placed_shape.h"

namespace welter {
namespace {

/// A limb whose end comes within this share of the asset's height of the floor is a leg.
constexpr float foot_height = 0.08F;
/// A foot that stays higher than this share of it is meant to.
constexpr float greatest_hover = 0.035F;
/// A leg is drawn up until its end is this share of its length straight below the hip, and no further.
constexpr float tightest_tuck = 0.35F;

std::vector<Boundsf> body_bounds(const Physique& physique) {
    std::vector<Boundsf> bounds(physique.rest.size());
    for (const Blueprint::Solid& solid : physique.blueprint->shapes) {
        bounds[solid.body].add(place(solid, physique.rest[solid.body]).swept_bounds());
    }
    return bounds;
}

/// The joint nearest halfway down, and a hinge if there is one.
std::size_t choose_knee(const Physique& physique, const Leg& leg, float floor) {
    const auto height = [&](std::size_t i) {
        return (physique.rest[leg.bodies[i]] * socket(physique, leg.bodies[i])).y;
    };
    const auto unfitness = [&](std::size_t i) {
        const Blueprint& blueprint = *physique.blueprint;
        const bool is_hinge =
            blueprint.joints[blueprint.linkage->bodies[leg.bodies[i]].parent_joint].kind == JointKind::hinge;
        return std::abs(height(i) - (height(0) + floor) / 2) + (is_hinge ? 0 : 0.3F * (height(0) - floor));
    };
    std::size_t best = 1;
    for (std::size_t i = 2; i < leg.bodies.size(); ++i) best = unfitness(i) < unfitness(best) ? i : best;
    return best;
}

Vec3f bending_axis(const Physique& physique, const Leg& leg, std::span<const Rigidf> clip) {
    const std::uint16_t shin = leg.bodies[leg.shin];
    // A straight leg that never bends in its clip is taken to bend as a person's does.
    Vec3f bend = inverse(physique.rest[shin].rotation) * Vec3f{1e-4F, 0, 0};
    for (std::size_t first = 0; first < clip.size(); first += physique.rest.size()) {
        const Leg::Points at = leg.points(clip.subspan(first), 1);
        bend += inverse(clip[first + shin].rotation) * cross(at.knee - at.hip, at.end - at.knee);
    }
    const int joint = physique.blueprint->linkage->bodies[shin].parent_joint;
    const Blueprint::Link& link = physique.blueprint->joints[joint];
    if (link.kind != JointKind::hinge) return normalized(bend);
    const JointState& state = physique.joints[joint];
    const Vec3f axle = (link.child == shin ? state.child_frame : state.parent_frame) * Vec3f{1, 0, 0};
    return dot(axle, bend) < 0 ? -axle : axle;
}

/// Low among a foot's heights in a clip, since it is in the air for much of it.
float hover_of(const Leg& leg, std::span<const Rigidf> clip, std::size_t body_count) {
    std::vector<float> heights;
    for (std::size_t i = leg.bodies.back(); i < clip.size(); i += body_count) {
        heights.push_back(leg.clearance(clip[i], 1, {}, {0, 1, 0}));
    }
    std::ranges::sort(heights);
    return heights[heights.size() / 10];
}

void turn_about(std::span<Rigidf> pose, std::span<const std::uint16_t> bodies, const Vec3f& pivot, const Quatf& turn) {
    for (const std::uint16_t body : bodies) {
        pose[body] = {pivot + turn * (pose[body].position - pivot), normalized(turn * pose[body].rotation)};
    }
}

}  // namespace

Vec3f socket(const Physique& physique, std::uint16_t body) {
    const int joint = physique.blueprint->linkage->bodies[body].parent_joint;
    const JointState& state = physique.joints[joint];
    return physique.blueprint->joints[joint].child == body ? state.child_anchor : state.parent_anchor;
}

std::vector<Leg::Pad> pads_of(const Physique& physique, std::size_t body, float height) {
    std::vector<Leg::Pad> pads;
    for (const Blueprint::Solid& solid : physique.blueprint->shapes) {
        if (solid.body != body) continue;
        for (unsigned corner = 0; corner < 8; ++corner) {
            const auto side = [&](unsigned bit, float half) { return (corner & bit) != 0 ? half : -half; };
            const Vec3f& half = solid.half_size;
            const Vec3f center = solid.pose * Vec3f{side(1, half.x), side(2, half.y), side(4, half.z)};
            const bool is_new = std::ranges::find(pads, center, &Leg::Pad::center) == pads.end();
            if (is_new && (physique.rest[body] * center).y - solid.radius < height)
                pads.push_back({center, solid.radius});
        }
    }
    return pads;
}

Boundsf rest_bounds(const Physique& physique) {
    Boundsf all;
    for (const Boundsf& bounds : body_bounds(physique)) all.add(bounds);
    return all;
}

std::vector<Leg> find_legs(const Physique& physique, std::span<const Rigidf> clip) {
    const std::vector<Linkage::Node>& bodies = physique.blueprint->linkage->bodies;
    const std::vector<Boundsf> bounds = body_bounds(physique);
    const Boundsf all = rest_bounds(physique);
    std::vector<int> child_counts(bodies.size());
    for (const Linkage::Node& body : bodies) {
        if (body.parent >= 0) ++child_counts[body.parent];
    }
    std::vector<Leg> legs;
    for (std::size_t tip = 0; tip < bounds.size(); ++tip) {
        if (child_counts[tip] > 0 || bounds[tip].low.y > all.low.y + foot_height * all.size().y) continue;
        Leg leg;
        for (int body = int(tip); bodies[body].parent >= 0 && child_counts[body] <= 1; body = bodies[body].parent) {
            leg.bodies.insert(leg.bodies.begin(), std::uint16_t(body));
        }
        if (leg.bodies.size() < 2) continue;
        leg.shin = choose_knee(physique, leg, all.low.y);
        const bool has_foot = leg.shin + 1 < leg.bodies.size();
        leg.foot = leg.bodies.size() - (has_foot ? 1 : 0);
        leg.hip = socket(physique, leg.bodies[0]);
        leg.knee = socket(physique, leg.bodies[leg.shin]);
        const Vec3f sole{bounds[tip].center().x, bounds[tip].low.y, bounds[tip].center().z};
        leg.end = has_foot ? socket(physique, leg.bodies.back()) : inverse(physique.rest[tip]) * sole;
        const Leg::Points rest = leg.points(physique.rest, 1);
        leg.pads = pads_of(physique, tip, (rest.knee.y + all.low.y) / 2);
        // A tail that trails along the floor bears no weight.
        if (leg.pads.empty() || rest.hip.y - rest.end.y < 0.5F * length(rest.hip - rest.end)) continue;
        leg.axis = bending_axis(physique, leg, clip);
        const float hover = has_foot ? hover_of(leg, clip, physique.rest.size()) : 0;
        leg.hover = hover > 0 && hover < greatest_hover * all.size().y ? hover : 0;
        legs.push_back(std::move(leg));
    }
    if (legs.size() < 2) legs.clear();
    return legs;
}

Leg::Points Leg::points(std::span<const Rigidf> pose, float scale) const {
    return {pose[bodies.front()] * (hip * scale), pose[bodies[shin]] * (knee * scale),
            pose[bodies.back()] * (end * scale)};
}

float Leg::clearance(const Rigidf& last, float scale, const Vec3f& point, const Vec3f& normal) const {
    float least = float_infinity;
    for (const Pad& pad : pads)
        least = std::min(least, dot(last * (pad.center * scale) - point, normal) - pad.radius * scale);
    return least / normal.y;
}

void Leg::reach(std::span<Rigidf> pose, float scale, Vec3f target, const Quatf& tilt) const {
    const Points at = points(pose, scale);
    // An end that passed close to the hip would spin the leg about it.
    const float aside = std::sqrt(squared(target.x - at.hip.x) + squared(target.z - at.hip.z));
    const float least_drop = tightest_tuck * (length(at.knee - at.hip) + length(at.end - at.knee)) - 0.6F * aside;
    target.y = std::min(target.y, std::max(at.end.y, at.hip.y - least_drop));
    const Vec3f axle = pose[bodies[shin]].rotation * axis, upper = at.knee - at.hip, lower = at.end - at.knee;
    // The cosine and sine of the bend that spans a distance. Only the change is applied, so that a leg whose target is
    // where it already ends stays exactly as the clip has it.
    const auto bend_for = [&](float span_squared) {
        const float along = dot(upper, axle) * dot(lower, axle);
        const float across = std::max(length(cross(upper, axle)) * length(cross(lower, axle)), 1e-9F);
        const float product = (span_squared - length_squared(upper) - length_squared(lower)) / 2;
        const float cosine = std::clamp((product - along) / across, -0.85F, 1.0F);
        return Vec3f{cosine, std::sqrt(1 - cosine * cosine), 0};
    };
    const Quatf change =
        Quatf::between(bend_for(length_squared(at.end - at.hip)), bend_for(length_squared(target - at.hip)));
    const Quatf bend{axle * change.z, change.w};
    const Vec3f bent_end = at.knee + bend * lower;
    const Quatf swing = Quatf::between(normalized(bent_end - at.hip), normalized(target - at.hip));

    const std::span<const std::uint16_t> all(bodies);
    turn_about(pose, all.subspan(shin), at.knee, bend);
    turn_about(pose, all, at.hip, swing);
    turn_about(pose, all.subspan(foot), at.hip + swing * (bent_end - at.hip), tilt * inverse(swing * bend));
}

}  // namespace welter
