#pragma once

#include "solvers/soft/obstacle.h"

namespace welter::soft {

struct Player;
struct Step;

/// A body at one moment.
struct Pose {
    /// Where a sticking point holds on, and the normal of the surface there.
    struct Hold {
        std::uint32_t point = 0;
        Vec3d anchor;
        Vec3d normal;
    };

    double time = 0;
    Vectors nodes;
    /// Of the artist's points, which are clear of all that the body meets.
    Vectors points;
    /// In the shot's time.
    Vectors velocities;
    std::vector<Hold> holds;
};

/// At a share of the step that it has just taken.
[[nodiscard]] Pose pose_of(const Player& player, const Step& step, double share);

}  // namespace welter::soft
