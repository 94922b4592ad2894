#include "solvers/liquid/pressure.h"

namespace welter::liquid {
namespace {

/// A face with less liquid about it still counts for this much, so that no row of the system vanishes.
constexpr float least_weight = 0.01F;
/// A wall's film is taken to be at least this thick. Cells.
constexpr float thinnest_film = 0.04F;

/// One part of the velocity. Nothing holds it at a free surface.
class Diffusion {
public:
    Diffusion(Grid& grid, const Step& step, int axis)
        : grid_(grid), multigrid_(grid.multigrid), step_(step), axis_(axis), is_implicit_(step.is_thick()) {}

    /// An explicit step only borrows the multigrid's `own` and `given`, which must fit the blocks.
    Multigrid::Outcome run() {
        if (is_implicit_) multigrid_.reset(grid_.blocks);
        grid_.blocks.each([&](int block) { each_wet(block, [&](std::size_t face) { link(face); }); });
        grid_.blocks.each_apart([&](int block) { hold(block); });
        Multigrid::Outcome outcome;
        if (is_implicit_) {
            multigrid_.prepare(1);
            outcome = multigrid_.solve(1e-3F / (1 + std::sqrt(step_.thickness)), 1e-6F / step_.seconds, 60);
        }
        grid_.blocks.each([&](int block) {
            each_wet(block, [&](std::size_t face) {
                grid_.drag[axis_][face] =
                    is_implicit_ ? multigrid_.solution()[face] : multigrid_.given()[face] / multigrid_.own()[face];
            });
        });
        return outcome;
    }

private:
    template <class Visit>
    void each_wet(int block, const Visit& visit) const {
        const float* weights = grid_.weight[axis_].of(0);
        for (std::size_t first = std::size_t(block) * block_cells, end = first + block_cells; first < end; first += 4) {
            if (!is_any(load(weights + first) > 0)) continue;
            for (std::size_t face = first; face < first + 4; ++face) {
                if (weights[face] > 0) visit(face);
            }
        }
    }
    [[nodiscard]] float mass(std::size_t face) const {
        const float weight = grid_.weight[axis_][face];
        return weight > 0 ? std::clamp(weight, least_weight, 1.0F) : 0;
    }
    [[nodiscard]] float velocity(std::size_t face) const {
        return grid_.velocity[axis_][face] + (is_implicit_ ? step_.kick[axis_] + grid_.push[axis_][face] : 0);
    }

    void link(std::size_t face) {
        const float own = multigrid_.own()[face] = mass(face), speed = velocity(face);
        float given = 0;
#pragma GCC unroll 6
        for (int side = 0; side < 6; ++side) {
            const std::size_t next = grid_.blocks.next_to(face, side);
            const float link = step_.thickness * std::min(own, mass(next));
            if (side % 2 == 0 && is_implicit_) multigrid_.links(side / 2)[face] = link;
            given += link * (velocity(next) - speed);
        }
        multigrid_.given()[face] = given;
    }

    /// Ties the faces beside a wall to it, by the inverse of their distance.
    void hold(int block) {
        if (!grid_.walls[block]) return;
        for (const Gate& gate : grid_.walls[block]->gates) {
            const std::size_t cell = std::size_t(block) * block_cells + gate.cell;
            const std::array faces{cell, grid_.blocks.next_to(cell, 2 * axis_ + 1)};
            const float wall = gate.touch.move[axis_] / step_.seconds,
                        level = std::max(grid_.level[cell], thinnest_film);
            // A film that does not reach the cell's centre shears over a third of its own thickness.
            const float film = squared(std::max(1 - level / 0.6F, 0.0F)) * 3 / squared(level);
            // Each face has a cell on either side, which gives half.
            const float grip = gate.side / 2 == axis_ ? 4 : (1 / std::max(gate.distance, 0.1F) + film) / 2;
            for (int end = 0; end < 2; ++end) {
                const std::size_t face = faces[end];
                if (mass(face) == 0 || (gate.side / 2 == axis_ && gate.side % 2 != end)) continue;
                const float tie = step_.thickness * mass(face) * grip;
                multigrid_.own()[face] += tie;
                multigrid_.given()[face] += tie * (wall - velocity(face));
            }
        }
    }

    Grid& grid_;
    Multigrid& multigrid_;
    const Step& step_;
    int axis_;
    bool is_implicit_;
};

}  // namespace

Multigrid::Outcome diffuse(Grid& grid, const Step& step) {
    if (!step.is_thick()) {
        grid.multigrid.own().reset(grid.blocks);
        grid.multigrid.given().reset(grid.blocks);
    }
    Multigrid::Outcome all;
    for (int axis = 0; axis < 3; ++axis) {
        const Multigrid::Outcome outcome = Diffusion(grid, step, axis).run();
        all = {all.iterations + outcome.iterations, all.has_converged && outcome.has_converged};
    }
    return all;
}

}  // namespace welter::liquid
