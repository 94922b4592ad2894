#pragma once

#include <cstdint>
#include <memory>

#include "core/bytes.h"
#include "solvers/rigid/shape.h"

namespace welter {

using ShapePair = std::array<std::uint16_t, 2>;

/// What never changes about an assembly, shared by all of its kind. A body's space lies on its centre of mass.
struct Blueprint {
    struct Body {
        /// 0, with a zero `inverse_inertia`, for a body that nothing can move.
        float inverse_mass = 0;
        Mat3f inverse_inertia = Mat3f{} * 0.0F;
        float friction = 0.6F;
        float restitution = 0;
        /// The joint that leads to it from a root of the assembly, and the body on its other side; -1 for a root.
        int parent_joint = -1;
        int parent = -1;
        /// Its first shape, or -1.
        int shape = -1;
    };
    /// A box, or else a capsule, of which a sphere is one with no length.
    struct Solid {
        std::uint16_t body = 0;
        bool is_box = false;
        Rigidf pose;
        /// For a capsule, half its length is in Y.
        Vec3f half_size;
        /// 0 for a box.
        float radius = 0;
        /// How far from the centre of mass a corner or the end of a capsule's axis can be.
        float arm = 0;
    };
    struct Link {
        std::uint16_t parent = 0;
        std::uint16_t child = 0;
        /// Turns about its X only. Otherwise it is a ball, which also swings.
        bool is_hinge = false;
    };

    std::vector<Body> bodies;
    std::vector<Solid> shapes;
    std::vector<Link> joints;
    /// For each shape, a bit for each later shape that it hits, in words of 32.
    std::vector<std::vector<std::uint32_t>> hit_shapes;
    /// The bodies, each after its parent.
    std::vector<std::uint16_t> outward_order;

    /// Whether a shape hits a later one.
    [[nodiscard]] bool hits(std::size_t shape, std::size_t later) const {
        return (hit_shapes[shape][later / 32] >> later % 32 & 1) != 0;
    }

    /// Adds a body whose shapes are given about its centre of mass.
    void add_body(double mass, const Mat3d& inertia, std::span<const Shape> body_shapes);
    /// Fills in what follows from the bodies and joints. Shapes collide unless they are on one body, on two that are
    /// joined or listed in `ignored`, or overlap when the bodies are at `rest`.
    void finish(std::span<const Rigidf> rest, std::span<const std::array<int, 2>> ignored);
};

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
    /// N m.
    float friction = 0;

    /// What it gave in the last substep, from which the next one starts.
    std::array<float, 2> swing_impulse{};
    Vec3f impulse;
    float twist_impulse = 0;
    Vec3f friction_impulse;
    float unused_a = 0;
    Vec3f spring_impulse;
    float unused_b = 0;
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

/// Bodies and the joints between them: the physical part of one agent, and the unit that is saved and resumed.
struct Assembly {
    /// Orders it among the others. Stable, nonzero and unlike theirs: the hash of a name.
    std::uint64_t key = 0;
    std::shared_ptr<const Blueprint> blueprint;
    std::vector<BodyState> bodies;
    std::vector<JointState> joints;
    /// While it is driven, the velocity of the whole, without the swing of its limbs. Blows are measured against it.
    Vec3f travel;
    /// Pairs of its shapes that began inside each other, in order. They pass through each other until they part.
    std::vector<ShapePair> forgiven_pairs;
    /// Against simulated bodies, and against colliders and driven ones.
    std::vector<Touch> body_touches;
    std::vector<Touch> surface_touches;

    [[nodiscard]] bool has_simulated_body() const;
    /// From a joint's anchor on its parent to that on its child. Metres.
    [[nodiscard]] Vec3f joint_gap(std::size_t joint) const;
    /// Fills `forgiven_pairs` from the present pose.
    void forgive_overlaps();
    /// The next step starts from no impulses.
    void forget_impulses();

    /// All that a step changes.
    void save(ByteWriter& out) const;
    /// Throws InputError if it was saved from another blueprint.
    void load(ByteReader& in);
};

}  // namespace welter
