#pragma once

#include "solvers/soft/body.h"

/// A solid that cracks under its loads, and its pieces. See docs/fracture.md.
namespace welter::fracture {

using soft::outer;
using soft::Triple;
using soft::Vectors;
using Indices = std::vector<std::uint32_t>;

inline constexpr std::uint32_t none = ~std::uint32_t(0);
inline constexpr Mat3d zero_matrix = Mat3d{} * 0.0;

[[nodiscard]] inline double trace(const Mat3d& m) { return m.x.x + m.y.y + m.z.z; }

/// Of a unit mass at the end of an arm.
[[nodiscard]] inline Mat3d inertia_of_point(const Vec3d& arm) {
    return Mat3d{} * length_squared(arm) - outer(arm, arm);
}

/// The rotation of a polar decomposition. What is crushed flat or inside out gets some rotation near that.
[[nodiscard]] Mat3d nearest_rotation(Mat3d linear);

/// The greatest tension of a stress, and the unit direction in which it pulls.
struct Tension {
    double size = 0;
    Vec3d direction;
};
[[nodiscard]] Tension greatest_tension(const Mat3d& stress);

/// From 0 to 1, and the same whenever it is asked.
[[nodiscard]] double chance(std::uint64_t seed, std::uint64_t item, std::uint64_t draw);
/// Each coordinate from -1 to 1. Takes three draws.
[[nodiscard]] Vec3d chance_vector(std::uint64_t seed, std::uint64_t item, std::uint64_t draw);

}  // namespace welter::fracture
