#include "solvers/rigid/assembly.h"

#include <set>

#include "solvers/rigid/shape_contacts.h"

namespace welter {
namespace {

static_assert(sizeof(BodyState) == 72 && sizeof(JointState) == 160 && sizeof(Touch) == 56, "saved with no padding");

/// Shapes that overlap by less than this are taken to be touching. Metres.
constexpr float touching_depth = 0.002F;

bool overlap(const Blueprint& blueprint, ShapePair pair, std::span<const Rigidf> poses) {
    const Blueprint::Solid &a = blueprint.shapes[pair[0]], &b = blueprint.shapes[pair[1]];
    return separation(place(a, poses[a.body]), place(b, poses[b.body])) < -touching_depth;
}

/// Walks the joints outward from each body that has not been reached, the earliest first.
void find_parents(Blueprint& blueprint) {
    std::vector<bool> reached(blueprint.bodies.size());
    std::vector<std::uint16_t>& order = blueprint.outward_order;
    for (std::size_t root = 0; root < reached.size(); ++root) {
        if (reached[root]) continue;
        reached[root] = true;
        order.push_back(std::uint16_t(root));
        for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
            for (std::size_t j = 0; j < blueprint.joints.size(); ++j) {
                const Blueprint::Link& link = blueprint.joints[j];
                if (link.parent != order[next] && link.child != order[next]) continue;
                const std::uint16_t other = link.parent == order[next] ? link.child : link.parent;
                if (reached[other] || blueprint.bodies[other].shape < 0) continue;
                reached[other] = true;
                blueprint.bodies[other].parent_joint = int(j);
                blueprint.bodies[other].parent = order[next];
                order.push_back(other);
            }
        }
    }
}

}  // namespace

void Blueprint::add_body(double mass, const Mat3d& inertia, std::span<const Shape> body_shapes) {
    bodies.push_back({.inverse_mass = float(1 / mass),
                      .inverse_inertia = inverse(inertia).as<float>(),
                      .shape = int(shapes.size())});
    for (const Shape& shape : body_shapes) {
        const bool is_box = shape.kind == ShapeKind::box;
        const Vec3d half =
            is_box ? shape.size / 2 : Vec3d{0, shape.kind == ShapeKind::capsule ? shape.length / 2 : 0, 0};
        shapes.push_back({.body = std::uint16_t(bodies.size() - 1),
                          .is_box = is_box,
                          .pose = shape.pose.as<float>(),
                          .half_size = Vec3f(half),
                          .radius = is_box ? 0 : float(shape.radius),
                          .arm = float(length(shape.pose.position) + length(half))});
    }
}

void Blueprint::finish(std::span<const Rigidf> rest, std::span<const std::array<int, 2>> ignored) {
    find_parents(*this);
    std::set<std::pair<int, int>> apart;
    for (const Link& link : joints) apart.insert(std::minmax<int>({link.parent, link.child}));
    for (const auto& [a, b] : ignored) apart.insert(std::minmax({a, b}));
    hit_shapes.assign(shapes.size(), std::vector<std::uint32_t>((shapes.size() + 31) / 32));
    for (std::size_t a = 0; a < shapes.size(); ++a) {
        for (std::size_t b = a + 1; b < shapes.size(); ++b) {
            const std::array pair{std::uint16_t(a), std::uint16_t(b)};
            if (shapes[a].body == shapes[b].body || apart.contains({shapes[a].body, shapes[b].body})) continue;
            if (!overlap(*this, pair, rest)) hit_shapes[a][b / 32] |= 1U << b % 32;
        }
    }
}

bool Assembly::has_simulated_body() const {
    return std::ranges::any_of(bodies, [](const BodyState& body) { return body.is_driven == 0; });
}

Vec3f Assembly::joint_gap(std::size_t joint) const {
    const BodyState &parent = bodies[blueprint->joints[joint].parent], &child = bodies[blueprint->joints[joint].child];
    return Vec3f(child.position - parent.position) + child.rotation * joints[joint].child_anchor -
           parent.rotation * joints[joint].parent_anchor;
}

void Assembly::forgive_overlaps() {
    std::vector<Rigidf> poses;
    poses.reserve(bodies.size());
    for (const BodyState& body : bodies) poses.push_back({Vec3f(body.position - bodies[0].position), body.rotation});
    forgiven_pairs.clear();
    for (std::size_t a = 0; a < blueprint->shapes.size(); ++a) {
        for (std::size_t b = a + 1; b < blueprint->shapes.size(); ++b) {
            const ShapePair pair{std::uint16_t(a), std::uint16_t(b)};
            if (blueprint->hits(a, b) && overlap(*blueprint, pair, poses)) forgiven_pairs.push_back(pair);
        }
    }
}

void Assembly::forget_impulses() {
    body_touches.clear();
    surface_touches.clear();
    for (JointState& joint : joints) {
        joint.swing_impulse = {};
        joint.twist_impulse = 0;
        joint.impulse = joint.friction_impulse = joint.spring_impulse = {};
    }
}

void Assembly::save(ByteWriter& out) const {
    out.put_list(bodies);
    out.put_list(joints);
    out.put(travel);
    out.put_list(forgiven_pairs);
    out.put_list(body_touches);
    out.put_list(surface_touches);
}

void Assembly::load(ByteReader& in) {
    bodies = in.get_list<BodyState>();
    joints = in.get_list<JointState>();
    travel = in.get<Vec3f>();
    forgiven_pairs = in.get_list<ShapePair>();
    body_touches = in.get_list<Touch>();
    surface_touches = in.get_list<Touch>();
    if (bodies.size() != blueprint->bodies.size() || joints.size() != blueprint->joints.size()) {
        throw InputError({}, "a checkpoint was made with another asset; simulate from the first frame");
    }
}

}  // namespace welter
