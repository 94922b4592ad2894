#include "solvers/crowd/muscles.h"

namespace welter {
namespace {

/// Of critical damping.
constexpr float damping_ratio = 0.8F;
/// The time in which the difference from the clip mostly fades. Seconds.
constexpr float fading_time = 0.4F;

/// The child's frame in the parent's.
Quatf relative_turn(const JointState& joint, const Quatf& parent, const Quatf& child) {
    return inverse(parent * joint.parent_frame) * (child * joint.child_frame);
}

Quatf present_turn(const Assembly& assembly, std::size_t index) {
    const Blueprint::Link& link = assembly.blueprint->joints[index];
    return relative_turn(assembly.joints[index], assembly.bodies[link.parent].rotation,
                         assembly.bodies[link.child].rotation);
}

Quatf clip_turn(const Assembly& assembly, std::size_t index, const Role& role, double clip_time) {
    const auto rotation = [&](std::size_t body) {
        return body < role.is_in_leg.size() ? role.rotation(clip_time, body) : Quatf{};
    };
    const Blueprint::Link& link = assembly.blueprint->joints[index];
    return relative_turn(assembly.joints[index], rotation(link.parent), rotation(link.child));
}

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

void admit_pose(Assembly& assembly) {
    constexpr Vec3f x_axis{1, 0, 0};
    for (std::size_t i = 0; i < assembly.joints.size(); ++i) {
        JointState& joint = assembly.joints[i];
        const Blueprint::Link& link = assembly.blueprint->joints[i];
        const BodyState &parent = assembly.bodies[link.parent], &child = assembly.bodies[link.child];
        joint.parent_anchor =
            inverse(parent.rotation) * (Vec3f(child.position - parent.position) + child.rotation * joint.child_anchor);
        if (link.is_hinge) align_hinge(joint, parent.rotation, child.rotation);
        const Quatf turn = present_turn(assembly, i);
        const auto twist = float(2 * trig::atan2(turn.w < 0 ? -turn.x : turn.x, std::abs(turn.w)));
        joint.swing_limit = std::max(joint.swing_limit, float(trig::acos((turn * x_axis).x)));
        // The range grows on the side where it is passed, and its middle moves with it.
        const float excess = std::max(0.0F, std::abs(twist) - joint.twist_limit);
        const float shift = joint.twist_limit == 0 ? twist : twist < 0 ? -excess / 2 : excess / 2;
        joint.child_frame = normalized(joint.child_frame * Quatf::about(x_axis, -shift));
        if (joint.twist_limit > 0) joint.twist_limit += excess / 2;
    }
    assembly.forgive_overlaps();
}

void Muscles::take_over(const Assembly& assembly, const Role& role, double clip_time) {
    differences_.clear();
    for (std::size_t i = 0; i < assembly.joints.size(); ++i) {
        differences_.push_back(present_turn(assembly, i) * inverse(clip_turn(assembly, i, role, clip_time)));
    }
}

void Muscles::pull(Assembly& assembly, const Physique& physique, const Role& role, double strength,
                   std::array<double, 2> clip_times, double duration) {
    // Frequency grows with the square of strength, so that the whole range from 0 to 1 looks different.
    const auto tone = float(squared(std::clamp(strength, 0.0, 1.0)));
    for (std::size_t i = 0; i < assembly.joints.size(); ++i) {
        JointState& joint = assembly.joints[i];
        joint.stiffness = tone < 1e-4F ? 0 : physique.muscles[i].stiffness * squared(tone);
        if (joint.stiffness == 0) continue;
        Quatf from = clip_turn(assembly, i, role, clip_times[0]), to = clip_turn(assembly, i, role, clip_times[1]);
        if (i < differences_.size()) {
            from = differences_[i] * from;
            differences_[i] = nlerp(differences_[i], {}, std::min(1.0F, float(duration) / fading_time));
            to = differences_[i] * to;
        }
        const Quatf change = to * inverse(from);
        joint.target = nlerp(from, to, 0.5F);
        joint.target_spin = change.vector() * float((change.w < 0 ? -2 : 2) / duration);
        joint.damping_time = 2 * damping_ratio / (physique.muscles[i].frequency * tone);
    }
}

}  // namespace welter
