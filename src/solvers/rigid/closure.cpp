#include "solvers/rigid/closure.h"

#include <ranges>

namespace welter {
namespace {

/// Metres.
constexpr float widest_gap = 0.004F;

bool binds(const Assembly& assembly, std::size_t joint) {
    return assembly.is_working(joint) && assembly.joints[joint].has_given_way == 0;
}

Vec3f excess(const Assembly& assembly, std::size_t joint, float tolerance) {
    const Vec3f gap = binds(assembly, joint) ? assembly.joint_gap(joint) : Vec3f{};
    return length_squared(gap) > squared(tolerance) ? gap * (1 - tolerance / length(gap)) : Vec3f{};
}

bool is_closed(const Assembly& assembly, float tolerance) {
    return std::ranges::all_of(std::views::iota(std::size_t(0), assembly.joints.size()),
                               [&](std::size_t joint) { return excess(assembly, joint, tolerance) == Vec3f{}; });
}

/// A body as something that a push moves at once.
class Yielder {
public:
    Yielder(Assembly& assembly, std::size_t body) : state_(assembly.bodies[body]) {
        if (state_.is_driven != 0) return;
        const Mat3f axes = Mat3f::from(state_.rotation);
        inverse_mass_ = assembly.blueprint->bodies[body].inverse_mass;
        inverse_inertia_ = axes * assembly.blueprint->bodies[body].inverse_inertia * transposed(axes);
    }

    [[nodiscard]] const Quatf& rotation() const { return state_.rotation; }
    [[nodiscard]] float give(const Vec3f& push, const Vec3f& turn) const {
        return inverse_mass_ * length_squared(push) + dot(turn, inverse_inertia_ * turn);
    }
    void move(const Vec3f& push, const Vec3f& turn) {
        if (state_.is_driven != 0) return;
        state_.position += Vec3d(push * inverse_mass_);
        state_.rotation = normalized(Quatf{inverse_inertia_ * turn / 2, 1} * state_.rotation);
    }

private:
    BodyState& state_;
    float inverse_mass_ = 0;
    Mat3f inverse_inertia_ = Mat3f{} * 0.0F;
};

void draw_joint(Assembly& assembly, std::size_t index, float tolerance) {
    const Blueprint::Link& link = assembly.blueprint->joints[index];
    const JointState& joint = assembly.joints[index];
    Yielder parent(assembly, link.parent), child(assembly, link.child);
    const auto undo = [&](float error, const Vec3f& push, const Vec3f& on_parent, const Vec3f& on_child) {
        const float amount = error / (parent.give(push, on_parent) + child.give(push, on_child));
        parent.move(push * amount, on_parent * amount);
        child.move(push * -amount, on_child * -amount);
    };
    if (link.kind == JointKind::hinge || link.kind == JointKind::slider) {
        const Quatf a = parent.rotation() * joint.parent_frame, b = child.rotation() * joint.child_frame;
        const Quatf turn = b * inverse(a);
        const Vec3f lean = joint.twist_limit == 0 ? turn.vector() * (turn.w < 0 ? -2.0F : 2.0F)
                                                  : cross(a * Vec3f{1, 0, 0}, b * Vec3f{1, 0, 0});
        // A metre from the joint, it may lean by as much as it may be open.
        if (length(lean) > tolerance) undo(length(lean) - tolerance, {}, normalized(lean), normalized(lean));
    }
    const Vec3f gap = excess(assembly, index, tolerance), way = normalized(gap);
    if (gap == Vec3f{}) return;
    const Vec3f slid = link.kind == JointKind::slider ? assembly.joint_span(index) : Vec3f{};
    undo(length(gap), way, cross(parent.rotation() * joint.parent_anchor + slid, way),
         cross(child.rotation() * joint.child_anchor, way));
}

/// Shifts bodies without turning them, outward along the joints. That is exact wherever the joints form no loop.
class TreeCloser {
public:
    TreeCloser(Assembly& assembly, std::span<const Contact> contacts)
        : assembly_(assembly),
          contacts_(contacts),
          joints_(assembly.bodies.size()),
          shifts_(assembly.bodies.size()),
          sets_(assembly.bodies.size(), -1) {
        for (std::size_t joint = 0; joint < assembly.joints.size(); ++joint) {
            const Blueprint::Link& link = assembly.blueprint->joints[joint];
            if (!binds(assembly, joint)) continue;
            joints_[link.parent].push_back(joint);
            joints_[link.child].push_back(joint);
        }
    }

    /// What hangs from the world or a driven body is closed towards that. Anything else keeps its centre of mass.
    void close() {
        std::vector<std::size_t> driven;
        for (std::size_t body = 0; body < sets_.size(); ++body) {
            if (assembly_.is_driven(body)) driven.push_back(body);
        }
        if (!driven.empty()) close_from(driven);
        for (std::size_t body = 0; body < sets_.size(); ++body) {
            if (sets_[body] < 0 && !joints_[body].empty()) close_from({body});
        }
    }

private:
    void close_from(std::vector<std::size_t> order) {
        const int set = int(order.front());
        for (const std::size_t body : order) sets_[body] = set;
        for (std::size_t next = 0; next < order.size(); ++next) {
            const std::size_t body = order[next];
            for (const std::size_t joint : joints_[body]) {
                const Blueprint::Link& link = assembly_.blueprint->joints[joint];
                const std::size_t other = link.parent == body ? link.child : link.parent;
                if (sets_[other] >= 0) continue;
                sets_[other] = set;
                shifts_[other] =
                    shifts_[body] + excess(assembly_, joint, widest_gap) * (other == link.child ? -1.0F : 1.0F);
                order.push_back(other);
            }
        }
        Vec3f whole = assembly_.is_driven(order.front()) ? Vec3f{} : -mean_shift(order);
        for (const Contact& contact : contacts_) {
            const float inward = -dot(whole + shifts_[contact.first_body], contact.normal);
            if (sets_[contact.first_body] == set && contact.impulse > 0 && inward > 0) whole += contact.normal * inward;
        }
        for (const std::size_t body : order) {
            if (!assembly_.is_driven(body)) assembly_.bodies[body].position += Vec3d(whole + shifts_[body]);
        }
    }

    [[nodiscard]] Vec3f mean_shift(std::span<const std::size_t> bodies) const {
        Vec3f moment;
        float mass = 0;
        for (const std::size_t body : bodies) {
            moment += shifts_[body] / assembly_.blueprint->bodies[body].inverse_mass;
            mass += 1 / assembly_.blueprint->bodies[body].inverse_mass;
        }
        return moment / mass;
    }

    Assembly& assembly_;
    std::span<const Contact> contacts_;
    /// For each body.
    std::vector<std::vector<std::size_t>> joints_;
    std::vector<Vec3f> shifts_;
    std::vector<int> sets_;
};

}  // namespace

void draw_together(Assembly& assembly, float tolerance, int passes) {
    for (int pass = 0; pass < passes && !is_closed(assembly, 1.5F * tolerance); ++pass) {
        for (std::size_t joint = 0; joint < assembly.joints.size(); ++joint) {
            if (binds(assembly, joint)) draw_joint(assembly, joint, tolerance);
        }
    }
}

void close_joints(Assembly& assembly, std::span<const Contact> surface_contacts) {
    if (is_closed(assembly, widest_gap)) return;
    TreeCloser(assembly, surface_contacts).close();
    // Shifts alone leave all of a loop's error in one of its joints.
    draw_together(assembly, widest_gap, 64);
}

}  // namespace welter
