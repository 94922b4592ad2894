#include "solvers/liquid/pressure.h"

namespace welter::liquid {
namespace {

using Wide = Tiling<3>;
using WideTile = std::array<float, Wide::count>;

/// The level, carried on behind walls, so that the surface meets them square and does not bead.
Field<float> carried_level(const Grid& grid) {
    Field<float> level = grid.level;
    for (int axis = 0; axis < 3; ++axis) {
        grid.blocks.each_apart([&](int block) {
            if (!grid.walls[block]) return;
            for (const Gate& gate : grid.walls[block]->gates) {
                std::size_t cell = std::size_t(block) * block_cells + gate.cell;
                const float own = grid.level[cell];
                for (int depth = 0; gate.side / 2 == axis && depth < 3; ++depth) {
                    cell = grid.blocks.next_to(cell, gate.side);
                    if (cell >= block_cells) level[cell] = std::max(level[cell], own);
                }
            }
        });
    }
    return level;
}

/// By the binomial weights 1, 4, 6, 4, 1 along each axis. It spoils the outer two cells.
void blur(WideTile& tile) {
    WideTile other{};
    for (const int stride : Wide::strides) {
        for (int at = 2 * stride; at + 4 <= Wide::count - 2 * stride; at += 4) {
            const auto pair = [&](int step) { return load(&tile[at - step]) + load(&tile[at + step]); };
            store(&other[at], (pair(2 * stride) + pair(stride) * 4 + load(&tile[at]) * 6) / 16);
        }
        tile = other;
    }
}

/// The sum of the two curvatures of the level set through a cell; positive on a drop.
float curvature_at(const float* at) {
    Vec3f slope;
    for (int a = 0; a < 3; ++a) slope[a] = (at[Wide::strides[a]] - at[-Wide::strides[a]]) / 2;
    const float steepness = length_squared(slope);
    float sum = 0, laplacian = 0;
    for (int a = 0; a < 3; ++a) {
        const int b = (a + 1) % 3, s = Wide::strides[a], t = Wide::strides[b];
        const float bend = at[s] - 2 * at[0] + at[-s], twist = (at[s + t] - at[s - t] - at[t - s] + at[-s - t]) / 4;
        sum += bend * (steepness - squared(slope[a])) - 2 * slope[a] * slope[b] * twist;
        laplacian += bend;
    }
    // In the middle of a thread there is no slope to go by.
    constexpr float flat = 1e-3F;
    return std::clamp(-(sum + flat * laplacian * 2 / 3) / ((steepness + flat) * std::sqrt(steepness + flat)), -1.5F, 1.5F);
}

}  // namespace

Field<float> tension_of(const Grid& grid, const Step& step) {
    const Field<float> level = carried_level(grid);
    Field<float> tension;
    tension.reset(grid.blocks);
    grid.blocks.each([&](int block) {
        const auto flags = Tile::gather(grid.blocks, block, grid.flags);
        std::optional<WideTile> tile;
        for (int i = 0; i < block_cells; ++i) {
            const int at = Tile::index(cell_at(i));
            int differences = 0;
            for (int side = 0; side < 6; ++side) differences |= flags[at] ^ flags[at + Tile::stride_to(side)];
            if ((differences & liquid_flag) == 0) continue;
            if (!tile) {
                tile = Wide::gather(grid.blocks, block, level);
                for (float& value : *tile) value = std::min(value, 1.1F);
                blur(*tile);
            }
            tension.of(block)[i] = step.tension * curvature_at(&(*tile)[Wide::index(cell_at(i))]);
        }
    });
    return tension;
}

}  // namespace welter::liquid
