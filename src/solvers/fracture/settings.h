#pragma once

#include "core/time.h"
#include "geometry/collider.h"
#include "solvers/fracture/maths.h"
#include "solvers/soft/settings.h"
#include "solvers/surroundings/surroundings.h"

namespace welter::fracture {

/// All that decides where the solid can break. Sources are taken as they are at `time`.
struct Shaping {
    /// For messages.
    std::string name;
    double time = 0;
    /// Surfaces, or meshes with tetrahedra.
    ScenePtr solid;
    /// How far the solid reaches straight down from an open surface. Metres, > 0.
    std::optional<double> depth;
    /// Metres, > 0. By default for 4,000 to 20,000 cells.
    std::optional<double> cell_size;
    /// Weak surfaces, or null.
    ScenePtr seams;
    std::uint64_t seed = 0;
};

/// A weight that is spread through some of the solid.
struct Load {
    soft::Area area;
    /// Kilograms, >= 0.
    Keyed mass;
};

struct Settings {
    FrameRate rate;
    /// The frame of the initial state.
    int first_frame = 1;
    /// Times that stress is found in each frame. >= 1.
    int steps = 2;
    Vec3d gravity{0, -9.81, 0};
    /// Pascals, > 0; 0 to 0.49; kg/m³, > 0.
    double young = 1e9;
    double poisson = 0.25;
    double density = 2500;
    /// The tension at which it cracks: pascals, or with `is_margin` times the peak that it has when settled and empty.
    soft::Amount strength = 1.5;
    bool is_margin = true;
    /// Strength strays by up to this share either way. 0 to 0.95.
    double variation = 0;
    /// The share of the strength that a seam has. 0 to 1.
    double seam_strength = 0.3;
    /// How fast cracks spread in what is pinned. m/s, > 0; by default seven cells in each step.
    std::optional<double> crack_speed;
    /// How hard a blow of some speed is on the rock that takes it. >= 0.
    double brittleness = 1;
    double friction = 0.8;
    /// What stays where it is.
    std::vector<soft::Area> pin;
    std::vector<Load> loads;
    std::vector<ColliderSource> colliders;
    /// Liquids and forces act on loose pieces only.
    SurroundingSettings surroundings;
};

}  // namespace welter::fracture
