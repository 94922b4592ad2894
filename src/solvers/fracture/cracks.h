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
    /// The greatest ratio of stress to strength.
    [[nodiscard]] double worst(double strength) const;
    /// Breaks bonds in the state. In the pinned piece a crack goes only so far, and the next step's stress leads it on.
    [[nodiscard]] std::vector<Crack> crack(double strength, double seam_share);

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
    /// As `grains_`.
    std::vector<Spot> spots_;
};

}  // namespace welter::fracture
