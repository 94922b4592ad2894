#pragma once

#include <functional>

#include "core/bytes.h"
#include "solvers/rigid/linkage.h"

namespace welter {

struct BodyState {
    /// Of the centre of mass.
    Vec3d position;
    Quatf rotation;
    Vec3f velocity;
    /// Radians a second, about world axes.
    Vec3f spin;
    /// Nonzero if it keeps its velocity and spin whatever it meets: it pushes and is not pushed.
    std::uint64_t is_driven = 0;

    [[nodiscard]] Rigidd pose() const { return {position, Quatd(rotation)}; }
};

/// A limit that is never reached.
inline constexpr float no_limit = 1e6F;

/// One joint of one assembly. The solver loads it in runs of four floats, so the order of the fields matters.
struct JointState {
    /// In each body's space. Metres.
    Vec3f parent_anchor;
    /// How far the child's frame may turn about X either way from the parent's. Radians.
    float twist_limit = no_limit;
    Vec3f child_anchor;
    /// How far apart a ball's two X axes may lean. Radians.
    float swing_limit = no_limit;
    Quatf parent_frame;
    Quatf child_frame;

    /// A spring draws the child's frame to this rotation and spin in the parent's frame.
    Quatf target;
    Vec3f target_spin;
    /// N m for each radian; 0 for no spring.
    float stiffness = 0;
    /// The spring's damping divided by its stiffness. Seconds.
    float damping_time = 0;
    /// N m; for a slider, N.
    float friction = 0;

    /// What it gave in the last substep, from which the next one starts.
    std::array<float, 2> swing_impulse{};
    Vec3f impulse;
    float twist_impulse = 0;
    Vec3f friction_impulse;
    float slide_impulse = 0;
    Vec3f spring_impulse;
    float unused_a = 0;

    /// How far a slider's child may go along X, or how far apart a rope's anchors may be. Metres.
    float least_slide = -no_limit;
    float most_slide = no_limit;
    /// It gives way within a step as soon as its mean load over that step is sure to pass these. N and N m.
    float most_force = float_infinity;
    float most_torque = float_infinity;

    /// The mean over the last step of what it put on its child, about its anchor, along world axes. N and N m.
    Vec3f force;
    /// Nonzero if it gave way in that step. Its load is then what was asked of it up to that moment.
    float has_given_way = 0;
    Vec3f torque;
    float unused_b = 0;

    void forget_impulses();
};

/// A contact that bore a load in the last substep, from which the next step starts.
struct Touch {
    /// The other assembly's key, or 0 for a collider.
    std::uint64_t partner = 0;
    /// This assembly's shape in the high half, and the partner's in the low.
    std::uint32_t shapes = 0;
    float impulse = 0;
    Vec3f friction_impulse;
    Vec3f normal;
    /// In the body's space.
    Vec3f point;
    float unused = 0;
};

/// What air or liquid does to a simulated body in each substep of one step: it adds `push` - `by_velocity` v -
/// `by_spin` w to its velocity v and its spin w. The first of each pair is for v, and the second for w.
struct Draught {
    std::uint16_t body = 0;
    std::array<Vec3f, 2> push;
    std::array<Mat3f, 2> by_velocity;
    std::array<Mat3f, 2> by_spin;
    /// How far it may take the body off its way in the step. Metres.
    float stray = 0;

    [[nodiscard]] std::array<Vec3f, 2> change(const Vec3f& velocity, const Vec3f& spin) const {
        return {push[0] - by_velocity[0] * velocity - by_spin[0] * spin,
                push[1] - by_velocity[1] * velocity - by_spin[1] * spin};
    }
};

/// Bodies and the joints between them: the physical part of one agent, and the unit that is saved and resumed.
struct Assembly {
    /// Orders it among the others. Stable, nonzero and unlike theirs: the hash of a name.
    std::uint64_t key = 0;
    std::shared_ptr<const Blueprint> blueprint;
    std::shared_ptr<const Linkage> linkage;
    std::vector<BodyState> bodies;
    std::vector<JointState> joints;
    /// For each part, the velocity of the whole, without the swing of its limbs. Blows are measured against it.
    std::vector<Vec3f> travels = std::vector<Vec3f>(1);
    /// Pairs of its shapes that began inside each other, in order. They pass through each other until they part.
    std::vector<ShapePair> forgiven_pairs;
    /// Against simulated bodies, and against colliders and driven ones.
    std::vector<Touch> body_touches;
    std::vector<Touch> surface_touches;
    /// Set anew for each step, and not saved.
    std::vector<Draught> draughts;

    [[nodiscard]] bool has_simulated_body() const;
    [[nodiscard]] bool is_driven(std::size_t body) const { return bodies[body].is_driven != 0; }
    [[nodiscard]] const Vec3f& travel_of(std::size_t body) const { return travels[blueprint->bodies[body].part]; }
    /// Whether a joint holds, and has a simulated body to act on.
    [[nodiscard]] bool is_working(std::size_t joint) const {
        const Blueprint::Link& link = blueprint->joints[joint];
        return linkage->holds[joint] != 0 && !(is_driven(link.parent) && is_driven(link.child));
    }
    /// From a joint's anchor on its parent to that on its child. Metres.
    [[nodiscard]] Vec3f joint_span(std::size_t joint) const;
    /// How much of that the joint does not allow.
    [[nodiscard]] Vec3f joint_gap(std::size_t joint) const;
    /// Adds to `forgiven_pairs` those that hit, are nested in the present pose and pass `is_new`.
    void forgive_overlaps(const std::function<bool(ShapePair)>& is_new);
    /// The next step starts from no impulses.
    void forget_impulses();
    /// For substeps that are that many times as long as the last.
    void scale_impulses(float factor);

    /// All that a step changes. Whoever changes the linkage keeps what that follows from.
    void save(ByteWriter& out) const;
    /// Throws InputError if it was saved from another blueprint.
    void load(ByteReader& in);
};

}  // namespace welter
