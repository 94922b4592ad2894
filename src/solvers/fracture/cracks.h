#pragma once

#include "solvers/fracture/direction.h"
#include "solvers/fracture/state.h"

namespace welter::fracture {

/// Where a crack set out, at rest, and the stress that started it.
struct Crack {
    Vec3d place;
    std::uint32_t grain = 0;
    double stress = 0;
    bool is_seam = false;
};

/// Runs cracks through one stressed piece. Pieces may be cracked side by side.
class Cracker {
public:
    /// `stresses` are those of the grains' elements in turn. `blows` are grains that bear contacts, in order; a point
    /// force tells nothing of the element that it lands on, so their mean stress counts instead.
    Cracker(const Rock& rock, const Direction& direction, const Indices& grains, std::span<const Mat3d> stresses,
            const Indices& blows, State& state);

    /// The greatest tension in a grain that could break, over its seeded strength. Pascals.
    [[nodiscard]] double peak() const;
    /// The greatest ratio of stress to strength, in the rock and on its seams.
    [[nodiscard]] double worst(double strength) const;
    [[nodiscard]] double worst_on_seams(double strength) const;
    /// Breaks bonds in the state. A crack runs at most `reach` metres, and the next round's stress leads it on.
    [[nodiscard]] std::vector<Crack> crack(double strength, double seam_share, double reach);

private:
    struct Spot {
        Mat3d mean = zero_matrix;
        /// Where it is nearest to breaking, the tension there, and the factor of the strength.
        Vec3d place;
        Tension tension;
        double strength = 1;
        /// Its greatest tension, whatever is painted.
        double peak = 0;
        /// Bonds between it and a crack of this round, as far as they have been counted.
        int hops = std::numeric_limits<int>::max();

        [[nodiscard]] double load() const { return tension.size / strength; }
    };

    [[nodiscard]] Spot& spot(std::uint32_t grain) {
        return spots_[std::ranges::lower_bound(grains_, grain) - grains_.begin()];
    }
    [[nodiscard]] bool is_open(std::uint32_t bond) const {
        return state_.broken[bond] == 0 && direction_.can_break(rock_.bonds[bond]);
    }
    [[nodiscard]] bool parts(const Plane& plane, const Bond& bond) const;
    /// The factor of the strength on one side of a bond.
    [[nodiscard]] double strength_at(std::uint32_t grain, const Bond& bond) const;
    [[nodiscard]] static double seam_stress(const Spot& own, const Vec3d& normal);
    [[nodiscard]] Plane plane_from(std::uint32_t grain);
    /// Each gives the grains beside the bonds that it broke.
    Indices run(std::uint32_t start, const Plane& plane, double strength);
    Indices run_along_seam(std::uint32_t first_bond);
    void shield(Indices beside);
    void crack_seams(double strength, std::vector<Crack>& cracks);

    const Rock& rock_;
    const Direction& direction_;
    const Indices& grains_;
    State& state_;
    bool is_pinned_;
    double reach_ = 0;
    /// As `grains_`.
    std::vector<Spot> spots_;
};

}  // namespace welter::fracture
