#pragma once

#include "bake/baked.h"
#include "bake/coding/connectivity.h"
#include "runtime/detail/surface.h"
#include "scene/mesh.h"

namespace welter::baking {

/// What makes a GPU need several vertices at one point, and several parts in one mesh.
struct Seams {
    const Attribute* uvs = nullptr;
    /// Those of a few frames. Corners share a normal if theirs lie within `crease` radians on all of them.
    std::vector<Attribute> normals;
    double crease = 0;
    /// The face sets that become parts, and "" for faces in none. A face in several goes with the first.
    std::vector<std::string> parts;
};

/// A mesh's triangles and vertices in the order in which they are stored.
struct Layout {
    /// Where a vertex takes its attributes from. A point that no face uses has no corner or face: -1.
    struct Origin {
        std::int32_t point = 0;
        std::int32_t corner = -1;
        std::int32_t face = -1;
    };

    Connectivity connectivity;
    std::vector<Origin> vertices;
    std::vector<wlt::Copy> copies;
    /// Three vertices for each triangle, and its part.
    std::vector<std::uint32_t> corners;
    std::vector<std::uint32_t> parts;
    std::size_t part_count = 1;

    [[nodiscard]] std::size_t point_count() const { return connectivity.points.size(); }
    /// The components of a numeric attribute at a vertex, or zeros.
    [[nodiscard]] Vec3d value(const Attribute& attribute, std::size_t vertex) const;
    /// The normals that the player derives, given the positions of the points.
    [[nodiscard]] std::vector<wlt::Float4> derived_normals(std::vector<wlt::Float4> positions) const;

    /// Writes the sizes, triangles, copies and parts of a surface.
    void write(ChunkWriter& out) const;
    /// Raises the object's greatest sizes to these.
    void note_sizes(BakedObject& object) const;
};

/// With an `allowance` above 0, the mesh is simplified until it strays about that far, and loses unused points.
/// Throws Unbakeable if it is larger than a cache can hold.
[[nodiscard]] Layout lay_out(const Mesh& mesh, const Seams& seams, double allowance = 0);

/// A mesh's normals or texture coordinates, if it has any that can serve.
[[nodiscard]] const Attribute* normals_of(const Mesh& mesh);
[[nodiscard]] const Attribute* uvs_of(const Mesh& mesh);

/// Its own, or those of an attribute that programs write them to. One for each point, or none.
[[nodiscard]] Array<Vec3f> velocities_of(const Mesh& mesh);

/// Its faces as triangles of points.
[[nodiscard]] TriangleMesh triangle_mesh(const Mesh& mesh);

}  // namespace welter::baking
