#pragma once

#include "geometry/box_tree.h"
#include "solvers/rigid/step.h"

namespace welter {

/// All assemblies as they set out on a step, and which of them lie near each other.
class Neighbourhood {
public:
    /// Places every shape and bounds what it may sweep. The assemblies must outlive the step.
    void update(std::span<Assembly> assemblies, const StepSettings& settings);

    /// Replaces `found` with the other assemblies whose bounds meet those of this one, in the order of their keys.
    void find_neighbours(std::size_t index, std::vector<std::uint32_t>& found) const;

    /// Calls `visit(shape, other's shape, other's shape placed from this one's origin)` for each pair of shapes of two
    /// assemblies whose bounds meet and whose groups hit, in increasing order.
    template <class Visit>
    void for_near_shapes(std::size_t index, std::size_t other, const Visit& visit) const {
        const Sweep &mine = sweeps[index], &theirs = sweeps[other];
        const Vec3f offset(theirs.origin - mine.origin);
        const Blueprint &my_plan = *assemblies[index].blueprint, &their_plan = *assemblies[other].blueprint;
        const auto hit = [&](std::uint32_t a, std::uint32_t b) {
            return !(my_plan.has_groups || their_plan.has_groups) ||
                   !my_plan.bodies[my_plan.shapes[a].body].passes_through(their_plan.bodies[their_plan.shapes[b].body]);
        };
        mine.shape_bounds.query(theirs.bounds.moved(offset), [&](std::uint32_t a) {
            theirs.shape_bounds.query(mine.shape_bounds[a].moved(-offset), [&](std::uint32_t b) {
                if (hit(a, b)) visit(a, b, theirs.shapes[b].moved(offset));
            });
        });
    }

    std::span<Assembly> assemblies;
    /// One for each assembly.
    std::vector<Sweep> sweeps;

private:
    /// How far its neighbours will push an assembly in this step, if they keep their speed. Lists them in its sweep.
    [[nodiscard]] float knock_on(std::size_t index);

    std::vector<Boundsd> bounds_;
    std::vector<Boundsf> boxes_;
    BoxTree tree_;
};

}  // namespace welter
