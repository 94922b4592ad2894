#pragma once

#include "shot/check/check.h"
#include "shot/library/library.h"
#include "solvers/crowd/crowd.h"

namespace welter {

/// What became of an asset in one test.
struct Trial {
    /// "drop", "push", "roll" or "tumble".
    std::string name;
    /// Its frames begin at 1, at the default rate.
    int last_frame = 1;
    /// The asset and what it meets.
    ScenePtr scene;
    CrowdQuality quality;
    /// Over the last half second, of the body that has most: its speed, and how much of that is to and fro. m/s.
    /// There is no jitter to tell while a part is on its clip.
    double end_speed = 0;
    std::optional<double> jitter;
    /// For each constraint.
    std::vector<PeakLoad> loads;
    std::vector<Event> events;
};

struct AssetReport {
    struct Body {
        std::string name;
        /// Kilograms and cubic metres.
        double mass = 0;
        double volume = 0;
        /// In the asset's space.
        Vec3d center_of_mass;
        /// About the body's own axes. kg m².
        Vec3d inertia;
    };
    /// Two bodies that no constraint joins and nothing keeps from colliding.
    struct Overlap {
        std::array<std::string, 2> bodies;
        /// Metres.
        double depth = 0;
    };

    std::string name;
    std::vector<Body> bodies;
    std::vector<std::string> constraints;
    /// At rest, deepest first.
    std::vector<Overlap> overlaps;
    std::vector<Trial> trials;
    Findings findings;
};

/// Drops, pushes, rolls and tumbles an asset, on the threads of the current oneTBB arena. `asset` is a file or
/// NAME@VERSION. Throws InputError if it cannot be read.
[[nodiscard]] AssetReport try_asset(const std::string& asset, const Library& library, Reporter& reporter);

}  // namespace welter
