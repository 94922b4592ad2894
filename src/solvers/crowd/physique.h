#pragma once

#include "solvers/crowd/rig.h"
#include "solvers/crowd/settings.h"
#include "solvers/rigid/assembly.h"

namespace welter {

/// The assets of an agent and its parts at one scale, as the rigid solver takes them.
///
/// Bodies and joints are those of one part after another. Then, for each part that follows another's joint, comes a
/// body with no shape that is fixed to the one that carries it: its weight, for as long as it is driven. If a
/// constraint names the world, that is one more body, last.
struct Physique {
    /// One asset in the agent's space, with the agent's scale applied.
    struct Member {
        const Asset* asset = nullptr;
        Rigidd pose;
        double scale = 1;
        /// As in `Mount`.
        int leader = -1;
        int joint = 0;
    };
    /// Where a member's own are among the bodies and joints.
    struct Share {
        std::size_t first_body = 0;
        std::size_t body_count = 0;
        std::size_t first_joint = 0;
        std::size_t joint_count = 0;
        /// Kilograms.
        double mass = 0;
        /// The joint that holds its weight to its carrier, or -1.
        int weight_joint = -1;
    };
    /// What a muscle of strength 1 does at a joint.
    struct Muscle {
        /// N m for each radian; 0 for a joint that has none.
        float stiffness = 0;
        /// The natural frequency that this gives the lighter side. Radians a second.
        float frequency = 0;
    };

    /// Constraints that reach beyond the members are left out.
    explicit Physique(std::span<const Member> members);
    Physique(const Asset& asset, double scale) : Physique(std::array{Member{&asset, {}, scale}}) {}

    std::shared_ptr<const Blueprint> blueprint;
    std::vector<Share> shares;
    /// Each body but the world at rest, in the agent's space.
    std::vector<Rigidf> rest;
    /// Each of the assets' bodies in the space of the joint that it drives, or in its own where it has none.
    std::vector<Rigidf> in_joint;
    /// As they start out.
    std::vector<JointState> joints;
    /// For each of the assets' constraints.
    std::vector<Muscle> muscles;

    /// The assembly at rest, with the agent's origin at `placement`.
    [[nodiscard]] Assembly assemble(std::string_view name, const Rigidd& placement) const;

private:
    void add_bodies(const Member& member, Blueprint& plan);
    void add_weight(std::span<const Member> members, std::size_t rider, Blueprint& plan);
    void add_joints(const Member& member, std::size_t index, Blueprint& plan);
    void add_muscles(std::span<const Member> members);
};

/// An agent and then its parts.
[[nodiscard]] std::vector<Physique::Member> members_of(const AgentSettings& agent);

}  // namespace welter
