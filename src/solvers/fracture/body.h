#pragma once

#include "solvers/fracture/multigrid.h"
#include "solvers/fracture/rock.h"

namespace welter::fracture {

/// One piece as corotational finite elements, with its cracks as they are now.
class Body {
public:
    struct Strain {
        /// For each element: how it has turned, and its stress along the axes that it had at rest.
        std::vector<Mat3d> turns;
        std::vector<Mat3d> stresses;
        /// On each node.
        Vectors forces;
        /// Joules.
        double energy = 0;
    };
    /// A spring on one node, along a unit direction. N/m.
    struct Spring {
        std::uint32_t node = 0;
        Vec3d direction;
        double stiffness = 0;
    };

    /// `leaders` and `pins` are by member of the rock's nodes. So is `numbers`, of which it takes over its own grains'.
    Body(const Rock& rock, const Settings& settings, const Indices& grains, const Indices& leaders,
         const std::vector<bool>& pins, Indices& numbers);

    /// `none` if it is pinned.
    [[nodiscard]] std::uint32_t node_of(std::uint32_t member) const { return numbers_[member]; }
    /// Without `may_turn`, the nodes' shifts are taken to be small.
    [[nodiscard]] Strain strain(const Vectors& shifts, bool may_turn) const;
    /// With each node's mass times `inertia`, in 1/s². No `turns` stands for none turned.
    [[nodiscard]] BlockRows stiffness(std::span<const Mat3d> turns, double inertia,
                                      std::span<const Spring> springs) const;

    /// Grain after grain.
    Indices elements;
    /// For each node: one of its members, where it is at rest, and its kilograms.
    Indices members;
    Vectors places;
    std::vector<double> masses;

private:
    /// Numbers the nodes of a large body slab by slab, with those that join the slabs last.
    void sort_into_slabs(const Indices& grains, Indices& numbers);
    /// Sorts the columns of a row, and gives a block for each.
    void fill_row(std::span<std::uint32_t> columns, std::uint32_t node, std::span<const Mat3d> turns,
                  std::vector<Mat3d>& blocks) const;

    const Rock& rock_;
    const Indices& numbers_;
    double density_;
    /// Lamé's parameters, and the stiffness against an element's departure from its mean. Pascals.
    double shear_, bulk_, departure_;
    /// For each node, from `first_uses_`: its elements among `elements`, times eight, plus its corner of them.
    Indices first_uses_;
    Indices uses_;
    /// As in `BlockRows`.
    Indices runs_{0};
};

}  // namespace welter::fracture
