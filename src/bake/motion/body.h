#pragma once

#include "bake/motion/lattice.h"
#include "bake/motion/motion.h"
#include "bake/motion/part_links.h"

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
    std::vector<Part> parts;

    /// One of each for each sample.
    Vectors positions;
    /// Of unit length, or zero where the mesh gives none. An open edge has samples whose normals point out of it.
    Vectors normals;
    /// How far around it a sample stands for the surface.
    std::vector<float> radii;
    std::vector<std::uint32_t> part_numbers;
    /// Per second. None if the frame has none, or only zeros.
    Vectors velocities;

    [[nodiscard]] std::size_t size() const { return positions.size(); }
};

/// Leaves out positions that are not finite.
[[nodiscard]] Body body_of(const Snapshot& frame);

/// The way from a point to a surface.
struct Approach {
    Vec3f gap;
    /// Along the gap, either way: of unit length, or zero if nothing tells.
    Vec3f direction;
};

/// To a disc of `radius` about a sample that is `apart` away. `normals` is the sum of the normals at both ends, which
/// is square to the chord between any two points of a sphere, so that curvature is not taken for a gap.
[[nodiscard]] inline Approach gap_to_surface(const Vec3f& apart, const Vec3f& normals, float radius) {
    const Vec3f normal = normalized(normals, {}), across = normal * dot(apart, normal), aside = apart - across;
    const float beyond = length(aside) - (normal == Vec3f{} ? 0 : radius);
    if (!(beyond > 0)) return {across, normal};
    const Vec3f gap = across + normalized(aside) * beyond;
    return {gap, normalized(gap, {})};
}

}  // namespace welter::baking
