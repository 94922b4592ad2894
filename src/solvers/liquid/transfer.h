#pragma once

#include "solvers/liquid/grid.h"
#include "solvers/liquid/spray.h"

/// Between particles and the grid, by the affine method of Jiang and others (2015), with trilinear weights.
namespace welter::liquid {

/// Lays the grid out around the particles, and gives it their velocity, level and excess, and the flags of liquid and
/// gates.
void to_grid(const Parcels& parcels, Scenery& scenery, const Step& step, Grid& grid);

/// Gives the particles their new velocities and moves them, perhaps out of their blocks. Those that have left the
/// limits or been crushed get no volume. Returns the spray that they throw.
[[nodiscard]] std::vector<Drop> from_grid(const Grid& grid, const Scenery& scenery, const Step& step, Parcels& parcels);

/// Where a particle lies among the faces of one axis.
struct Stencil {
    /// In a `Tile`, of the lowest of eight.
    int first = 0;
    /// From 0 to 1, and never quite either, so that a particle has given to every face that it takes from.
    Four along{};
};

[[nodiscard]] inline std::array<Stencil, 3> stencils_of(const Vec3f& place) {
    const auto split = [](Four at, FourTruths& whole) {
        whole = __builtin_convertvector(at, FourTruths);
        return lesser(greater(at - __builtin_convertvector(whole, Four), all_four(1e-3F)), all_four(0.999F));
    };
    FourTruths on, off;
    const Four at = four_of(place), a = split(at, on), b = split(at + 0.5F, off);
    off -= 1;
    return {{{Tile::index({on[0], off[1], off[2]}), __builtin_shufflevector(a, b, 0, 5, 6, 3)},
             {Tile::index({off[0], on[1], off[2]}), __builtin_shufflevector(a, b, 4, 1, 6, 3)},
             {Tile::index({off[0], off[1], on[2]}), __builtin_shufflevector(a, b, 4, 5, 2, 3)}}};
}

}  // namespace welter::liquid
