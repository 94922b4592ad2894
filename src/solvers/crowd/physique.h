#pragma once

#include "solvers/crowd/asset.h"
#include "solvers/rigid/assembly.h"

namespace welter {

/// An asset at one scale, as the rigid solver takes it. If a constraint names the world, that is one more body, last.
struct Physique {
    /// What a muscle of strength 1 does at a joint.
    struct Muscle {
        /// N m for each radian.
        float stiffness = 0;
        /// The natural frequency that this gives the lighter side. Radians a second.
        float frequency = 0;
    };

    Physique(const Asset& asset, double size);

    double scale;
    std::shared_ptr<const Blueprint> blueprint;
    /// Each of the asset's bodies at rest, in the asset's space.
    std::vector<Rigidf> rest;
    /// Each body in the space of the joint that it drives, or in its own where it has none.
    std::vector<Rigidf> in_joint;
    /// As they start out.
    std::vector<JointState> joints;
    std::vector<Muscle> muscles;

    /// The assembly at rest, with the asset's origin at `placement`.
    [[nodiscard]] Assembly assemble(std::string_view name, const Rigidd& placement) const;
};

/// The space of each of an asset's bodies in the asset's space, at rest.
[[nodiscard]] std::vector<Rigidd> rest_spaces(const Asset& asset);

}  // namespace welter
