#pragma once

#include <optional>

#include "geometry/region.h"
#include "solvers/soft/body.h"

namespace welter::soft {

/// Some of a mesh, chosen once, on the first frame: by a region, or else by an attribute that is painted from 0 to 1.
struct Area {
    std::optional<Region> region;
    std::string attribute;
};

/// A number that may be keyed, painted, ramped and confined. All of these multiply.
struct Amount {
    Amount(double value = 0) : keyed(Keyed::constant(value)) {}

    Keyed keyed;
    std::string attribute;
    /// By the share of the way from the root to the tip, in the place of frames.
    std::optional<Keyed> ramp;
    std::optional<Area> area;
    double inside = 1;
    double outside = 1;
};

/// What is not given follows from the element's size; see docs/soft.md.
struct Sticky {
    /// N/m for each sticking point, >= 0.
    Amount stiffness = 500;
    std::optional<double> attach_distance;
    /// Its `attach_distance` is not used. If it never lets go, it does so at a distance.
    GripRules rules;
};

/// Of one element. Each kind uses its own. What is not given follows from the element's size; see docs/soft.md.
struct Settings {
    /// Hz of the springs to the animation, >= 0.
    std::optional<Amount> follow;
    /// The fraction of critical: for those springs, or where there are none for the lowest elastic mode.
    Amount damping = 0.3;
    /// kg/m² of a strip, by default 1; kg/m³ of flesh, by default 1000. Never keyed.
    std::optional<Amount> density;
    Vec3d gravity{0, -9.81, 0};
    /// The gap kept from other surfaces. Metres, >= 0.
    std::optional<double> thickness;
    double friction = 0.6;
    bool self_collide = true;
    std::optional<Sticky> sticky;
    /// What follows the animation exactly; and where ramps start, by default the same.
    std::optional<std::vector<Area>> pin;
    std::vector<Area> root;
    /// As `Body::tolerance`, > 0.
    double tolerance = 0.01;

    /// Of a strip. N/m, N/m, N m and metres.
    std::optional<Amount> stretch_stiffness;
    std::optional<Amount> shear_stiffness;
    std::optional<Amount> bend_stiffness;
    std::optional<double> width;

    /// Of flesh. Pascals, 0 to 0.499, and metres.
    Amount young = 1e5;
    double poisson = 0.45;
    std::optional<double> cell_size;
};

}  // namespace welter::soft
