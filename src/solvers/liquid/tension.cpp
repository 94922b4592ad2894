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

/// By the weights 1, 2, 1 along each axis, which adds a variance of 1/2. It spoils one more cell of the rim.
void blur(WideTile& tile) {
    WideTile other{};
    for (const int stride : Wide::strides) {
        for (int at = stride; at + 4 <= Wide::count - stride; at += 4)
            store(&other[at], (load(&tile[at - stride]) + load(&tile[at + stride]) + load(&tile[at]) * 2) / 4);
        tile = other;
    }
}

/// How deep under a flat surface a blurred level would be, by the series for the inverse of a Gaussian's integral.
float depth_at(float level, float variance) {
    const float x = std::clamp(level - 0.5F, -0.48F, 0.48F), square = x * x;
    return std::sqrt(variance) * x * (2.5066F + square * (2.625F + square * (5.77F + square * 26)));
}

/// A blur draws a surface in by its variance times half the sum of its curvatures. The curvature of a blurred level set
/// would be simpler, but it is least at the tip of a bump, and so makes fingers grow.
float curvature_of(float once, float thrice) {
    // With that of the transfer from particles.
    constexpr float first_variance = 1.0F / 6 + 0.5F;
    return std::clamp(2 * (depth_at(once, first_variance) - depth_at(thrice, first_variance + 1)), -2.0F, 2.0F);
}

}  // namespace

Field<float> tension_of(const Grid& grid, const Step& step) {
    const Field<float> level = carried_level(grid);
    Field<float> tension;
    tension.reset(grid.blocks);
    grid.blocks.each([&](int block) {
        const auto flags = Tile::gather(grid.blocks, block, grid.flags);
        std::optional<WideTile> once, thrice;
        for (int i = 0; i < block_cells; ++i) {
            const int at = Tile::index(cell_at(i));
            int differences = 0;
            for (int side = 0; side < 6; ++side) differences |= flags[at] ^ flags[at + Tile::stride_to(side)];
            if ((differences & liquid_flag) == 0) continue;
            if (!once) {
                once = Wide::gather(grid.blocks, block, level);
                for (float& value : *once) value = std::min(value, 1.1F);
                blur(*once);
                thrice = once;
                blur(*thrice);
                blur(*thrice);
            }
            const int wide = Wide::index(cell_at(i));
            tension.of(block)[i] = step.tension * curvature_of((*once)[wide], (*thrice)[wide]);
        }
    });
    return tension;
}

}  // namespace welter::liquid
