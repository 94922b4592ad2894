#pragma once

#include "solvers/soft/ribbon.h"

namespace welter::soft {

/// How a point of a skin follows a ribbon.
struct Leash {
    /// It is so far from this row to the next.
    std::uint32_t row = 0;
    double share = 0;
    /// From 0, for a part of the creature that is no part of the arm, to 1.
    double hold = 1;
};

/// A skin on the first frame, and its points that belong to the arm.
class SkinFit {
public:
    SkinFit(const Skin& skin, double time);

    [[nodiscard]] const Vectors& points() const { return points_; }
    /// How far it goes on past the end of a line.
    [[nodiscard]] double overhang(const Vectors& line) const;
    /// At each point of a line.
    [[nodiscard]] std::vector<double> radii(const Vectors& line) const;
    /// For each point: by the rig's weights, or else by the nearest row and those of its neighbours. `line` is the
    /// ribbon's middle.
    [[nodiscard]] std::vector<Leash> leashes(const Ribbon& ribbon, const Vectors& line) const;

private:
    Vectors points_;
    std::vector<Edge> edges_;
    /// For each point, or none.
    std::vector<std::vector<std::pair<std::uint32_t, double>>> weights_;
    Vectors held_;
};

}  // namespace welter::soft
