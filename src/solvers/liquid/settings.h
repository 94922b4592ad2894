#pragma once

#include "core/keyed.h"
#include "geometry/collider.h"
#include "solvers/surroundings/surroundings.h"

namespace welter::liquid {

/// Where liquid starts or comes from: a box, a sphere or the inside of some meshes, which may ride an object.
struct Source {
    Region::Shape shape;
    Region::Attachment ride{nullptr, no_object, 0};
    /// Turns with what it rides. m/s. An emitter that has none only keeps itself full.
    std::optional<std::array<Keyed, 3>> velocity;

    // The rest is for emitters.
    /// It emits from the first of these to the second.
    double first_frame = -infinity;
    double last_frame = infinity;
    /// Multiplies the velocity.
    Keyed strength = Keyed::constant(1);
    /// How far the stream's edge leans out from its middle. Radians, 0 to 1.4.
    double spread = 0;
    /// Smooth noise in the velocity, as a share of the speed. >= 0.
    double noise = 0;
    /// The share of its own motion that the liquid gets.
    double inherit = 1;

    [[nodiscard]] Vec3d velocity_at(double frame) const {
        if (!velocity) return {};
        return Vec3d{(*velocity)[0].at(frame), (*velocity)[1].at(frame), (*velocity)[2].at(frame)} * strength.at(frame);
    }
};

struct SpraySettings {
    /// How readily it is thrown. >= 0.
    Keyed amount = Keyed::constant(0);
    /// The most that a drop lives. Seconds, > 0.
    double life = 1;
};

struct Settings {
    /// For messages.
    std::string name;
    FrameRate rate;
    /// That of the initial state.
    int first_frame = 1;
    /// The fewest in a frame; more are taken as they are needed. >= 1.
    int steps = 1;
    /// Metres, > 0.
    double cell_size = 0.1;
    /// Liquid stays within these, but leaves for good by a side that is open: -X, +X, -Y, +Y, -Z or +Z.
    std::optional<Boundsd> bounds;
    std::array<bool, 6> open{};

    /// m/s².
    Vec3d gravity{0, -9.81, 0};
    /// Blasts must be at whole frames.
    SurroundingSettings surroundings;
    /// kg/m³, > 0.
    double density = 1000;
    /// Pa s, >= 0.
    Keyed viscosity = Keyed::constant(0.001);
    /// N/m, >= 0.
    Keyed surface_tension = Keyed::constant(0);
    /// Against colliders and bounds. >= 0.
    double friction = 0.6;
    /// The share of its own velocity that a particle keeps over a full step: 0 is smooth, and 1 splashy.
    double splash = 0.85;
    std::uint64_t seed = 0;

    std::vector<Source> fills;
    std::vector<Source> emitters;
    std::vector<ColliderSource> colliders;
    SpraySettings spray;
    /// Samples of the surface along a cell. 1 to 4.
    int detail = 2;
    /// A run stops before it would have more.
    std::size_t most_particles = std::size_t(1) << 31;
};

/// Where the grid lies in the world.
struct Frame {
    Vec3d origin;
    /// Metres.
    double cell_size = 1;

    [[nodiscard]] Vec3d to_cells(const Vec3d& point) const { return (point - origin) / cell_size; }
    [[nodiscard]] Vec3d to_world(const Vec3d& place) const { return origin + place * cell_size; }
};

}  // namespace welter::liquid
