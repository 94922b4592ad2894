#pragma once

#include "solvers/liquid/exposure.h"
#include "solvers/liquid/multigrid.h"
#include "solvers/liquid/particles.h"
#include "solvers/liquid/scenery.h"

namespace welter::liquid {

/// What one step works with, in cells and simulated seconds.
struct Step {
    float seconds = 0;
    /// Of the longest step that could have been taken. What is done once a step is done by this much.
    float share = 1;
    /// What gravity adds to a velocity, from the middle of the last step to that of this one.
    Vec3f kick;
    /// The share of its own velocity that a particle keeps.
    float keep = 0;
    /// Kinematic viscosity times `seconds`.
    float thickness = 0;
    /// Surface tension over density, times the seconds of the `kick`.
    float tension = 0;
    /// From 0 where gravity rules a cell, to 1 where surface tension does.
    float cohesion = 0;
    /// Stirring past this speed throws spray, with this chance for each such speed beyond it.
    float spray_speed = 1;
    float spray_chance = 0;
    std::uint64_t seed = 0;
    /// Null if nothing acts from around it.
    const Exposure* exposure = nullptr;

    /// Whether viscosity is too great for an explicit step. The shorter steps of slow motion do not change that.
    [[nodiscard]] bool is_thick() const { return thickness > 0.05F * share; }
};

/// The bits of `Grid::flags`. The lowest six tell the sides of a cell that have a gate.
inline constexpr std::uint16_t liquid_flag = 1 << 6, reached_flag = 1 << 7;
/// The pressure has acted on the face before the cell along an axis.
[[nodiscard]] constexpr std::uint16_t pushed_flag(int axis) { return std::uint16_t(256 << axis); }
[[nodiscard]] constexpr bool has_gate(std::uint16_t flags, int side) { return (flags >> side & 1) != 0; }

/// The staggered grid of one step. Nothing in it carries over to the next, which only uses its memory again.
struct Grid {
    /// Each value belongs to the face before its cell.
    using Faces = std::array<Field<float>, 3>;

    Blocks blocks;
    /// By block; each may be null.
    std::vector<WallsPtr> walls;
    std::vector<const Parcel*> parcels;

    /// What the particles brought, and their volume about each face.
    Faces velocity, weight;
    /// What pressure adds to the velocity; and what viscosity does, which is empty if that is too slight to count.
    Faces push, drag;
    /// The move that evens out the particles.
    Faces shift;
    /// The share of each cell that is full, and the volume by which it is overfull.
    Field<float> level, excess;
    Field<std::uint16_t> flags;
    Multigrid multigrid;

    /// A face's velocity before the pressure acts.
    [[nodiscard]] float trial(int axis, std::size_t cell, const Step& step) const {
        return velocity[axis][cell] + step.kick[axis] + (drag[axis].empty() ? 0 : drag[axis][cell]);
    }
    [[nodiscard]] bool is_liquid(std::size_t cell) const { return (flags[cell] & liquid_flag) != 0; }
    /// Calls `visit` with the name of each cell of a block that has gates, and with those.
    template <class Visit>
    void each_gated(int block, const Visit& visit) const {
        if (!walls[block]) return;
        for (std::span<const Gate> rest = walls[block]->gates; !rest.empty();) {
            std::size_t count = 1;
            while (count < rest.size() && rest[count].cell == rest[0].cell) ++count;
            visit(std::size_t(block) * block_cells + rest[0].cell, rest.first(count));
            rest = rest.subspan(count);
        }
    }
};

}  // namespace welter::liquid
