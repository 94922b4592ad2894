#include "solvers/liquid/pockets.h"

#include <utility>

namespace welter::liquid {
namespace {

/// Marks the cells of a block that are linked to the air, as far as one sweep each way shows. Returns how many are
/// left.
int reach_in(int block, Grid& grid) {
    const std::size_t first = std::size_t(block) * block_cells;
    int left = 0;
    const auto try_cell = [&](std::size_t cell) {
        if ((grid.flags[cell] & (liquid_flag | reached_flag)) != liquid_flag) return;
        bool is_reached = grid.multigrid.own()[cell] > 0;
        for (int side = 5; side >= 0 && !is_reached; --side) {
            const std::size_t next = grid.blocks.next_to(cell, side);
            is_reached = (grid.flags[next] & reached_flag) != 0 &&
                         grid.multigrid.links(side / 2)[side % 2 == 0 ? cell : next] > 0;
        }
        grid.flags[cell] |= is_reached ? reached_flag : 0;
        left += int(!is_reached);
    };
    for (int i = block_cells - 1; i >= 0; --i) try_cell(first + i);
    if (std::exchange(left, 0) == 0) return 0;
    for (int i = 0; i < block_cells; ++i) try_cell(first + i);
    return left;
}

/// Marks all that are linked to a cell. Returns them, or none if they meet any that was marked before.
std::vector<std::size_t> flood_from(std::size_t start, Grid& grid, Field<std::uint8_t>& is_taken) {
    std::vector<std::size_t> cells{start};
    bool is_sealed = true;
    is_taken[start] = 1;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        for (int side = 0; side < 6; ++side) {
            const std::size_t next = grid.blocks.next_to(cells[i], side);
            if (grid.multigrid.links(side / 2)[side % 2 == 0 ? cells[i] : next] == 0 || is_taken[next] != 0) continue;
            if ((grid.flags[next] & reached_flag) != 0) {
                is_sealed = false;
            } else {
                is_taken[next] = 1;
                cells.push_back(next);
            }
        }
    }
    return is_sealed ? cells : std::vector<std::size_t>();
}

}  // namespace

Pockets::Pockets(Grid& grid) {
    // Sweeps reach nearly all, on many threads. What they leave is flooded.
    std::vector<int> left(grid.blocks.size(), 1);
    left[0] = 0;
    for (int round = 0; round < 3; ++round) {
        grid.blocks.each_apart([&](int block) {
            if (left[block] > 0) left[block] = reach_in(block, grid);
        });
    }
    Field<std::uint8_t> is_taken;
    for (std::size_t block = 1; block < left.size(); ++block) {
        if (left[block] > 0 && is_taken.empty()) is_taken.reset(grid.blocks);
        for (std::size_t cell = block * block_cells; left[block] > 0 && cell < (block + 1) * block_cells; ++cell) {
            if ((grid.flags[cell] & (liquid_flag | reached_flag)) != liquid_flag || is_taken[cell] != 0) continue;
            std::vector<std::size_t> cells = flood_from(cell, grid, is_taken);
            if (cells.empty()) continue;
            grid.multigrid.own()[cell] = 1;
            pockets_.push_back(std::move(cells));
        }
    }
}

void Pockets::balance(Field<float>& given) const {
    for (const std::vector<std::size_t>& cells : pockets_) {
        double sum = 0;
        for (const std::size_t cell : cells) sum += given[cell];
        for (const std::size_t cell : cells) given[cell] -= float(sum / double(cells.size()));
    }
}

}  // namespace welter::liquid
