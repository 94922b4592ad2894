#include "solvers/crowd/admission.h"

namespace welter {
namespace {

/// The turn about `axis` that takes `from` as near to `to` as it can. All are unit.
Quatf roll_towards(const Vec3f& axis, const Vec3f& from, const Vec3f& to) {
    const Vec3f a = cross(axis, from), b = cross(axis, to);
    // It fades away where either lies along the axis, and there is no telling how far to turn.
    return normalized(Quatf{axis * dot(cross(a, b), axis), length(a) * length(b) + dot(a, b) + 0.01F});
}

/// Brings the two halves of a hinge into line. As far as it can it rolls each about its own bone, since a limb then
/// still straightens and folds as a limb does.
void align_hinge(JointState& joint, const Quatf& parent, const Quatf& child) {
    constexpr Vec3f x_axis{1, 0, 0};
    const Quatf to_parent = inverse(parent) * child;
    const Vec3f upper = normalized(joint.parent_anchor), lower = normalized(joint.child_anchor);
    for (int pass = 0; pass < 4; ++pass) {
        const Vec3f axle = joint.parent_frame * x_axis;
        joint.child_frame =
            roll_towards(lower, joint.child_frame * x_axis, inverse(to_parent) * axle) * joint.child_frame;
        joint.parent_frame = roll_towards(upper, axle, to_parent * joint.child_frame * x_axis) * joint.parent_frame;
    }
    joint.parent_frame =
        normalized(joint.parent_frame * Quatf::between(x_axis, relative_turn(joint, parent, child) * x_axis));
}

}  // namespace

Quatf present_turn(const Assembly& assembly, std::size_t index) {
    const Blueprint::Link& link = assembly.blueprint->joints[index];
    return relative_turn(assembly.joints[index], assembly.bodies[link.parent].rotation,
                         assembly.bodies[link.child].rotation);
}

void admit_pose(Assembly& assembly, std::size_t index) {
    constexpr Vec3f x_axis{1, 0, 0};
    JointState& joint = assembly.joints[index];
    const Blueprint::Link& link = assembly.blueprint->joints[index];
    if (link.kind == JointKind::rope) {
        joint.most_slide = std::max(joint.most_slide, length(assembly.joint_span(index)));
        return;
    }
    const BodyState &parent = assembly.bodies[link.parent], &child = assembly.bodies[link.child];
    if (link.kind == JointKind::slider) {
        joint.parent_anchor += inverse(parent.rotation) * assembly.joint_gap(index);
        joint.child_frame = normalized(inverse(child.rotation) * parent.rotation * joint.parent_frame);
        return;
    }
    joint.parent_anchor =
        inverse(parent.rotation) * (Vec3f(child.position - parent.position) + child.rotation * joint.child_anchor);
    if (link.kind == JointKind::hinge) align_hinge(joint, parent.rotation, child.rotation);
    const Quatf turn = present_turn(assembly, index);
    const auto twist = float(2 * trig::atan2(turn.w < 0 ? -turn.x : turn.x, std::abs(turn.w)));
    joint.swing_limit = std::max(joint.swing_limit, float(trig::acos((turn * x_axis).x)));
    // The range grows on the side where it is passed, and its middle moves with it.
    const float excess = std::max(0.0F, std::abs(twist) - joint.twist_limit);
    const float shift = joint.twist_limit == 0 ? twist : twist < 0 ? -excess / 2 : excess / 2;
    joint.child_frame = normalized(joint.child_frame * Quatf::about(x_axis, -shift));
    if (joint.twist_limit > 0) joint.twist_limit += excess / 2;
}

}  // namespace welter
