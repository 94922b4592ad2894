#include "solvers/rigid/shape.h"

namespace welter {
namespace {

struct Solid {
    double volume;
    /// About the shape's own axes, for a density of 1.
    Vec3d inertia;
};

Solid solid_of(const Shape& shape) {
    if (shape.kind == ShapeKind::box) {
        const Vec3d s{squared(shape.size.x), squared(shape.size.y), squared(shape.size.z)};
        const double volume = shape.size.x * shape.size.y * shape.size.z;
        return {volume, Vec3d{s.y + s.z, s.x + s.z, s.x + s.y} * (volume / 12)};
    }
    const double r = shape.radius, h = shape.kind == ShapeKind::capsule ? shape.length : 0;
    const double tube = pi * r * r * h, caps = pi * r * r * r * 4 / 3;
    const double across = tube * (h * h / 12 + r * r / 4) + caps * (0.4 * r * r + h * h / 4 + 0.375 * h * r);
    return {tube + caps, {across, (tube / 2 + caps * 0.4) * r * r, across}};
}

/// Collects the faces of several shapes into one mesh.
class Surface {
public:
    void add(const Shape& shape) {
        first_ = std::int32_t(positions_.size());
        if (shape.kind == ShapeKind::box) {
            add_box(shape);
        } else {
            add_round(shape);
        }
    }

    Mesh finish() && {
        return {.positions = std::move(positions_),
                .face_sizes = std::move(face_sizes_),
                .corners = std::move(corners_),
                .attributes = {{"uv", Scope::corner, Meaning::uv, 2, Array<float>(std::move(uv_)), {}}}};
    }

private:
    void add_corner(int point, float u, float v) {
        corners_.push_back(first_ + point);
        uv_.insert(uv_.end(), {u, v});
    }

    void add_box(const Shape& shape) {
        for (int i = 0; i < 8; ++i) {
            const auto side = [&](int axis) { return shape.size[axis] * ((i >> axis & 1) - 0.5); };
            positions_.emplace_back(shape.pose * Vec3d{side(0), side(1), side(2)});
        }
        constexpr int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                     {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
        for (const auto& face : faces) {
            face_sizes_.push_back(4);
            for (int k = 0; k < 4; ++k) add_corner(face[k], k == 1 || k == 2 ? 1 : 0, k >= 2 ? 1 : 0);
        }
    }

    /// Two poles and rings between them. A capsule has its equator twice.
    void add_round(const Shape& shape) {
        const bool is_capsule = shape.kind == ShapeKind::capsule && shape.length > 0;
        const int around = is_capsule ? 8 : 16, to_equator = around / 4;
        const int rings = 2 * to_equator - (is_capsule ? 0 : 1);
        const double half = is_capsule ? shape.length / 2 : 0;
        positions_.emplace_back(shape.pose * Vec3d{0, -half - shape.radius, 0});
        for (int ring = 1; ring <= rings; ++ring) {
            const bool upper = ring > to_equator;
            const double polar = pi / 2 * (upper && is_capsule ? ring - 1 : ring) / to_equator;
            const double across = shape.radius * trig::sin(polar);
            const double y = (upper ? half : -half) - shape.radius * trig::cos(polar);
            for (int k = 0; k < around; ++k) {
                const double angle = 2 * pi * k / around;
                positions_.emplace_back(shape.pose * Vec3d{across * trig::sin(angle), y, across * trig::cos(angle)});
            }
        }
        positions_.emplace_back(shape.pose * Vec3d{0, half + shape.radius, 0});
        const auto corner = [&](int ring, int k) {
            const int point = ring == 0 ? 0 : 1 + (ring - 1) * around + (ring > rings ? 0 : k % around);
            add_corner(point, float(k) / float(around), float(ring) / float(rings + 1));
        };
        for (int ring = 0; ring <= rings; ++ring) {
            for (int k = 0; k < around; ++k) {
                face_sizes_.push_back(ring == 0 || ring == rings ? 3 : 4);
                corner(ring, k);
                if (ring > 0) corner(ring, k + 1);
                if (ring < rings) corner(ring + 1, k + 1);
                corner(ring + 1, k);
            }
        }
    }

    std::int32_t first_ = 0;
    std::vector<Vec3f> positions_;
    std::vector<std::int32_t> face_sizes_;
    std::vector<std::int32_t> corners_;
    std::vector<float> uv_;
};

}  // namespace

Volume volume_of(std::span<const Shape> shapes) {
    Volume total;
    for (const Shape& shape : shapes) {
        const double volume = solid_of(shape).volume;
        total.size += volume;
        total.center += shape.pose.position * volume;
    }
    total.center = total.center / total.size;
    Mat3d inertia = Mat3d{} * 0.0;
    for (const Shape& shape : shapes) {
        const Solid solid = solid_of(shape);
        const Mat3d turn = Mat3d::from(shape.pose.rotation);
        const Vec3d d = shape.pose.position - total.center;
        const Mat3d shift = Mat3d{} * length_squared(d) - Mat3d{d * d.x, d * d.y, d * d.z};
        inertia = inertia + turn * Mat3d::diagonal(solid.inertia) * transposed(turn) + shift * solid.volume;
    }
    total.inertia_per_mass = inertia * (1 / total.size);
    return total;
}

Vec3d support(const Shape& shape, const Vec3d& direction) {
    const Vec3d d = inverse(shape.pose.rotation) * direction;
    const auto half = [&](int axis, double size) { return d[axis] < 0 ? -size / 2 : size / 2; };
    if (shape.kind == ShapeKind::box) {
        return shape.pose * Vec3d{half(0, shape.size.x), half(1, shape.size.y), half(2, shape.size.z)};
    }
    return shape.pose * (Vec3d{0, shape.kind == ShapeKind::capsule ? half(1, shape.length) : 0, 0} + d * shape.radius);
}

Mesh mesh_of(std::span<const Shape> shapes) {
    Surface surface;
    for (const Shape& shape : shapes) surface.add(shape);
    return std::move(surface).finish();
}

}  // namespace welter
