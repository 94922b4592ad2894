#pragma once

#include "solvers/fracture/bulk.h"

namespace welter::fracture {

/// A solid's atoms shared out among *grains* of about eight cells, between which cracks run. Each grain is the part of
/// its island that is nearest to its seed.
struct Sowing {
    struct Seed {
        Vec3d place;
        std::uint32_t atom = 0;
    };

    /// No point of the solid is more than this many cells from its nearest seed.
    static constexpr double reach = 4.5;

    /// Seeds near `seams` are mirrored in them, so that grains part exactly there.
    Sowing(const Bulk& bulk, const soft::Surface& seams, std::uint64_t seed);

    /// Those of an island within `radius` of a place, nearest first.
    [[nodiscard]] Indices near(const Vec3d& place, std::uint32_t island, double radius) const;
    [[nodiscard]] std::uint32_t nearest(const Vec3d& place, std::uint32_t island) const;

    std::vector<Seed> seeds;
    /// For each atom. Those of one grain are joined by faces.
    Indices grains;

private:
    void sow(const soft::Surface& seams, std::uint64_t seed);
    void label();

    const Bulk& bulk_;
    BoxTree tree_;
};

}  // namespace welter::fracture
