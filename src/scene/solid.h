#pragma once

#include <span>

#include "scene/mesh.h"

namespace welter {

using Tetrahedron = std::array<std::uint32_t, 4>;

/// The corners of the face that lies across from each corner, counter-clockwise from outside if the volume is positive.
inline constexpr std::array<std::array<int, 3>, 4> tetrahedron_faces{{{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}};
inline constexpr std::uint32_t no_twin = ~std::uint32_t(0);

/// For each face, numbered as four times its tetrahedron plus its place above, the other with the same corners.
[[nodiscard]] std::vector<std::uint32_t> twin_faces(std::span<const Tetrahedron> tetrahedra);

/// The mesh of some tetrahedra, with the faces that only one of them has. Their corners are put in one handedness by
/// how they adjoin, so one that is turned inside out as they move changes no face. Unused nodes are left out.
[[nodiscard]] Mesh solid_mesh(std::span<const Vec3f> nodes, std::vector<Tetrahedron> tetrahedra);

}  // namespace welter
