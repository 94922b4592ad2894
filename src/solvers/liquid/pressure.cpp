#include "solvers/liquid/pressure.h"

#include "solvers/liquid/pockets.h"

namespace welter::liquid {
namespace {

constexpr float pressure_tolerance = 5e-4F;
constexpr int most_pressure_iterations = 100, most_evening_iterations = 3;
/// The share of a cell's excess that a full step takes away, and the most that it counts. Cells.
constexpr float evening_rate = 0.6F, most_excess = 0.6F;

/// How far from the centre of a liquid cell to that of an empty one the surface lies.
float surface_between(float liquid_level, float empty_level) {
    const float level = std::min(liquid_level, 1.0F);
    return std::max((level - 0.5F) / (level - empty_level), 0.002F);
}

/// What is left of a velocity that slides along the walls of some gates, as they see it.
Vec3f sliding(Vec3f relative, std::span<const Gate> gates) {
    for (int round = 0; round < 2; ++round) {
        for (const Gate& gate : gates) relative -= gate.touch.normal * dot(relative, gate.touch.normal);
    }
    return relative;
}

class Projection {
public:
    Projection(Grid& grid, const Step& step, const Field<float>& tension)
        : grid_(grid),
          blocks_(grid.blocks),
          step_(step),
          tension_(tension),
          multigrid_(grid.multigrid),
          is_wet_(blocks_.size()) {}

    Multigrid::Outcome run(bool evens_out) {
        multigrid_.reset(blocks_);
        blocks_.each([&](int block) { set_up(block); });
        const Pockets pockets(grid_);
        multigrid_.prepare(0.5F);
        pockets.balance(multigrid_.given());
        // A millionth of a cell in a step is not worth solving for.
        const Multigrid::Outcome outcome =
            multigrid_.solve(pressure_tolerance, 1e-6F / step_.seconds, most_pressure_iterations);
        blocks_.each([&](int block) { take_gradient(block, grid_.push, !tension_.empty()); });
        if (evens_out) {
            blocks_.each([&](int block) { set_excess(block); });
            pockets.balance(multigrid_.given());
            if (multigrid_.solve(0.1F, 2e-3F * step_.share, most_evening_iterations).iterations > 0)
                blocks_.each([&](int block) { take_gradient(block, grid_.shift, false); });
        }
        blocks_.each_apart([&](int block) { mark_pushed(block); });
        blocks_.each_apart([&](int block) { spread(block); });
        blocks_.each_apart([&](int block) { meet_walls(block); });
        return outcome;
    }

private:
    [[nodiscard]] bool has_liquid(int block) const {
        std::uint16_t all = 0;
        for (int i = 0; i < block_cells; ++i) all |= grid_.flags.of(block)[i];
        return (all & liquid_flag) != 0;
    }
    [[nodiscard]] bool is_open(std::size_t cell, int side, std::size_t next) const {
        return !has_gate(grid_.flags[cell], side) && !has_gate(grid_.flags[next], side ^ 1);
    }
    [[nodiscard]] float tension_at(std::size_t liquid, std::size_t empty, float share) const {
        return tension_[liquid] + (tension_[empty] - tension_[liquid]) * share;
    }

    /// A face that no particle is near moves as the one across the cell does.
    [[nodiscard]] std::array<float, 2> velocities_across(int axis, std::size_t cell, std::size_t next) const {
        return {grid_.trial(axis, grid_.weight[axis][cell] > 0 ? cell : next, step_),
                grid_.trial(axis, grid_.weight[axis][next] > 0 ? next : cell, step_)};
    }

    void set_up(int block) {
        is_wet_[block] = std::uint8_t(has_liquid(block));
        if (is_wet_[block] == 0) return;
        for (std::size_t cell = std::size_t(block) * block_cells, end = cell + block_cells; cell < end; ++cell) {
            if (!grid_.is_liquid(cell)) continue;
            float own = 0, given = 0;
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis) {
                const std::array next{blocks_.next_to(cell, 2 * axis), blocks_.next_to(cell, 2 * axis + 1)};
                const std::array<float, 2> velocities = velocities_across(axis, cell, next[1]);
#pragma GCC unroll 2
                for (int end_of = 0; end_of < 2; ++end_of) {
                    if (!is_open(cell, 2 * axis + end_of, next[end_of])) continue;
                    given += end_of == 0 ? velocities[0] : -velocities[1];
                    if (grid_.is_liquid(next[end_of])) {
                        if (end_of == 0) multigrid_.links(axis)[cell] = 1;
                        continue;
                    }
                    const float share = surface_between(grid_.level[cell], grid_.level[next[end_of]]);
                    own += 1 / share;
                    if (!tension_.empty()) given += tension_at(cell, next[end_of], share) / share;
                }
            }
            multigrid_.own()[cell] = own;
            multigrid_.given()[cell] = given;
        }
        grid_.each_gated(block, [&](std::size_t cell, std::span<const Gate> gates) {
            if (grid_.is_liquid(cell)) let_slide(cell, gates);
        });
    }

    /// Gates make a staircase of a slope. Flow along the true wall passes through them, or every stair would stop it.
    void let_slide(std::size_t cell, std::span<const Gate> gates) {
        Vec3f velocity;
        for (int axis = 0; axis < 3; ++axis) {
            const auto [low, high] = velocities_across(axis, cell, blocks_.next_to(cell, 2 * axis + 1));
            velocity[axis] = (low + high) / 2 - step_.kick[axis];
        }
        for (const Gate& gate : gates) {
            const Vec3f wall = gate.touch.move / step_.seconds;
            const Vec3f slide = step_.is_thick() ? Vec3f{} : sliding(velocity - wall, gates);
            multigrid_.given()[cell] += (wall + slide)[gate.side / 2] * (gate.side % 2 == 0 ? 1.0F : -1.0F);
        }
    }

    void set_excess(int block) {
        if (is_wet_[block] == 0) return;
        for (std::size_t cell = std::size_t(block) * block_cells, end = cell + block_cells; cell < end; ++cell) {
            // A cell at the surface may be part full.
            const float least = multigrid_.own()[cell] > 0 ? 0 : -most_excess;
            const float excess = std::clamp(grid_.excess[cell], least, most_excess);
            multigrid_.given()[cell] = grid_.is_liquid(cell) ? excess * evening_rate * step_.share : 0;
        }
    }

    void take_gradient(int block, Grid::Faces& faces, bool has_tension) {
        const Field<float>& solution = multigrid_.solution();
        const auto is_dry = [&](int way) { return is_wet_[blocks_.beside(block, way)] == 0; };
        if (is_dry(own_way) && is_dry(way_of_side(0)) && is_dry(way_of_side(2)) && is_dry(way_of_side(4))) return;
        for (std::size_t cell = std::size_t(block) * block_cells, end = cell + block_cells; cell < end; ++cell) {
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis) {
                const std::size_t before = blocks_.next_to(cell, 2 * axis);
                const bool is_wet = grid_.is_liquid(cell), was_wet = grid_.is_liquid(before);
                float fall = 0;
                if ((is_wet || was_wet) && is_open(cell, 2 * axis, before)) {
                    fall = solution[before] - solution[cell];
                    if (is_wet != was_wet) {
                        const std::size_t wet = is_wet ? cell : before, dry = is_wet ? before : cell;
                        const float share = surface_between(grid_.level[wet], grid_.level[dry]);
                        const float lead = solution[wet] - (has_tension ? tension_at(wet, dry, share) : 0);
                        fall = (is_wet ? -lead : lead) / share;
                    }
                }
                faces[axis][cell] = fall;
            }
        }
    }

    void mark_pushed(int block) {
        if (is_wet_[block] == 0) return;
        for (std::size_t cell = std::size_t(block) * block_cells, end = cell + block_cells; cell < end; ++cell) {
            if (!grid_.is_liquid(cell)) continue;
#pragma GCC unroll 6
            for (int side = 0; side < 6; ++side) {
                const std::size_t next = blocks_.next_to(cell, side), face = side % 2 == 0 ? cell : next;
                if (face >= block_cells && is_open(cell, side, next)) grid_.flags[face] |= pushed_flag(side / 2);
            }
        }
    }

    /// A face that particles use and that has had no push is given the mean velocity of those around it that have.
    void spread(int block) {
        std::array<std::uint16_t, Tile::count + 1> flags{};
        std::array<std::uint32_t, Tile::count> names;
        std::uint16_t all = 0;
        Tile::each(blocks_, block, [&](int at, std::size_t cell) {
            all |= flags[at] = grid_.flags[cell];
            names[at] = std::uint32_t(cell);
        });
        for (int axis = 0; axis < 3; ++axis) {
            if ((all & pushed_flag(axis)) == 0) continue;
            const std::uint64_t three_pushed = pushed_flag(axis) * std::uint64_t(0x100010001);
            for (std::size_t face = std::size_t(block) * block_cells, end = face + block_cells; face < end; ++face) {
                if (grid_.weight[axis][face] == 0 || (grid_.flags[face] & pushed_flag(axis)) != 0) continue;
                const int first = Tile::index(cell_at(int(face % block_cells)) - Int3{1, 1, 1});
                float velocity = 0, shift = 0, count = 0;
#pragma GCC unroll 9
                for (int row = 0; row < 9; ++row) {
                    const int at = first + row % 3 * Tile::strides[1] + row / 3 * Tile::strides[2];
                    std::uint64_t pushed = 0;
                    std::memcpy(&pushed, &flags[at], sizeof pushed);
                    for (pushed &= three_pushed; pushed != 0; pushed &= pushed - 1) {
                        const std::size_t other = names[at + std::countr_zero(pushed) / 16];
                        velocity += grid_.trial(axis, other, step_) + grid_.push[axis][other];
                        shift += grid_.shift[axis][other];
                        count += 1;
                    }
                }
                if (count == 0) continue;
                grid_.push[axis][face] = velocity / count - grid_.trial(axis, face, step_);
                grid_.shift[axis][face] = shift / count;
            }
        }
    }

    /// Takes from each face with a gate its part of the flow into the wall.
    void meet_walls(int block) {
        grid_.each_gated(block, [&](std::size_t cell, std::span<const Gate> gates) {
            if (!grid_.is_liquid(cell)) return;
            std::array<std::array<std::size_t, 2>, 3> faces{};
            Vec3f velocity, shift;
            const auto outcome = [&](int axis, std::size_t face) {
                return grid_.trial(axis, face, step_) + grid_.push[axis][face];
            };
            for (int axis = 0; axis < 3; ++axis) {
                const std::size_t next = blocks_.next_to(cell, 2 * axis + 1);
                const Field<float>& weight = grid_.weight[axis];
                const auto [low, high] = faces[axis] = {weight[cell] > 0 ? cell : next, weight[next] > 0 ? next : cell};
                velocity[axis] = (outcome(axis, low) + outcome(axis, high)) / 2;
                shift[axis] = (grid_.shift[axis][low] + grid_.shift[axis][high]) / 2;
            }
            for (const Gate& gate : gates) {
                const int axis = gate.side / 2;
                const std::size_t face = faces[axis][gate.side % 2];
                if (face < block_cells || (grid_.flags[face] & pushed_flag(axis)) != 0) continue;
                const Vec3f& normal = gate.touch.normal;
                Vec3f there = velocity, moved = shift;
                there[axis] = outcome(axis, face);
                moved[axis] = grid_.shift[axis][face];
                grid_.push[axis][face] -= normal[axis] * dot(there - gate.touch.move / step_.seconds, normal);
                grid_.shift[axis][face] -= normal[axis] * dot(moved, normal);
            }
        });
    }

    Grid& grid_;
    const Blocks& blocks_;
    const Step& step_;
    const Field<float>& tension_;
    Multigrid& multigrid_;
    /// For each block, whether it has a liquid cell.
    std::vector<std::uint8_t> is_wet_;
};

}  // namespace

Multigrid::Outcome project(Grid& grid, const Step& step, const Field<float>& tension, bool evens_out) {
    return Projection(grid, step, tension).run(evens_out);
}

}  // namespace welter::liquid
