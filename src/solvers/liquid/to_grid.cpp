#include "solvers/liquid/transfer.h"

namespace welter::liquid {
namespace {

/// A cell in a crack holds too few particles to tell its level by. Cells.
constexpr float least_volume = 0.12F;

/// Momentum and weight, side by side, so that two faces in a row take one sum.
using FaceTile = std::array<float, 2 * Tile::count>;

/// `base` has the velocity at each axis's lowest face.
template <int Axis>
inline void give(const Stencil& stencil, Four volume, Four base, const std::array<Four, 3>& slopes, FaceTile& tile) {
    const Four weights = (Four{1, 1, 0, 0} + Four{-1, -1, 1, 1} * stencil.share<Axis, 0>()) * volume;
    const Four moments = weights * Four{1, 0, 1, 0};
    const Four near = (weights - moments) + moments * (spread<Axis>(base) + spread<Axis>(slopes[0]) * Four{0, 0, 1, 0});
    const Four y = stencil.share<Axis, 1>(), z = stencil.share<Axis, 2>(), deeper = moments * spread<Axis>(slopes[2]);
    const Four up = near + moments * spread<Axis>(slopes[1]), down_share = 1 - y, back_share = 1 - z;
    float* at = &tile[2 * stencil.firsts[Axis]];
    add_to(at, near * (down_share * back_share));
    add_to(at + 2 * Tile::strides[1], up * (y * back_share));
    add_to(at + 2 * Tile::strides[2], (near + deeper) * (down_share * z));
    add_to(at + 2 * (Tile::strides[1] + Tile::strides[2]), (up + deeper) * (y * z));
}

void scatter(int block, Grid& grid) {
    std::array<FaceTile, 3> faces{};
    std::array<float, Tile::count> masses{};
    const Walls* walls = grid.walls[block].get();
    for (const Particle& particle : grid.parcels[block]->particles) {
        const Stencil stencil(particle);
        const std::array slopes{particle.slope(0), particle.slope(1), particle.slope(2)};
        const Four face = stencil.from_face, center = stencil.from_center, volume = all_four(particle.volume);
        const Four base = four_of(particle.velocity) - slopes[0] * __builtin_shufflevector(face, center, 0, 4, 4, 4) -
                          slopes[1] * __builtin_shufflevector(face, center, 5, 1, 5, 5) -
                          slopes[2] * __builtin_shufflevector(face, center, 6, 6, 2, 2);
        give<0>(stencil, volume, base, slopes, faces[0]);
        give<1>(stencil, volume, base, slopes, faces[1]);
        give<2>(stencil, volume, base, slopes, faces[2]);
        Shares shares = stencil.shares();
        if (walls != nullptr && walls->is_near(shares)) walls->confine(particle.place, shares);
        shares.add(particle.volume, masses);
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

/// The liquid that a cell beside a slope gathers lies higher or lower than its centre. Uncorrected, that would tilt the
/// surface at every shore and keep a pool stirring.
float level_at_center(float level, const Walls::Hold& hold, const Vec3f& up) {
    const float steepness = 2 * std::sqrt(std::max(level * (1 - level), 0.0F));
    return level + dot(hold.lean, up) * steepness;
}

void settle(int block, const Vec3f& up, Grid& grid) {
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
        for (const Walls::Hold& hold : walls->holds) {
            excess[hold.cell] = level[hold.cell] - hold.volume;
            level[hold.cell] = level_at_center(level[hold.cell] / std::max(hold.volume, least_volume), hold, up);
        }
        for (const Gate& gate : walls->gates) flags[gate.cell] |= 1 << gate.side;
    }
    for (int i = 0; i < block_cells; ++i) flags[i] |= level[i] > 0.5F ? liquid_flag : 0;
}

}  // namespace

void to_grid(const Parcels& parcels, Scenery& scenery, const Step& step, Grid& grid) {
    // Curvature looks behind walls too.
    grid.blocks = blocks_around(parcels, step.tension > 0 ? 2 : 1);
    grid.walls = scenery.walls(grid.blocks);
    grid.parcels = parcels_by_block(parcels, grid.blocks);
    std::vector<Field<float>*> fields{&grid.level, &grid.excess};
    for (Grid::Faces* faces : {&grid.velocity, &grid.weight, &grid.push, &grid.shift}) {
        for (Field<float>& field : *faces) fields.push_back(&field);
    }
    tbb::parallel_for(std::size_t(0), fields.size(), [&](std::size_t i) { fields[i]->reset(grid.blocks); });
    grid.flags.reset(grid.blocks);
    for (Field<float>& drag : grid.drag) {
        if (step.thickness > 0) drag.reset(grid.blocks);
        if (step.thickness == 0) drag = {};
    }
    grid.blocks.each_apart([&](int block) {
        if (grid.parcels[block] != nullptr) scatter(block, grid);
    });
    grid.blocks.each([&](int block) { settle(block, normalized(-step.kick, {}), grid); });
}

}  // namespace welter::liquid
