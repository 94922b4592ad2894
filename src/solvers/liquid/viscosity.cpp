#include "solvers/liquid/pressure.h"

namespace welter::liquid {
namespace {

/// A face with less liquid about it still counts for this much, so that no row of the system vanishes.
constexpr float least_weight = 0.01F;

/// One part of the velocity. Nothing holds it at a free surface.
class Diffusion {
public:
    Diffusion(Grid& grid, const Step& step, int axis) : grid_(grid), step_(step), axis_(axis) {}

    Multigrid::Outcome run(Field<float>& drag) {
        Multigrid& multigrid = grid_.multigrid;
        multigrid.reset(grid_.blocks);
        grid_.blocks.each([&](int block) { link(block); });
        grid_.blocks.each_apart([&](int block) { hold(block); });
        multigrid.prepare(1);
        const Multigrid::Outcome outcome = multigrid.solve(1e-3F / (1 + std::sqrt(step_.thickness)), 1e-6F / step_.seconds, 60);
        drag.reset(grid_.blocks);
        for (std::size_t cell = block_cells; cell < grid_.blocks.size() * block_cells; ++cell)
            drag[cell] = mass(cell) > 0 ? multigrid.solution()[cell] : 0;
        return outcome;
    }

private:
    [[nodiscard]] float mass(std::size_t face) const {
        const float weight = grid_.weight[axis_][face];
        return weight > 0 ? std::clamp(weight, least_weight, 1.0F) : 0;
    }
    [[nodiscard]] float velocity(std::size_t face) const {
        return grid_.trial(axis_, face, step_) + grid_.push[axis_][face];
    }

    void link(int block) {
        Multigrid& multigrid = grid_.multigrid;
        for (std::size_t face = std::size_t(block) * block_cells, end = face + block_cells; face < end; ++face) {
            const float own = multigrid.own()[face] = mass(face);
            for (int side = 0; side < 6 && own > 0; ++side) {
                const std::size_t next = grid_.blocks.next_to(face, side);
                const float link = step_.thickness * std::min(own, mass(next));
                if (side % 2 == 0) multigrid.links(side / 2)[face] = link;
                multigrid.given()[face] += link * (velocity(next) - velocity(face));
            }
        }
    }

    /// Ties the faces beside a wall to it, by the inverse of their distance.
    void hold(int block) {
        if (!grid_.walls[block]) return;
        for (const Gate& gate : grid_.walls[block]->gates) {
            const std::size_t cell = std::size_t(block) * block_cells + gate.cell;
            const std::array faces{cell, grid_.blocks.next_to(cell, 2 * axis_ + 1)};
            const float wall = gate.touch.move[axis_] / step_.seconds;
            for (int end = 0; end < 2; ++end) {
                const std::size_t face = faces[end];
                if (mass(face) == 0 || (gate.side / 2 == axis_ && gate.side % 2 != end)) continue;
                // Each face has a cell on either side, which gives half.
                const float tie = step_.thickness * mass(face) * (gate.side / 2 == axis_ ? 4 : 0.5F / std::max(gate.distance, 0.1F));
                grid_.multigrid.own()[face] += tie;
                grid_.multigrid.given()[face] += tie * (wall - velocity(face));
            }
        }
    }

    Grid& grid_;
    const Step& step_;
    int axis_;
};

}  // namespace

Multigrid::Outcome diffuse(Grid& grid, const Step& step) {
    Multigrid::Outcome all;
    Grid::Faces drag;
    for (int axis = 0; axis < 3; ++axis) {
        const Multigrid::Outcome outcome = Diffusion(grid, step, axis).run(drag[axis]);
        all = {all.iterations + outcome.iterations, all.has_converged && outcome.has_converged};
    }
    grid.drag = std::move(drag);
    return all;
}

}  // namespace welter::liquid
