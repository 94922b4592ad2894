#pragma once

#include "core/reporter.h"
#include "scene/solid.h"
#include "solvers/fracture/settings.h"
#include "solvers/soft/surface.h"

namespace welter::fracture {

/// The artist's meshes as one closed surface, measured from a point near them.
struct Rind {
    struct Source {
        Mesh mesh;
        /// Turns its normals to the world.
        Mat3d turn;
    };
    /// Where a triangle comes from.
    struct Origin {
        /// Among `sources`; `none` for one that closes an open surface.
        std::uint32_t source = none;
        FaceTriangle face{};
    };

    /// Throws InputError, with no place, if there are no faces or they bound nothing. Warns of tetrahedra that it
    /// drops.
    Rind(const Shaping& shaping, Reporter& reporter);

    /// The nearest place on one of the artist's own triangles.
    [[nodiscard]] soft::Hit nearest(const Vec3d& place) const;
    /// A painted attribute at each of some places, from the nearest place of the surface. Throws InputError, with no
    /// place, if no mesh has it.
    [[nodiscard]] std::vector<double> painted(const std::string& attribute, const Vectors& places) const;

    std::string name;
    Vec3d center;
    std::vector<Source> sources;
    Vectors points;
    /// Wound outward. The artist's come first.
    std::vector<Triple> triangles;
    std::vector<Origin> origins;
    /// Of `points`, if the artist gave any.
    std::vector<Tetrahedron> tetrahedra;

private:
    void add(Mesh mesh, const Affine& place, Reporter& reporter);
    void wind_outward();
    void add_underside(double depth);

    soft::Surface finder_;
    double spacing_ = 0;
};

}  // namespace welter::fracture
