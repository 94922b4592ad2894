#pragma once

#include "playblast/cast.h"
#include "playblast/topology.h"

namespace welter {

/// A triangle, ready for shading.
struct Facet {
    /// From the stage's origin.
    std::array<Vec3d, 3> points;
    /// Of the flat triangle, on either side.
    Vec3d normal;
    /// On the side of `normal`.
    std::array<Vec3f, 3> normals;
    std::array<Color, 3> colors;
};

/// A drawable at one time, placed relative to the stage's origin. A mesh with no faces counts as points.
class Piece {
public:
    explicit Piece(const Drawable& drawable) : drawable_(drawable) {}

    void sample(const Scene& scene, double time, const Vec3d& origin, TopologyCache& topologies);

    [[nodiscard]] std::size_t triangle_count() const { return has_faces() ? topology_->triangles().size() : 0; }
    [[nodiscard]] std::size_t vertex_count() const { return has_faces() ? mesh_.positions.size() : 0; }
    [[nodiscard]] std::size_t sphere_count() const { return has_faces() ? 0 : mesh_.positions.size(); }
    /// Writes its points, and its triangles with `first_vertex` added to each index.
    void write_triangles(Vec3f* vertices, std::uint32_t first_vertex, std::array<std::uint32_t, 3>* triangles) const;
    /// Writes centres and radii. `width` is for points that have none.
    void write_spheres(std::array<float, 4>* spheres, double width) const;

    [[nodiscard]] Facet facet(std::size_t triangle) const;
    /// From 0 for matt to 1 for wet: its attribute "gloss".
    [[nodiscard]] float gloss() const { return gloss_; }
    [[nodiscard]] Color sphere_color(std::size_t sphere) const;

    /// Whether it is scenery so plain that it needs a grid of that spacing to show depth.
    [[nodiscard]] bool is_bare(double spacing) const { return bare_span_ > 4 * spacing; }
    /// From the stage to coordinates in metres that ride on it, with Y out of its broad side.
    [[nodiscard]] Affine to_grid() const;

private:
    [[nodiscard]] bool has_faces() const { return !mesh_.face_sizes.empty(); }
    [[nodiscard]] std::size_t element_of(const Attribute& attribute, const FaceTriangle& triangle, int corner) const;
    [[nodiscard]] Vec3f area_normal(const FaceTriangle& triangle) const;
    [[nodiscard]] Vec3f smooth_normal(const FaceTriangle& triangle, int corner) const;
    void measure_bareness();

    Drawable drawable_;
    Mesh mesh_;
    Affine to_stage_;
    std::shared_ptr<const Topology> topology_;
    const Attribute* colors_ = nullptr;
    const Attribute* normals_ = nullptr;
    /// How far its surface runs with nothing to see. Metres.
    double bare_span_ = 0;
    bool is_flat_in_z_ = false;
    float gloss_ = 0;
};

}  // namespace welter
