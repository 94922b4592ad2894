#pragma once

#include <memory>
#include <span>

#include "core/transform.h"
#include "solvers/rigid/polyhedron.h"

namespace welter {

enum class ShapeKind { sphere, capsule, box, cylinder, hull, concave };

/// A solid that collides.
struct Shape {
    ShapeKind kind = ShapeKind::sphere;
    /// In its body's space.
    Rigidd pose;
    /// Of a sphere, a capsule or a cylinder. Metres, > 0.
    double radius = 0;
    /// Of a cylinder or a capsule, along Y and without any caps. Metres, >= 0.
    double length = 0;
    /// Of a box, in full. Metres, > 0.
    Vec3d size;
    /// Of a hull or a concave shape, and how many times as large as that it is.
    std::shared_ptr<const Polyhedron> mesh;
    double mesh_scale = 1;
};

/// With every length times `factor`, its position too.
[[nodiscard]] Shape scaled(Shape shape, double factor);

/// Of some shapes filled evenly, in their body's space. Where shapes overlap, both count.
[[nodiscard]] Volume volume_of(std::span<const Shape> shapes);

/// The point of a shape that lies farthest along a unit direction, both in its body's space.
[[nodiscard]] Vec3d support(const Shape& shape, const Vec3d& direction);

/// The surface of some shapes in their body's space, with texture coordinates.
[[nodiscard]] Mesh mesh_of(std::span<const Shape> shapes);

}  // namespace welter
