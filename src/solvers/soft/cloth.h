#pragma once

#include "solvers/soft/body.h"

namespace welter::soft {

struct Cloth {
    Vectors rest;
    /// Each has an area. Threads run along its first side and across that.
    std::vector<Triple> triangles;
    std::vector<bool> pins;
    /// N/m, N/m and N m.
    Dial stretch;
    Dial shear;
    Dial bend;
    /// The shape whose angles are at rest, if not `rest`.
    Motion guide;
    /// For a ribbon about a chain or a curve: its width at each node, and the edges along its middle. Only those resist
    /// stretch along it, so it bends sideways as readily as it folds; and the guide gives its lengths too.
    std::vector<double> widths;
    std::vector<Edge> spine;
};

[[nodiscard]] std::shared_ptr<Material> cloth_material(Cloth cloth);

}  // namespace welter::soft
