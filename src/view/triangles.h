#pragma once

#include "scene/model.h"
#include "view/packet.h"

/// Meshes as a GPU takes them.
namespace welter::view {

/// The square roots of red, green and blue, and 255; or all zeros for no colour.
using Rgba = std::array<std::uint8_t, 4>;

/// One element of a "Cd" attribute.
[[nodiscard]] Rgba rgba_at(const Attribute& colors, std::size_t element);

/// A point has one vertex for each colour that it has.
struct Triangles {
    /// For each vertex.
    std::vector<std::uint32_t> points;
    /// Zero on a crease, beside which the page shades each face flat.
    std::vector<Vec3f> normals;
    std::vector<Rgba> colors;
    std::vector<std::uint32_t> indices;
};

/// `positions` stand in for the mesh's own, and `color` for a "Cd" that it lacks.
[[nodiscard]] Triangles triangles_of(const Mesh& mesh, std::span<const Vec3f> positions, Rgba color, bool has_creases);

/// Meshes that follow one skeleton, as one. Each point keeps its four strongest influences.
[[nodiscard]] Json packed_skin(std::span<const SkinnedMesh> meshes, Packet& packet);

}  // namespace welter::view
