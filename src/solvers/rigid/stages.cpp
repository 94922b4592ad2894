// Runs the stages of a step over a batch's packs, compiled once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/rigid/stages.cpp"
#include <hwy/foreach_target.h>

#include "solvers/rigid/contacts_inl.h"
#include "solvers/rigid/joints_inl.h"

HWY_BEFORE_NAMESPACE();
namespace welter::packs::HWY_NAMESPACE {
namespace {

/// A body's inertia along the world's axes and the arms of its contacts are renewed when it has turned this far, which
/// few do within a step. Radians.
constexpr float stale_angle = 0.2F;

enum class Pass { prepare, warm_start, solve, relax, bounce, finish };

template <Pass Which, class Kernel, class Pack>
HWY_NOINLINE void run(List<Pack>& packs, const Context& context) {
    for (Pack& pack : packs) {
        for (std::size_t at = 0; at < pack.count; at += lane_count) {
            const Kernel kernel{pack, {at}, context};
            if constexpr (Which == Pass::prepare) kernel.prepare();
            if constexpr (Which == Pass::warm_start) kernel.warm_start();
            if constexpr (Which == Pass::relax) kernel.follow_bodies();
            if constexpr (Which == Pass::solve || Which == Pass::relax) kernel.template solve<Which == Pass::solve>();
            if constexpr (Which == Pass::bounce) kernel.bounce();
            if constexpr (Which == Pass::finish) kernel.finish();
        }
    }
}

template <Pass Which, JointMethod... Kinds>
void run_joints(Batch& batch, const Context& context) {
    (run<Which, JointKernel<Kinds>>(batch.joints[std::size_t(Kinds)], context), ...);
}

/// The ground goes last, so that it has the last word.
template <Pass Which>
void run_inside(Batch& batch, const Context& context) {
    run<Which, ContactKernel<BodyContacts>>(batch.inner_contacts, context);
    if constexpr (Which != Pass::bounce) {
        using enum JointMethod;
        run_joints<Which, ball, hinge, lever, weld, slider, rope>(batch, context);
    }
    run<Which, ContactKernel<MovingContacts>>(batch.moving_contacts, context);
    run<Which, ContactKernel<StillContacts>>(batch.still_contacts, context);
}

template <Pass Which>
void run_on_border(Batch& batch, const Context& context) {
    run<Which, ContactKernel<BodyContacts>>(batch.border_contacts, context);
}

void add_gravity(std::span<Motion> motions, const Bodies& bodies, const Vec3f& change) {
    const Mass* mass = &bodies.masses[motions.data() - bodies.motions.data()];
    for (Motion& motion : motions) {
        if ((mass++)->inverse_mass > 0) motion.velocity += change;
    }
}

void move_bodies(std::span<Motion> motions, const Context& context) {
    std::array<Motion*, lane_count> bodies;
    for (std::size_t first = 0; first + lane_count <= motions.size(); first += lane_count) {
        for (std::size_t i = 0; i < lane_count; ++i) bodies[i] = &motions[first + i];
        const Velocity velocity = load_velocity(bodies.data());
        const Turn way = gather(bodies.data(), offsetof(Motion, shift));
        const Vec shift = way.v + velocity.linear * all(context.duration);
        const Real angle = hn::Max(way.w, zero()) + hn::Sqrt(dot(velocity.spin, velocity.spin)) * all(context.duration);
        const auto is_stale = angle > all(stale_angle);
        const Turn old = gather(bodies.data(), offsetof(Motion, rotation));
        const Turn turned = Turn{velocity.spin * all(context.duration / 2), all(1)} * old;
        const Real scale = all(1) / hn::Sqrt(dot(turned.v, turned.v) + turned.w * turned.w);
        scatter({shift, hn::IfThenElse(is_stale, all(-1), angle)}, bodies.data(), offsetof(Motion, shift));
        scatter({turned.v * scale, turned.w * scale}, bodies.data(), offsetof(Motion, rotation));
        if (hn::AllFalse(Tag(), is_stale)) continue;
        for (const Motion* body : bodies) {
            if (body->turned < 0) context.bodies.masses[body - context.bodies.motions.data()].turn_to(body->rotation);
        }
    }
}

}  // namespace

void run_stage_here(Stage stage, Batch& batch, Bodies& bodies, const StepSettings& settings, int substep) {
    const double duration = settings.duration / settings.substeps;
    const Context context{bodies, float(duration), float(1 / duration), substep, float(settings.duration)};
    switch (stage) {
        case Stage::prepare:
            run_inside<Pass::prepare>(batch, context);
            return run_on_border<Pass::prepare>(batch, context);
        case Stage::start:
            add_gravity(batch.motions, bodies, Vec3f(settings.gravity * duration));
            return run_inside<Pass::warm_start>(batch, context);
        case Stage::solve_border:
            run_on_border<Pass::warm_start>(batch, context);
            return run_on_border<Pass::solve>(batch, context);
        case Stage::solve_and_move:
            run_inside<Pass::solve>(batch, context);
            move_bodies(batch.motions, context);
            return run_inside<Pass::relax>(batch, context);
        case Stage::relax_border:
            return run_on_border<Pass::relax>(batch, context);
        case Stage::bounce:
            return run_inside<Pass::bounce>(batch, context);
        case Stage::bounce_border:
            return run_on_border<Pass::bounce>(batch, context);
        case Stage::finish:
            run_inside<Pass::finish>(batch, context);
            return run_on_border<Pass::finish>(batch, context);
    }
}

}  // namespace welter::packs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welter::packs {

HWY_EXPORT(run_stage_here);

void run_stage(Stage stage, Batch& batch, Bodies& bodies, const StepSettings& settings, int substep) {
    HWY_DYNAMIC_DISPATCH(run_stage_here)(stage, batch, bodies, settings, substep);
}

}  // namespace welter::packs
#endif
