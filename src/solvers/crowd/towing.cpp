#include "solvers/crowd/towing.h"

#include "solvers/rigid/closure.h"
#include "solvers/rigid/convex.h"

namespace welter {
namespace {

constexpr float tolerance = 1e-4F;
constexpr int drawing_passes = 300;

class Hitch {
public:
    Hitch(Assembly& assembly, const Physique& physique, const AgentSettings& agent, const Collider& collider,
          Boundsd& reach)
        : assembly_(assembly),
          physique_(physique),
          collider_(collider),
          reach_(reach),
          turn_(Quatd::about({0, 1, 0}, agent.heading)) {
        // What stands on the floor of the agent's space is to stand on the ground.
        for (const Blueprint::Solid& solid : assembly.blueprint->shapes) {
            const Boundsf bounds = place(solid, physique.rest[solid.body]).swept_bounds();
            if (assembly.is_driven(solid.body) || bounds.low.y > 0.1 * agent.scale) continue;
            feet_.push_back(&solid);
            stance_.add(bounds.as<double>());
        }
    }

    /// Brings the point `front` of the agent's space to `base` in the world, and leans the rest to the ground.
    void place_bodies(const Vec3d& front, const Vec3d& base, bool snaps) {
        Rigidd placement{base - turn_ * front, turn_};
        snaps = snaps && !feet_.empty();
        if (snaps) {
            const Vec3d middle{stance_.center().x, 0, stance_.center().z},
                half = max(stance_.size() / 2, {0.3, 0, 0.3});
            const auto height = [&](const Vec3d& offset) {
                const Vec3d point = placement * (middle + offset);
                return point.y + ground_under(point).height;
            };
            const double ahead = front.z - middle.z, level = height({});
            const Vec3d slope{(height({half.x, 0, 0}) - height({-half.x, 0, 0})) / (2 * half.x), 0,
                              std::abs(ahead) > half.z
                                  ? (base.y - level) / ahead
                                  : (height({0, 0, half.z}) - height({0, 0, -half.z})) / (2 * half.z)};
            Vec3d pivot = placement * middle;
            pivot.y = level;
            placement.rotation = turn_ * Quatd::between({0, 1, 0}, normalized(Vec3d{-slope.x, 1, -slope.z}));
            placement.position = pivot - placement.rotation * middle;
        }
        for_towed([&](BodyState& body, std::size_t index) {
            const Rigidd pose = placement * physique_.rest[index].as<double>();
            body = {pose.position, normalized(Quatf(pose.rotation))};
        });
        draw_together(assembly_, tolerance, drawing_passes);
        for (int attempt = 0; attempt < 4 && snaps; ++attempt) {
            const double depth = deepest_foot();
            for_towed([&](BodyState& body, std::size_t /*index*/) { body.position.y += depth; });
            draw_together(assembly_, tolerance, drawing_passes);
        }
    }

    /// The velocities that keep the joints closed through the first step, so that it does not begin with a jerk.
    void set_going(const Vec3f& velocity, double duration) {
        for_towed([&](BodyState& body, std::size_t /*index*/) { body.velocity = velocity; });
        Assembly next = assembly_;
        for (BodyState& body : next.bodies) {
            body.position += Vec3d(body.velocity) * duration;
            body.rotation = normalized(Quatf{body.spin * float(duration / 2), 1} * body.rotation);
        }
        draw_together(next, tolerance, drawing_passes);
        for_towed([&](BodyState& body, std::size_t index) {
            body.velocity = Vec3f((next.bodies[index].position - body.position) / duration);
            body.spin = (next.bodies[index].rotation * inverse(body.rotation)).turn() / float(duration);
        });
        for (std::size_t joint = 0; joint < assembly_.joints.size(); ++joint) spin_if_wheel(joint);
    }

private:
    template <class Work>
    void for_towed(const Work& work) {
        for (std::size_t i = 0; i < physique_.rest.size(); ++i) {
            if (!assembly_.is_driven(i)) work(assembly_.bodies[i], i);
        }
    }

    /// Measured from the point; level with it if there is none that could be the same hillside.
    Ground ground_under(const Vec3d& point) {
        constexpr double farthest = 1e6;
        reach_.add(Boundsd{point - Vec3d{0, farthest, 0}, point + Vec3d{0, farthest, 0}}.grown(0.01));
        const std::optional<Ground> ground = find_ground(collider_, point);
        const bool is_near = ground && std::abs(ground->height) < length(rest_bounds(physique_).size()) &&
                             ground->normal.y >= least_upward;
        return is_near ? *ground : Ground{0, {0, 1, 0}, {}};
    }

    double deepest_foot() {
        double deepest = -infinity;
        for (const Blueprint::Solid* foot : feet_) {
            const BodyState& body = assembly_.bodies[foot->body];
            const PlacedShape shape = place(*foot, {{}, body.rotation});
            const Vec3f down = -ground_under(body.position + Vec3d(shape.center)).normal;
            const Vec3f lowest = shape.center + Convex(shape).farthest(down) + down * shape.radius;
            deepest = std::max<double>(deepest, ground_under(body.position + Vec3d(lowest)).height);
        }
        return deepest;
    }

    /// A wheel stands on the floor, and turns freely about its own middle.
    void spin_if_wheel(std::size_t index) {
        const Blueprint::Link& link = assembly_.blueprint->joints[index];
        const JointState& joint = assembly_.joints[index];
        if (link.kind != JointKind::hinge || joint.twist_limit < no_limit || !assembly_.is_working(index)) return;
        for (const bool is_child : {true, false}) {
            const std::uint16_t wheel = is_child ? link.child : link.parent;
            if (std::ranges::count(feet_, wheel, &Blueprint::Solid::body) == 0) continue;
            const Vec3f axle = (is_child ? joint.child_frame : joint.parent_frame) * Vec3f{1, 0, 0};
            const float radius = physique_.rest[wheel].position.y;
            if (radius <= 0 || length(cross(is_child ? joint.child_anchor : joint.parent_anchor, axle)) > 0.1F * radius)
                continue;
            BodyState& body = assembly_.bodies[wheel];
            const Vec3f axis = body.rotation * axle;
            body.spin += axis * dot(cross(Vec3f{0, 1, 0}, body.velocity) / radius - body.spin, axis);
            return;
        }
    }

    Assembly& assembly_;
    const Physique& physique_;
    const Collider& collider_;
    Boundsd& reach_;
    Quatd turn_;
    std::vector<const Blueprint::Solid*> feet_;
    Boundsd stance_;
};

}  // namespace

void start_towing(Assembly& assembly, const Physique& physique, const AgentSettings& agent, std::span<const Part> parts,
                  const Collider& collider, double duration, Boundsd& reach) {
    const auto count = double(std::ranges::count_if(parts, &Part::walks));
    if (count == 0 || !assembly.has_simulated_body()) return;
    Vec3d front, base;
    Vec3f velocity;
    bool snaps = true;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        snaps = snaps && (parts[i].rides() || parts[i].settings().snap);
        if (!parts[i].walks()) continue;
        front += (i > 0 ? parts[i].clip_origin().position : parts[i].rest_offset()) / count;
        base += parts[i].base() / count;
        velocity += assembly.travels[i] / float(count);
    }
    Hitch hitch(assembly, physique, agent, collider, reach);
    hitch.place_bodies(front, base, snaps);
    hitch.set_going(velocity, duration);
}

}  // namespace welter
