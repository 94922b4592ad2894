#pragma once

#include "formats/far_content.h"
#include "formats/formats.h"

namespace welter {

/// Medit's .mesh, Gmsh's .msh, or either of TetGen's .node and .ele, as one mesh that has tetrahedra. Faces that lie
/// against each other are marked as buried.
[[nodiscard]] FarContent read_tetrahedra(const std::filesystem::path& path, std::optional<Vec3d> origin,
                                         Reporter& reporter);

/// The `buried_attribute` of a mesh of triangles, by which of them lie against each other.
[[nodiscard]] Attribute burial_of(const Mesh& solid);

/// The .ele of a .node, or the other way about. Throws InputError if it is missing.
[[nodiscard]] std::filesystem::path tetgen_partner(const std::filesystem::path& path);

/// The tetrahedra that show at one time, in world space. Each one's reference counts its object from 1.
void write_medit(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options,
                 Reporter& reporter);

}  // namespace welter
