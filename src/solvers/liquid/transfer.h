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

/// Where a particle lies among the faces of each axis, and among the cells.
struct Stencil {
    /// In a `Tile`, the lowest of the eight faces around it for each axis, and then of the eight cells.
    std::array<int, 4> firsts{};
    /// How far it is along each axis from the face before it, and from the centre before it. Never quite 0 or 1, so
    /// that it has given to every face that it takes from.
    Four from_face{};
    Four from_center{};

    explicit Stencil(const Particle& particle) {
        const auto split = [](Four at, Four& rest) {
            const FourTruths whole = __builtin_convertvector(at, FourTruths);
            rest = lesser(greater(at - __builtin_convertvector(whole, Four), all_four(1e-3F)), all_four(0.999F));
            return whole;
        };
        const Four at = load(&particle.place.x);
        const FourTruths on = split(at, from_face), off = split(at + 0.5F, from_center);
        // A tile starts one cell early, which makes up for the half that was added.
        const int cell = off[0] + Tile::strides[1] * off[1] + Tile::strides[2] * off[2];
        const FourTruths later = on - off + 1;
        firsts = {cell + later[0], cell + Tile::strides[1] * later[1], cell + Tile::strides[2] * later[2], cell};
    }
    /// For the faces of one axis, in all lanes.
    template <int Axis, int Along>
    [[nodiscard]] Four share() const {
        return spread<Along>(Axis == Along ? from_face : from_center);
    }
    [[nodiscard]] Shares shares() const { return {firsts[3], from_center}; }
};

}  // namespace welter::liquid
