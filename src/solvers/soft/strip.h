#pragma once

#include "solvers/soft/canvas.h"
#include "solvers/soft/cloth.h"
#include "solvers/soft/element.h"

namespace welter::soft {

/// Cloth from a mesh, at rest as it lies at `first_time`. Its rest angles are those of `guide`, if there is one.
[[nodiscard]] Element make_strip(const std::string& name, const Shape& animation, const std::optional<Shape>& guide,
                                 const Settings& settings, double first_time);

/// Makes a body of cloth whose shape, pins, guide and spine are set, given the m² of each node. The body has its hull
/// and targets.
void weave(Cloth cloth, const std::vector<double>& areas, double length, Canvas& canvas, const Settings& settings,
           Body& body);

/// A sheet that collides by its nodes, and by the middles of its longer edges.
[[nodiscard]] Hull sheet_hull(const Vectors& rest, const std::vector<Triple>& triangles);

}  // namespace welter::soft
