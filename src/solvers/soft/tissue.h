#pragma once

#include "geometry/tetrahedra.h"
#include "solvers/soft/body.h"

namespace welter::soft {

/// The m³ of flesh that each node stands for. None has nothing.
[[nodiscard]] std::vector<double> node_volumes(const Tetrahedra& mesh);

/// Stable neo-Hookean flesh (Smith, de Goes and Kim 2018). `young` is in pascals, and `poisson` from 0 to 0.499.
///
/// Linear tetrahedra lock, in bending and still more when they keep their volume. So the five of a cell are strained
/// by their mean deformation, and each one's departure from that costs only what bending a beam of that cell should.
[[nodiscard]] std::shared_ptr<Material> tissue_material(const Tetrahedra& mesh, std::vector<bool> pins, Dial young,
                                                        double poisson);

}  // namespace welter::soft
