#pragma once

#include <span>

#include "core/transform.h"
#include "scene/mesh.h"

namespace welter {

enum class ShapeKind { sphere, capsule, box };

/// A solid that collides.
struct Shape {
    ShapeKind kind = ShapeKind::sphere;
    /// In its body's space.
    Rigidd pose;
    /// Of a sphere or a capsule. Metres, > 0.
    double radius = 0;
    /// Of a capsule, along Y and without the caps. Metres, >= 0.
    double length = 0;
    /// Of a box, in full. Metres, > 0.
    Vec3d size;
};

/// Of some shapes filled evenly, in their body's space. Where shapes overlap, both count.
struct Volume {
    /// Cubic metres.
    double size = 0;
    Vec3d center;
    /// About `center`, for each kilogram. Square metres.
    Mat3d inertia_per_mass;
};

[[nodiscard]] Volume volume_of(std::span<const Shape> shapes);

/// The point of a shape that lies farthest along a unit direction, both in its body's space.
[[nodiscard]] Vec3d support(const Shape& shape, const Vec3d& direction);

/// The surface of some shapes in their body's space, with texture coordinates.
[[nodiscard]] Mesh mesh_of(std::span<const Shape> shapes);

}  // namespace welter
