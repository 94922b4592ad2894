#pragma once

#include "solvers/rigid/step.h"

/// Constraints laid out for SIMD. The constraints of a pack share no body, so they are solved at once.
namespace welter::packs {

/// The most lanes of any target. A narrower one takes a pack in several parts.
inline constexpr std::size_t width = 16;

struct alignas(64) Column {
    float lanes[width];
};
struct Column3 {
    Column x, y, z;
};
/// A symmetric 3 by 3 matrix.
struct Column6 {
    Column xx, yy, zz, xy, xz, yz;
};

/// What a substep changes in a body: four runs of four floats.
struct alignas(64) Motion {
    Vec3f velocity;
    float unused_a = 0;
    Vec3f spin;
    float unused_b = 0;
    /// From where it began the step.
    Vec3f shift;
    /// Radians that it has turned since its `Mass` was worked out; negative in the substep that renews that.
    float turned = 0;
    Quatf rotation;
};

/// What stays through a step, unless the body turns fast: three runs of four floats.
struct alignas(16) Mass {
    /// The inverse inertia along world axes: its diagonal, and then xy, xz and yz.
    Vec3f diagonal;
    float inverse_mass = 0;
    Vec3f products;
    float unused_a = 0;
    /// From its assembly's origin.
    Vec3f position;
    float unused_b = 0;
    /// In the body's space; null if nothing moves it.
    const Mat3f* inverse_inertia = nullptr;

    void turn_to(const Quatf& rotation) {
        if (inverse_inertia == nullptr) return;
        const Mat3f axes = Mat3f::from(rotation), world = axes * *inverse_inertia * transposed(axes);
        diagonal = {world.x.x, world.y.y, world.z.z};
        products = {world.x.y, world.x.z, world.y.z};
    }
};

/// Which constraints a pack holds. Lanes from `count` on hold one that does nothing, on a body that nothing moves.
template <class Source>
struct Members {
    std::array<Source*, width> sources;
    std::array<Motion*, width> first;
    std::array<Motion*, width> second;
    std::size_t count;
};

struct Inertia {
    Column inverse_mass;
    Column6 angular;
};

/// How a joint is solved. A ball and a hinge take their angles and then their point. That settles too slowly for a body
/// that is small beside its arm, so a `lever`, which is such a hinge, takes both at once, as a weld and a slider do.
enum class JointMethod : std::uint8_t { ball, hinge, slider, rope, lever, weld };
inline constexpr std::size_t joint_methods = 6;

struct Joints : Members<JointState> {
    Inertia parent, child;
    Column3 apart, parent_anchor, child_anchor;
    Column3 parent_frame, child_frame;
    Column parent_frame_w, child_frame_w;
    Column twist_limit, swing_limit;
    Column6 friction_mass;
    Column most_friction;

    // These follow the bodies, and are renewed in every substep.
    Column3 parent_arm, child_arm, gap;
    Column6 point_mass;
    Column3 twist_axis;
    Column twist, twist_mass;
    /// A ball uses the first axis, angle and mass alone.
    std::array<Column3, 2> swing_axes;
    std::array<Column, 2> swings;
    std::array<Column, 3> swing_masses;
    /// Where the point and the angles are taken at once.
    Column6 turn_mass;

    Column3 impulse, friction_impulse;
    Column twist_impulse;
    std::array<Column, 2> swing_impulses;

    /// Of sliders and ropes.
    Column3 slide_axis;
    Column slide, slide_mass, least_slide, most_slide, slide_impulse;

    /// All that it has given in the step, and the most that it may.
    Column3 given, given_turn;
    bool can_break;
    Column most_given, most_given_turn, has_given_way;

    bool has_spring;
    Column3 target, target_spin;
    Column target_w, spring_rate, spring_softness;
    Column6 spring_mass;
    Column3 spring_bias, spring_impulse;
};

struct ContactSide {
    Inertia inertia;
    /// From the centre of mass to where the impulse acts.
    Column3 arm;
    /// The point that the gap is measured to, in the body's space.
    Column3 point;
};

struct Contacts : Members<Contact> {
    Column3 normal;
    Column separation, base_separation;
    Column normal_mass, friction_mass, friction, most_impulse;
    Column impulse;
    Column3 friction_impulse;
    ContactSide first_side;

    /// How fast it was closing as the step began.
    Column closing;
    bool has_bounce;
    /// The speed at which to part after a blow, and all that the contact has given in the step, which bounds the
    /// bounce.
    Column bounce, blow;
    Column bounce_impulse;
};

struct StillContacts : Contacts {};

struct MovingContacts : Contacts {
    std::array<const Vec3f*, width> paths;
    Column3 surface_shift, surface_velocity;
};

struct BodyContacts : Contacts {
    ContactSide second_side;
};

/// A list of packs that keeps its memory from step to step, and does not clear it.
template <class Pack>
class List {
public:
    void resize(std::size_t size) {
        if (size > capacity_) {
            capacity_ = size + size / 4;
            packs_ = std::make_unique<Pack[]>(capacity_);
        }
        size_ = size;
    }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    Pack& operator[](std::size_t index) { return packs_[index]; }
    Pack* begin() { return packs_.get(); }
    Pack* end() { return packs_.get() + size_; }

private:
    std::unique_ptr<Pack[]> packs_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

/// Some whole assemblies and their constraints, few enough to stay in the cache.
struct Batch {
    /// A whole number of packs long, and never empty. The last is a body that nothing moves.
    std::span<Motion> motions;
    /// For each `JointMethod`.
    std::array<List<Joints>, joint_methods> joints;
    List<BodyContacts> inner_contacts;
    List<MovingContacts> moving_contacts;
    List<StillContacts> still_contacts;
    /// These reach into other batches, and run while no batch works on its own constraints.
    List<BodyContacts> border_contacts;
};

/// The bodies of all batches that are solved together.
struct Bodies {
    std::vector<Motion> motions;
    std::vector<Mass> masses;
};

/// The parts of a step. Every batch finishes one before any starts the next; a substep is `start` to `relax_border`.
enum class Stage { prepare, start, solve_border, solve_and_move, relax_border, bounce, bounce_border, finish };

/// Runs a stage on the widest SIMD that the processor has. All widths give the same bits.
void run_stage(Stage stage, Batch& batch, Bodies& bodies, const StepSettings& settings, int substep);

}  // namespace welter::packs
