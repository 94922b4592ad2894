#pragma once

#include "geometry/collider.h"
#include "solvers/rigid/step.h"

namespace welter {

/// Something about to strike a part of an assembly.
struct Blow {
    /// How fast it closes on the part as a whole. m/s; 0 for no blow.
    double speed = 0;
    Vec3d position;
    /// The assembly that deals it.
    std::uint32_t striker = 0;
};

/// Moves assemblies through steps of time, on the threads of the current oneTBB arena. It keeps nothing between steps
/// but scratch memory: all state is in the assemblies, and each one's result depends only on what touches it.
class RigidWorld {
public:
    RigidWorld();
    ~RigidWorld();

    /// Looks at where everything is heading. `collider` must be set to this step, with the same substeps; it and the
    /// assemblies are used until `finish_step` returns. Until then, driven bodies may go over to physics.
    void begin_step(std::span<Assembly> assemblies, const Collider& collider, const StepSettings& settings);

    /// Finds for each part of an assembly the hardest blow that others will deal to it in this step. Each body feels
    /// those of at least its entry in `least_speeds`. Safe on many threads while no assembly changes.
    void find_blows(std::size_t assembly, std::span<const float> least_speeds, std::span<Blow> blows) const;

    /// The shapes of an assembly as they set out on this step; once it is finished, its contacts too.
    [[nodiscard]] const Sweep& sweep_of(std::size_t assembly) const;

    /// Moves the simulated bodies to the end of the step. Driven bodies are for their driver to move; those of an
    /// assembly that has both have gone on at their velocities.
    void finish_step();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace welter
