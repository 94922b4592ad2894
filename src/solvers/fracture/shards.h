#pragma once

#include "solvers/fracture/sowing.h"

namespace welter::fracture {

/// The surface of each grain: its share of the rind, and the faces at which it meets other grains.
struct Shards {
    /// A triangle, wound outward from its grain.
    struct Face {
        Triple sites{};
        std::uint32_t grain = 0;
        /// The grain behind it, which has no copy of it; or `none`.
        std::uint32_t other = none;
        /// Otherwise the triangle of the rind that it lies in.
        std::uint32_t triangle = none;
    };
    struct Filling {
        Tetrahedron sites{};
        std::uint32_t grain = 0;
    };

    Vectors sites;
    std::vector<Face> faces;
    /// The tetrahedra that are exported: the artist's, or else one from each face to a point within its grain.
    std::vector<Filling> fillings;

    /// The whole surface of each grain, wound outward.
    [[nodiscard]] std::vector<std::vector<Triple>> faces_by_grain(std::size_t grain_count) const;
};

/// For our own lattice: the rind is cut by the planes halfway between seeds.
[[nodiscard]] Shards cut_shards(const Rind& rind, const Bulk& bulk, const Sowing& sowing);

/// For the artist's tetrahedra: grains meet at their faces, and the sites are the nodes.
[[nodiscard]] Shards meshed_shards(const Rind& rind, const Bulk& bulk, const Sowing& sowing);

}  // namespace welter::fracture
