#include "solvers/rigid/settle.h"

#include <ranges>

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
void bring_back(Assembly& assembly, std::size_t root, Sweep& sweep, const Collider& collider, float duration,
                std::vector<Triangle>& triangles) {
    const Blueprint& blueprint = *assembly.blueprint;
    BodyState& body = assembly.bodies[root];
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
        // A root's tree follows it in the outward order, up to the next root.
        const std::vector<std::uint16_t>& order = blueprint.outward_order;
        for (auto next = std::ranges::find(order, root); next != order.end(); ++next) {
            if (*next != root && blueprint.bodies[*next].parent < 0) break;
            assembly.bodies[*next].position += Vec3d(rescue->shift);
        }
    }
}

/// Closes joints that a violent blow has left open, by shifting bodies without turning them or changing their speed.
/// The substeps would close them within milliseconds, but a frame may be recorded first.
void close_joints(Assembly& assembly, const Sweep& sweep) {
    constexpr float widest_gap = 0.004F;
    const Blueprint& blueprint = *assembly.blueprint;
    const auto excess = [&](std::size_t joint) {
        const Vec3f gap = assembly.joint_gap(joint);
        return length_squared(gap) > squared(widest_gap) ? gap * (1 - widest_gap / length(gap)) : Vec3f{};
    };
    const auto joints = std::views::iota(std::size_t(0), assembly.joints.size());
    if (std::ranges::all_of(joints, [&](std::size_t joint) { return excess(joint) == Vec3f{}; })) return;

    // Loops, and several trees, cannot always be closed in this way.
    const auto is_root = [](const Blueprint::Body& body) { return body.parent < 0 && body.shape >= 0; };
    if (assembly.joints.size() + 1 != assembly.bodies.size() || std::ranges::count_if(blueprint.bodies, is_root) != 1)
        return;

    std::vector<Vec3f> shifts(assembly.bodies.size());
    Vec3f moment;
    float mass = 0;
    for (const std::uint16_t index : blueprint.outward_order) {
        const Blueprint::Body& body = blueprint.bodies[index];
        if (assembly.bodies[index].is_driven != 0) continue;
        if (body.parent >= 0) {
            const bool is_child = blueprint.joints[body.parent_joint].child == index;
            shifts[index] = shifts[body.parent] + (is_child ? -excess(body.parent_joint) : excess(body.parent_joint));
        }
        moment += shifts[index] / body.inverse_mass;
        mass += 1 / body.inverse_mass;
    }
    // A tree that hangs from the world is closed towards it. A free one keeps its centre of mass.
    Vec3f whole = -moment / mass;
    const auto is_driven = [&](std::uint16_t body) { return assembly.bodies[body].is_driven != 0; };
    for (const std::size_t joint : joints) {
        const Blueprint::Link& link = blueprint.joints[joint];
        if (is_driven(link.parent)) whole = -excess(joint) - shifts[link.child];
        if (is_driven(link.child)) whole = excess(joint) - shifts[link.parent];
    }
    // Either stays out of the surfaces that it is pressed against.
    for (const Contact& contact : sweep.surface_contacts) {
        const float inward = -dot(whole + shifts[contact.first_body], contact.normal);
        if (contact.impulse > 0 && inward > 0) whole += contact.normal * inward;
    }
    for (const std::uint16_t body : blueprint.outward_order) {
        if (!is_driven(body)) assembly.bodies[body].position += Vec3d(whole + shifts[body]);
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

}  // namespace

void settle(Assembly& assembly, Sweep& sweep, std::span<const packs::Motion> motions, const Collider& collider,
            const StepSettings& settings, std::vector<Triangle>& triangles) {
    const Blueprint& blueprint = *assembly.blueprint;
    for (std::size_t i = 0; i < assembly.bodies.size(); ++i) {
        BodyState& body = assembly.bodies[i];
        if (body.is_driven != 0) continue;
        // An idle contact can flip the sign of a zero, and adding zero flips it back.
        const packs::Motion& motion = motions[i];
        body.position += Vec3d(motion.shift + Vec3f{});
        body.rotation = {motion.rotation.vector() + Vec3f{}, motion.rotation.w + 0};
        body.velocity = motion.velocity + Vec3f{};
        body.spin = motion.spin + Vec3f{};
        if (assembly.joints.empty())
            body.spin = precessed(body, blueprint.bodies[i].inverse_inertia, float(settings.duration));
    }
    close_joints(assembly, sweep);
    for (std::size_t i = 0; i < assembly.bodies.size(); ++i) {
        const bool is_root = blueprint.bodies[i].parent < 0 && assembly.bodies[i].is_driven == 0;
        if (is_root) bring_back(assembly, i, sweep, collider, float(settings.duration), triangles);
    }
}

}  // namespace welter
