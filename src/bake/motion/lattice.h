#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/vec.h"
#include "runtime/detail/motion_lattice.h"

namespace welter::baking {

/// One for each point, or for each node.
using Vectors = std::vector<Vec3f>;

/// The nodes of all tiers, numbered as the player numbers them.
struct Nodes {
    std::vector<std::uint64_t> keys;
    /// Of each tier from the finest, and then of the root, which is the last node.
    std::vector<std::uint32_t> starts;

    [[nodiscard]] std::uint32_t count() const { return std::uint32_t(keys.size()); }
    [[nodiscard]] std::uint32_t tiers() const { return std::uint32_t(starts.size() - 1); }
};

/// The nodes that some points need, and how each point follows them.
struct Lattice {
    struct Blend {
        std::array<std::uint32_t, 4> nodes;
        std::array<float, 4> weights;
    };

    Nodes nodes;
    /// Of all but the root.
    std::vector<wlt::Parents> parents;
    std::vector<Blend> blends;

    [[nodiscard]] Vectors at_points(const Vectors& at_nodes) const;
};

/// None if it would have more than `most` nodes.
[[nodiscard]] std::optional<Lattice> lattice_around(std::span<const wlt::Tetrahedron> points, std::uint32_t tiers,
                                                    std::size_t most);

/// With as many nodes as it takes. `cell` is the width of the finest cells.
[[nodiscard]] Lattice lattice_around(std::span<const Vec3d> points, std::uint32_t tiers, double cell);

/// What the `values` of `nodes` give at the points of another lattice with the same tiers and cells. Where a node is
/// missing, the mean of its parents stands in.
[[nodiscard]] Vectors look_up(const Nodes& nodes, const Vectors& values, const Lattice& other);

}  // namespace welter::baking
