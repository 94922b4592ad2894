#pragma once

#include "geometry/box_list.h"
#include "solvers/rigid/placed_shape.h"

namespace welter {

struct StepSettings {
    /// Seconds, > 0.
    double duration = 1.0 / 60;
    /// >= 1.
    int substeps = 16;
    /// m/s².
    Vec3d gravity{0, -9.81, 0};
};

/// A point contact during one step. The solver loads it in runs of four floats, so the order of the fields matters.
struct Contact {
    /// Towards the first body.
    Vec3f normal;
    float separation = 0;
    /// From each body's centre of mass, along world axes. The surface is one radius farther on.
    Vec3f first_point;
    float first_radius = 0;
    Vec3f second_point;
    float second_radius = 0;
    float friction = 0;
    float restitution = 0;
    /// The most that it may give in one substep. N s.
    float most_impulse = float_infinity;
    /// Above 0 if it has pushed in the step: the speed at which it was closing, if it was a blow that it took. m/s.
    float blow = 0;
    /// What it gave in the latest substep.
    Vec3f friction_impulse;
    float impulse = 0;

    /// The key of the assembly that holds it.
    std::uint64_t holder = 0;
    /// As in `Touch`.
    std::uint64_t partner = 0;
    std::uint32_t shapes = 0;
    std::uint16_t first_body = 0;
    std::uint16_t second_body = 0;
    /// Against a body: the index of its assembly.
    std::uint32_t second_assembly = 0;
    /// Against a surface that moves: where its path begins in `Sweep::paths`. Otherwise -1.
    std::int32_t path = -1;

    /// Most such contacts do nothing in the step. Packed apart from the rest, they are mostly skipped.
    [[nodiscard]] bool is_distant() const { return impulse == 0 && separation > 0.002F; }
    /// Deeper than any load that it can bear would press it.
    [[nodiscard]] bool is_deep() const { return separation < -0.002F - 0.2F * first_radius; }
};

/// The way out for a tree of bodies that is inside a solid collider, and the velocity of that.
struct Escape {
    const Linkage::Tree* tree = nullptr;
    Vec3f way;
    Vec3f velocity;
};

/// What is worked out about one assembly for one step. None of it outlives the step.
struct Sweep {
    /// The point that its floats are measured from.
    Vec3d origin;
    std::vector<PlacedShape> shapes;
    BoxList shape_bounds;
    Boundsf bounds;
    /// The other assemblies for whose blows its bounds were widened.
    std::vector<std::uint32_t> knockers;
    /// Around where it looked for colliders, besides within `bounds`.
    Boundsf searched;
    /// As the step began: bodies may since have gone over to physics.
    bool has_driven_shape = false;
    /// Whether any body is simulated, once contacts are found.
    bool is_simulated = false;
    /// The other assemblies that `body_contacts` reach.
    std::vector<std::uint32_t> partners;
    /// In the order of partner and shapes. Of two simulated assemblies, the one with the lower key holds their
    /// contacts.
    std::vector<Contact> body_contacts;
    /// In that order too: against colliders, and against driven bodies of other assemblies.
    std::vector<Contact> surface_contacts;
    /// How far moving surfaces have gone after each substep, and one more so that the last can be loaded as four
    /// floats.
    std::vector<Vec3f> paths;
    /// These trees pass through solid colliders in this step.
    std::vector<Escape> escapes;
};

}  // namespace welter
