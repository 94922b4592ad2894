#include "solvers/surroundings/pull.h"

namespace welter {
namespace {

/// What bobs makes waves, which take this share of critical damping from it.
constexpr double bobbing_damping = 0.3;

}  // namespace

double dry_drag(const Parcel& parcel, const Air& air, const Wetness& wetness, double least_speed) {
    return air.density / 2 * parcel.dry_area * (1 - std::min(wetness.share, 1.0)) *
           std::max(length(air.wind - parcel.velocity), least_speed);
}

double wet_drag(const Parcel& parcel, const Wetness& wetness, double least_speed) {
    return wetness.density / 2 * parcel.wet_area * wetness.share *
           std::max(length(wetness.velocity - parcel.velocity), least_speed);
}

Pull pull_on(const Parcel& parcel, const Air& air, const Wetness& wetness, const Vec3d& gravity, double duration) {
    const double displaced = wetness.density * parcel.volume * wetness.share, g = length(gravity);
    const double weight = std::abs(parcel.mass - displaced) * g;
    // At rest quadratic drag has no slope, and a light body would shoot past its terminal speed within the step.
    const auto least_speed = [&](double density, double area) {
        const double in_step = weight / parcel.mass * duration;
        return (density * area > 0 ? std::min(in_step, std::sqrt(2 * weight / (density * area))) : in_step) / 2;
    };
    Pull pull{.lift = gravity * -displaced};
    if (air.density > 0)
        pull.add_drag(dry_drag(parcel, air, wetness, least_speed(air.density, parcel.dry_area)), air.wind,
                      parcel.velocity);
    if (wetness.share == 0) return pull;
    pull.add_drag(wet_drag(parcel, wetness, least_speed(wetness.density * wetness.share, parcel.wet_area)),
                  wetness.velocity, parcel.velocity);
    if (!wetness.has_waterline) return pull;
    // Buoyancy is a spring here, whose change over the step is taken implicitly too.
    const double stiffness = wetness.density * g * parcel.volume / (2 * parcel.half_height);
    const double afloat = std::clamp(parcel.mass, displaced, displaced / std::min(wetness.share, 1.0));
    pull.heave = stiffness * duration + 2 * bobbing_damping * std::sqrt(stiffness * afloat);
    pull.lift.y += pull.heave * wetness.velocity.y;
    return pull;
}

void RigidPull::add(const Pull& pull, const Vec3d& arm, double size) {
    // From a spin to the velocity that it gives the parcel.
    const Mat3d swing{{0, -arm.z, arm.y}, {arm.z, 0, -arm.x}, {-arm.y, arm.x, 0}};
    const Vec3d resistance{pull.resistance, pull.resistance + pull.heave, pull.resistance};
    const Mat3d coupling = Mat3d::diagonal(resistance) * swing;
    force_ += pull.drag + pull.lift;
    torque_ += cross(arm, pull.drag + pull.lift);
    sliding_ += resistance;
    coupling_ = coupling_ + coupling;
    turning_ = turning_ + transposed(swing) * coupling + Mat3d{} * (pull.resistance * squared(size) / 3);
}

PullResponse RigidPull::response(double mass, const Mat3d& inertia, double drag_rate, double duration) const {
    const Mat3d sliding = (Mat3d::diagonal(sliding_) + Mat3d{} * (drag_rate * mass)) * duration,
                coupling = coupling_ * duration, turning = (turning_ + inertia * drag_rate) * duration;
    const Mat3d ease = inverse(Mat3d{} * mass + sliding), passed = transposed(coupling) * ease;
    const Mat3d turning_ease = inverse(inertia + turning - passed * coupling);
    const auto solve = [&](const auto& linear, const auto& angular) {
        const auto spin = turning_ease * (angular - passed * linear);
        return std::array{ease * (linear - coupling * spin), spin};
    };
    return {solve(force_ * duration, torque_ * duration), solve(sliding, transposed(coupling)),
            solve(coupling, turning)};
}

}  // namespace welter
