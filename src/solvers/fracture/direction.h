#pragma once

#include "geometry/tread.h"
#include "solvers/fracture/rock.h"

namespace welter::fracture {

/// An artist's settings, laid on one rock.
class Direction {
public:
    /// Throws InputError, with no place, for paint that the solid lacks or a pin that holds nothing. Warns of any other
    /// region that holds nothing.
    Direction(const Rock& rock, const Settings& settings, Reporter& reporter);

    /// The kilograms that bear on each member of the rock's nodes, or nothing if there are none.
    [[nodiscard]] std::vector<double> burdens(double frame, std::span<const Tread> treads) const;
    /// Whether breaking a bond could ever free anything.
    [[nodiscard]] bool can_break(const Bond& bond) const {
        return !pinned_grains[bond.grains[0]] || !pinned_grains[bond.grains[1]];
    }

    /// By member of the rock's nodes, and by grain.
    std::vector<bool> pins;
    std::vector<bool> pinned_grains;
    /// Factors of the strength: each grain's seeded one, and each element's with that and all that is painted.
    std::vector<double> luck;
    std::vector<double> strengths;

private:
    /// With `slack`, in cells, a region reaches that much farther along each axis.
    [[nodiscard]] std::vector<double> weights(const soft::Area& area, const Vectors& places, double slack) const;
    void pin();
    void paint_strength(Reporter& reporter);
    void spread_load(std::size_t index, Reporter& reporter);
    [[nodiscard]] std::uint32_t element_under(const Vec3d& place) const;

    const Rock& rock_;
    const Settings& settings_;
    /// For each load, its members with their shares.
    std::vector<std::vector<std::pair<std::uint32_t, double>>> shares_;
    BoxTree elements_;
};

}  // namespace welter::fracture
