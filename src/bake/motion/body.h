#pragma once

#include "bake/motion/lattice.h"
#include "bake/motion/motion.h"

namespace welter::baking {

/// A frame, thinned to evenly spread samples, with the lattice that will carry its motion.
struct Body {
    /// Seconds.
    double time = 0;
    /// The usual distance between samples. Lengths and tolerances are multiples of it, so that scale does not matter.
    float spacing = 1;
    /// The width of the lattice's finest cells.
    double cell = 1;
    Lattice lattice;

    /// One of each for each sample.
    Vectors positions;
    /// Of unit length, or zero where the mesh gives none.
    Vectors normals;
    /// How far around it a sample stands for the surface.
    std::vector<float> radii;
    /// The same for samples that are connected, counting from 0.
    std::vector<std::uint32_t> parts;
    /// Per second. None if the frame has none, or only zeros.
    Vectors velocities;

    [[nodiscard]] std::size_t size() const { return positions.size(); }
};

/// Leaves out positions that are not finite.
[[nodiscard]] Body body_of(const Snapshot& frame);

}  // namespace welter::baking
