#include "solvers/crowd/muscles.h"

#include "solvers/crowd/admission.h"

namespace welter {
namespace {

/// Of critical damping.
constexpr float damping_ratio = 0.8F;
/// The time in which the difference from the clip mostly fades. Seconds.
constexpr float fading_time = 0.4F;

Quatf clip_turn(const Assembly& assembly, std::size_t index, const Physique::Share& share, const Role& role,
                double clip_time) {
    const auto rotation = [&](std::size_t in_assembly) {
        const std::size_t body = in_assembly - share.first_body;
        return body < role.is_in_leg.size() ? role.rotation(clip_time, body) : Quatf{};
    };
    const Blueprint::Link& link = assembly.blueprint->joints[index];
    return relative_turn(assembly.joints[index], rotation(link.parent), rotation(link.child));
}

}  // namespace

void Muscles::take_over(const Assembly& assembly, const Physique::Share& share, const Role& role, double clip_time) {
    differences_.clear();
    for (std::size_t i = share.first_joint; i < share.first_joint + share.joint_count; ++i) {
        differences_.push_back(present_turn(assembly, i) * inverse(clip_turn(assembly, i, share, role, clip_time)));
    }
}

void Muscles::pull(Assembly& assembly, const Physique& physique, const Physique::Share& share, const Role& role,
                   const Effort& effort) {
    const auto& [strength, clip_times, duration, pieces] = effort;
    // Frequency grows with the square of strength, so that the whole range from 0 to 1 looks different.
    const auto tone = float(squared(std::clamp(strength, 0.0, 1.0)));
    const auto is_loose = [&](std::size_t body) {
        return body - share.first_body < pieces.size() && pieces[body - share.first_body] != 0;
    };
    for (std::size_t i = 0; i < share.joint_count; ++i) {
        const std::size_t index = share.first_joint + i;
        const Blueprint::Link& link = assembly.blueprint->joints[index];
        JointState& joint = assembly.joints[index];
        const bool is_limp = tone < 1e-4F || is_loose(link.parent) || is_loose(link.child);
        joint.stiffness = is_limp ? 0 : physique.muscles[index].stiffness * squared(tone);
        if (joint.stiffness == 0) continue;
        Quatf from = clip_turn(assembly, index, share, role, clip_times[0]);
        Quatf to = clip_turn(assembly, index, share, role, clip_times[1]);
        if (i < differences_.size()) {
            from = differences_[i] * from;
            differences_[i] = nlerp(differences_[i], {}, std::min(1.0F, float(duration) / fading_time));
            to = differences_[i] * to;
        }
        const Quatf change = to * inverse(from);
        joint.target = nlerp(from, to, 0.5F);
        joint.target_spin = change.vector() * float((change.w < 0 ? -2 : 2) / duration);
        joint.damping_time = 2 * damping_ratio / (physique.muscles[index].frequency * tone);
    }
}

}  // namespace welter
