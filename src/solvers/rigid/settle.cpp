#include "solvers/rigid/settle.h"

#include "solvers/rigid/closure.h"
#include "solvers/rigid/escape.h"

namespace welter {
namespace {

/// How far a shape must go, and how its velocity must change, to be back on the side of the triangles it came from.
struct Rescue {
    Vec3f shift;
    Vec3f normal;
    float surface_speed = 0;
};

std::optional<Rescue> find_rescue(const PlacedShape& shape, const Vec3f& end, std::span<const Triangle> triangles,
                                  float duration) {
    std::optional<Rescue> rescue;
    float earliest = float_infinity;
    for (const Triangle& triangle : triangles) {
        const Corners last = triangle.corners_at_end();
        const bool moves = triangle.wander > 0;
        const Vec3f normal = moves ? normalized(cross(last[1] - last[0], last[2] - last[0])) : triangle.normal();
        const float before = triangle.height_of(shape.center);
        const float after = moves ? dot(end - last[0], normal) : triangle.height_of(end);
        if ((before >= 0) == (after >= 0) || triangle.is_floor) continue;
        const float t = before / (before - after);
        const Corners then{lerp(triangle.corners[0], last[0], t), lerp(triangle.corners[1], last[1], t),
                           lerp(triangle.corners[2], last[2], t)};
        const Vec3f weights = barycentric(then, lerp(shape.center, end, t));
        // Squeezed between the two, it is better lost in a moving rock than under the still ground.
        const float order = moves ? t + 1 : t;
        if (!is_inside(weights) || order >= earliest) continue;
        earliest = order;
        const Vec3f out = before >= 0 ? normal : -normal;
        constexpr float clearance = 0.005F;
        rescue = {out * (std::abs(after) + std::max(clearance, 0.5F * shape.radius)), out,
                  dot(blend(triangle.moves, weights), out) / duration};
    }
    return rescue;
}

/// A shape that went about where it was heading can only have been squeezed through.
bool may_have_crossed(const Sweep& sweep, const PlacedShape& shape, const Vec3f& end) {
    return length_squared(end - shape.center - shape.travel) > squared(0.005F + 0.25F * shape.radius) ||
           std::ranges::any_of(sweep.surface_contacts, [&](const Contact& contact) {
               return contact.first_body == shape.solid->body && (contact.is_deep() || contact.path >= 0);
           });
}

/// Puts a root body that has gone through a collider back where it came from, along with all that hangs from it.
void bring_back(Assembly& assembly, const Linkage::Tree& tree, Sweep& sweep, const Collider& collider, float duration,
                std::vector<Triangle>& triangles) {
    const Blueprint& blueprint = *assembly.blueprint;
    const std::uint16_t root = tree.bodies.front();
    BodyState& body = assembly.bodies[root];
    // The middle of a concave shape may be in its hollow, where a collider has every right to be.
    if (body.is_driven != 0 || blueprint.bodies[root].shape < 0 ||
        sweep.shapes[blueprint.bodies[root].shape].is_concave())
        return;
    const PlacedShape& shape = sweep.shapes[blueprint.bodies[root].shape];
    Vec3f end = Vec3f(body.position - sweep.origin) + body.rotation * shape.solid->pose.position;
    if (!may_have_crossed(sweep, shape, end)) return;
    // Coming out of a moving triangle may take it through a still one, which then has the last word.
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Boundsf way{min(shape.center, end), max(shape.center, end)};
        sweep.searched.add(way);
        collider.gather(sweep.origin, way, triangles);
        if (attempt > 0) std::erase_if(triangles, [](const Triangle& triangle) { return triangle.wander > 0; });
        const std::optional<Rescue> rescue = find_rescue(shape, end, triangles, duration);
        if (!rescue) return;
        end += rescue->shift;
        body.velocity += rescue->normal * std::max(0.0F, rescue->surface_speed - dot(body.velocity, rescue->normal));
        for (const std::uint16_t next : tree.bodies) {
            if (!assembly.is_driven(next)) assembly.bodies[next].position += Vec3d(rescue->shift);
        }
    }
}

/// The spin of a free body after a step, found implicitly so that it wobbles as it should and never gains energy.
Vec3f precessed(const BodyState& body, const Mat3f& inverse_inertia, float duration) {
    const auto skew = [](const Vec3d& v) { return Mat3d{{0, v.z, -v.y}, {-v.z, 0, v.x}, {v.y, -v.x, 0}}; };
    const Mat3d inertia = inverse(inverse_inertia.as<double>());
    const Vec3d spin(inverse(body.rotation) * body.spin), momentum = inertia * spin;
    const Mat3d slope = inertia + (skew(spin) * inertia - skew(momentum)) * double(duration / 2);
    const Vec3d next = spin - inverse(slope) * (cross(spin, momentum) * double(duration));
    const double kept = std::sqrt(dot(spin, momentum) / dot(next, inertia * next));
    return std::isfinite(kept) ? body.rotation * Vec3f(next * kept) : body.spin;
}

/// Slows the spin of bodies that have rolling friction. Their friction then slows the rest in the next step.
void resist_rolling(Assembly& assembly, const Sweep& sweep, int substeps) {
    for (const Contact& contact : sweep.surface_contacts) {
        const Blueprint::Body& plan = assembly.blueprint->bodies[contact.first_body];
        if (plan.rolling_friction == 0 || contact.impulse == 0 || contact.partner != 0) continue;
        BodyState& body = assembly.bodies[contact.first_body];
        const Vec3f spin = inverse(body.rotation) * body.spin, momentum = inverse(plan.inverse_inertia) * spin;
        // A wheel that has tipped over and runs round on its rim has its centre of mass almost on the ground.
        const Vec3f point = contact.first_point - contact.normal * contact.first_radius;
        const float arm = std::max(std::abs(dot(point, contact.normal)), 0.5F * length(point));
        const float most = plan.rolling_friction * arm * contact.impulse * float(substeps);
        body.spin *= length(momentum) > most ? 1 - most / length(momentum) : 0;
    }
}

}  // namespace

void settle(Assembly& assembly, Sweep& sweep, std::span<const packs::Motion> motions, const Collider& collider,
            const StepSettings& settings, std::vector<Triangle>& triangles) {
    const Blueprint& blueprint = *assembly.blueprint;
    for (std::size_t i = 0; i < assembly.bodies.size(); ++i) {
        BodyState& body = assembly.bodies[i];
        if (blueprint.bodies[i].inverse_mass == 0) continue;
        // An idle contact can flip the sign of a zero, and adding zero flips it back.
        const packs::Motion& motion = motions[i];
        body.position += Vec3d(motion.shift + Vec3f{});
        body.rotation = {motion.rotation.vector() + Vec3f{}, motion.rotation.w + 0};
        if (body.is_driven != 0) continue;
        body.velocity = motion.velocity + Vec3f{};
        body.spin = motion.spin + Vec3f{};
        if (assembly.linkage->bodies[i].is_free)
            body.spin = precessed(body, blueprint.bodies[i].inverse_inertia, float(settings.duration));
    }
    resist_rolling(assembly, sweep, settings.substeps);
    close_joints(assembly, sweep.surface_contacts);
    for (const Linkage::Tree& tree : assembly.linkage->trees) {
        const auto escape = std::ranges::find(sweep.escapes, &tree, &Escape::tree);
        if (escape != sweep.escapes.end()) {
            take_escape(*escape, float(settings.duration), assembly);
        } else {
            bring_back(assembly, tree, sweep, collider, float(settings.duration), triangles);
        }
    }
}

}  // namespace welter
