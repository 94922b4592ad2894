// What the asset of a machine or a whole scene adds to a part: static bodies, first velocities and drives.
#include "solvers/crowd/admission.h"
#include "solvers/crowd/part.h"

namespace welter {

void Part::release(std::size_t body) {
    const std::vector<AssetBody>& own = settings_->asset->bodies;
    const bool is_static = body < own.size() && own[body].is_static;
    BodyState& state = bodies()[body];
    state.is_driven = is_static ? 1 : 0;
    if (is_static) state.velocity = state.spin = {};
}

void Part::give_first_velocities() {
    const std::vector<AssetBody>& own = settings_->asset->bodies;
    for (std::size_t i = 0; i < own.size(); ++i) {
        BodyState& body = bodies()[i];
        body.velocity = Vec3f(settings_->velocity);
        if (own[i].velocity == Vec3d{} && own[i].spin == Vec3d{}) continue;
        const Quatf to_world =
            body.rotation * inverse(physique_->rest[share().first_body + i].rotation) * Quatf(placing_.rotation);
        body.velocity += to_world * Vec3f(own[i].velocity * scale_);
        body.spin = to_world * Vec3f(own[i].spin);
    }
}

void Part::set_drives(double strength) {
    // A damper alone is a spring that is too weak to matter within a step, and is anchored anew for each. Seconds.
    constexpr double longest_damping_time = 100;
    constexpr Vec3f x_axis{1, 0, 0};
    const std::vector<AssetConstraint>& constraints = settings_->asset->constraints;
    for (std::size_t i = 0; i < constraints.size(); ++i) {
        const std::optional<Drive>& drive = constraints[i].drive;
        if (!drive) continue;
        const std::size_t index = share().first_joint + i;
        const Blueprint::Link& link = assembly_->blueprint->joints[index];
        JointState& joint = assembly_->joints[index];
        const auto at_rest = [&](std::size_t body) {
            return body < physique_->rest.size() ? physique_->rest[body].rotation : Quatf{};
        };
        const Quatf rest = relative_turn(joint, at_rest(link.parent), at_rest(link.child));
        const bool has_spring = drive->stiffness > 0;
        const double stiffness = has_spring ? drive->stiffness : drive->damping / longest_damping_time;
        joint.stiffness = float(strength * stiffness * squared(squared(scale_)));
        joint.damping_time = float(drive->damping / stiffness);
        joint.target = has_spring ? rest * Quatf::about(x_axis, float(drive->angle)) : present_turn(*assembly_, index);
        joint.target_spin = rest * x_axis * float(drive->speed);
    }
}

}  // namespace welter
