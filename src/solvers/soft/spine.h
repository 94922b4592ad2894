#pragma once

#include "core/transform.h"
#include "solvers/soft/shape.h"

namespace welter::soft {

/// A chain of joints or one curve, as an animator delivers an arm.
struct Spine {
    ScenePtr scene;
    /// From root to tip, each under the one before; or one object of curves.
    std::vector<ObjectId> objects;
    /// Which of its curves.
    std::size_t curve = 0;
    /// The joints in the world at rest, if that is not as they are on the first frame.
    std::vector<Affine> rest;

    [[nodiscard]] bool is_curve() const { return scene->objects()[objects[0]].kind == ObjectKind::curves; }
    /// In the world. A curve's points have no turn.
    [[nodiscard]] std::vector<Affine> joints(double time) const;
    [[nodiscard]] Vectors points(double time) const;
    /// Of a curve: its points and their attributes.
    [[nodiscard]] Mesh dots(double time) const;
};

/// Some faces of a mesh that a spine moves.
struct Skin {
    Shape shape;
    /// Increasing; none for all of them.
    std::vector<std::uint32_t> faces;

    /// If its rig tells: for each point of the whole mesh, how far it follows each joint of the chain that moves it.
    std::shared_ptr<const std::vector<std::vector<std::pair<std::uint32_t, double>>>> weights;

    /// For each of its points, that of the whole mesh.
    [[nodiscard]] std::vector<std::uint32_t> point_numbers(double time) const;
    /// In the mesh's own space.
    [[nodiscard]] Mesh mesh(double time) const;
    /// In the world.
    [[nodiscard]] Vectors points(double time) const;
};

/// For each spine, the mesh that most of it lies in, if any. Spines that lie in one mesh share out its faces.
[[nodiscard]] std::vector<std::optional<Skin>> find_skins(std::span<const Spine> spines, std::span<const Shape> meshes,
                                                          double time);

/// Where a place is beside a line of points.
struct Station {
    std::uint32_t segment = 0;
    double share = 0;
    double distance = infinity;
};
/// The nearest, taking each point's radius off the distance if there are any.
[[nodiscard]] Station station_of(const Vectors& line, const Vec3d& place, std::span<const double> radii = {});

}  // namespace welter::soft
