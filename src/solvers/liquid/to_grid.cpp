#include "solvers/liquid/transfer.h"

namespace welter::liquid {
namespace {

/// A cell in a crack holds too few particles to tell its level by. Cells.
constexpr float least_volume = 0.12F;

/// Momentum and weight, side by side, so that two faces in a row take one sum.
using FaceTile = std::array<float, 2 * Tile::count>;

inline void give(const Particle& particle, int axis, const Stencil& stencil, FaceTile& tile) {
    const Four f = stencil.along, slope = particle.slope(axis), offset = slope * f;
    const float base = particle.velocity[axis] - offset[0] - offset[1] - offset[2];
    const Four weights = (Four{1, 1, 0, 0} + Four{-1, -1, 1, 1} * f[0]) * particle.volume;
    const Four near = weights * Four{base, 1, base + slope[0], 1}, moments = weights * Four{1, 0, 1, 0};
    const Four up = near + moments * slope[1], deeper = moments * slope[2];
    const Four shares = Four{1 - f[1], f[1], 1 - f[1], f[1]} * Four{1 - f[2], 1 - f[2], f[2], f[2]};
    float* at = &tile[2 * stencil.first];
    add_to(at, near * shares[0]);
    add_to(at + 2 * Tile::strides[1], up * shares[1]);
    add_to(at + 2 * Tile::strides[2], (near + deeper) * shares[2]);
    add_to(at + 2 * (Tile::strides[1] + Tile::strides[2]), (up + deeper) * shares[3]);
}

void scatter(int block, Grid& grid) {
    std::array<FaceTile, 3> faces{};
    std::array<float, Tile::count> masses{};
    const Walls* walls = grid.walls[block].get();
    for (const Particle& particle : grid.parcels[block]->particles) {
        const std::array<Stencil, 3> stencils = stencils_of(particle.place);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) give(particle, axis, stencils[axis], faces[axis]);
        Shares shares(particle.place);
        if (walls != nullptr && walls->is_near(shares)) walls->confine(particle.place, shares);
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) masses[shares.first + Shares::offsets[i]] += shares.weights[i] * particle.volume;
    }
    Tile::each(grid.blocks, block, [&](int at, std::size_t cell) {
        if (cell < block_cells) return;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            grid.velocity[axis][cell] += faces[axis][2 * at];
            grid.weight[axis][cell] += faces[axis][2 * at + 1];
        }
        grid.level[cell] += masses[at];
    });
}

void settle(int block, Grid& grid) {
    float *level = grid.level.of(block), *excess = grid.excess.of(block);
    std::uint16_t* flags = grid.flags.of(block);
    for (int i = 0; i < block_cells; i += 4) {
        for (int axis = 0; axis < 3; ++axis) {
            float* velocity = grid.velocity[axis].of(block) + i;
            store(velocity, load(velocity) / greater(load(grid.weight[axis].of(block) + i), all_four(1e-30F)));
        }
        store(excess + i, load(level + i) - 1);
    }
    if (const WallsPtr& walls = grid.walls[block]) {
        for (const auto& [cell, volume] : walls->volumes) {
            excess[cell] = level[cell] - volume;
            level[cell] /= std::max(volume, least_volume);
        }
        for (const Gate& gate : walls->gates) flags[gate.cell] |= 1 << gate.side;
    }
    for (int i = 0; i < block_cells; ++i) flags[i] |= level[i] > 0.5F ? liquid_flag : 0;
}

}  // namespace

void to_grid(const Parcels& parcels, Scenery& scenery, const Step& step, Grid& grid) {
    // Curvature looks three cells around.
    grid.blocks = blocks_around(parcels, step.tension > 0 ? 3 : 1);
    grid.walls = scenery.walls(grid.blocks);
    grid.parcels = parcels_by_block(parcels, grid.blocks);
    std::vector<Field<float>*> fields{&grid.level, &grid.excess};
    for (Grid::Faces* faces : {&grid.velocity, &grid.weight, &grid.push, &grid.shift}) {
        for (Field<float>& field : *faces) fields.push_back(&field);
    }
    tbb::parallel_for(std::size_t(0), fields.size(), [&](std::size_t i) { fields[i]->reset(grid.blocks); });
    grid.flags.reset(grid.blocks);
    grid.drag = {};
    grid.blocks.each_apart([&](int block) {
        if (grid.parcels[block] != nullptr) scatter(block, grid);
    });
    grid.blocks.each([&](int block) { settle(block, grid); });
}

}  // namespace welter::liquid
