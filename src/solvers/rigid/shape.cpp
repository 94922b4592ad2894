#include "solvers/rigid/shape.h"

namespace welter {
namespace {

/// In the shape's own space.
Volume volume_of(const Shape& shape) {
    if (shape.mesh) {
        const auto& [size, center, inertia] = shape.mesh->volume;
        const double scale = shape.mesh_scale;
        return {size * scale * scale * scale, center * scale, inertia * (scale * scale)};
    }
    if (shape.kind == ShapeKind::box) {
        const Vec3d s{squared(shape.size.x), squared(shape.size.y), squared(shape.size.z)};
        return {shape.size.x * shape.size.y * shape.size.z,
                {},
                Mat3d::diagonal(Vec3d{s.y + s.z, s.x + s.z, s.x + s.y} / 12)};
    }
    const double r = shape.radius, h = shape.kind == ShapeKind::sphere ? 0 : shape.length;
    const double tube = pi * r * r * h, caps = shape.kind == ShapeKind::cylinder ? 0 : pi * r * r * r * 4 / 3;
    const double across = tube * (h * h / 12 + r * r / 4) + caps * (0.4 * r * r + h * h / 4 + 0.375 * h * r);
    return {tube + caps, {}, Mat3d::diagonal(Vec3d{across, (tube / 2 + caps * 0.4) * r * r, across} / (tube + caps))};
}

/// Collects the faces of several shapes into one mesh.
class Surface {
public:
    void add(const Shape& shape) {
        first_ = std::int32_t(positions_.size());
        if (shape.mesh) {
            add_facets(shape);
        } else if (shape.kind == ShapeKind::box) {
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

    void add_facets(const Shape& shape) {
        for (const Vec3f& point : shape.mesh->surface.points)
            positions_.emplace_back(shape.pose * (Vec3d(point) * shape.mesh_scale));
        for (const auto& triangle : shape.mesh->surface.triangles) {
            face_sizes_.push_back(3);
            for (int k = 0; k < 3; ++k) add_corner(triangle[k], k == 1 ? 1 : 0, k == 2 ? 1 : 0);
        }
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

    /// The radius and the height of each ring of a round shape, from the bottom up. A capsule has its equator twice.
    static std::vector<std::array<double, 2>> rings_of(const Shape& shape, double half, int to_equator) {
        if (shape.kind == ShapeKind::cylinder) return {{shape.radius, -half}, {shape.radius, half}};
        std::vector<std::array<double, 2>> rings;
        for (int ring = 1; ring <= 2 * to_equator - (half > 0 ? 0 : 1); ++ring) {
            const bool upper = ring > to_equator;
            const double polar = pi / 2 * (upper && half > 0 ? ring - 1 : ring) / to_equator;
            rings.push_back(
                {shape.radius * trig::sin(polar), (upper ? half : -half) - shape.radius * trig::cos(polar)});
        }
        return rings;
    }

    /// Two poles and rings between them.
    void add_round(const Shape& shape) {
        const bool is_cylinder = shape.kind == ShapeKind::cylinder;
        const double half = shape.kind == ShapeKind::sphere ? 0 : shape.length / 2;
        const double top = is_cylinder ? half : half + shape.radius;
        const int around = is_cylinder ? 24 : half > 0 ? 8 : 16;
        int rings = 0;
        positions_.emplace_back(shape.pose * Vec3d{0, -top, 0});
        for (const auto& [across, y] : rings_of(shape, half, around / 4)) {
            ++rings;
            for (int k = 0; k < around; ++k) {
                const double angle = 2 * pi * k / around;
                positions_.emplace_back(shape.pose * Vec3d{across * trig::sin(angle), y, across * trig::cos(angle)});
            }
        }
        positions_.emplace_back(shape.pose * Vec3d{0, top, 0});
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

Shape scaled(Shape shape, double factor) {
    shape.pose.position *= factor;
    shape.radius *= factor;
    shape.length *= factor;
    shape.size *= factor;
    shape.mesh_scale *= factor;
    return shape;
}

Volume volume_of(std::span<const Shape> shapes) {
    Volume total;
    for (const Shape& shape : shapes) {
        const Volume own = volume_of(shape);
        total.size += own.size;
        total.center += shape.pose * own.center * own.size;
    }
    total.center = total.center / total.size;
    Mat3d inertia = Mat3d{} * 0.0;
    for (const Shape& shape : shapes) {
        const Volume own = volume_of(shape);
        const Mat3d turn = Mat3d::from(shape.pose.rotation);
        const Vec3d d = shape.pose * own.center - total.center;
        const Mat3d shift = Mat3d{} * length_squared(d) - Mat3d{d * d.x, d * d.y, d * d.z};
        inertia = inertia + (turn * own.inertia_per_mass * transposed(turn) + shift) * own.size;
    }
    total.inertia_per_mass = inertia * (1 / total.size);
    return total;
}

Vec3d support(const Shape& shape, const Vec3d& direction) {
    const Vec3d d = inverse(shape.pose.rotation) * direction;
    const auto half = [&](int axis, double size) { return d[axis] < 0 ? -size / 2 : size / 2; };
    if (shape.mesh) {
        const Hull& hull = shape.mesh->hull;
        return shape.pose * (Vec3d(hull.center + hull.farthest(Vec3f(d))) * shape.mesh_scale);
    }
    if (shape.kind == ShapeKind::box) {
        return shape.pose * Vec3d{half(0, shape.size.x), half(1, shape.size.y), half(2, shape.size.z)};
    }
    const Vec3d outward = shape.kind == ShapeKind::cylinder ? normalized(Vec3d{d.x, 0, d.z}, {}) : d;
    return shape.pose *
           (Vec3d{0, shape.kind == ShapeKind::sphere ? 0 : half(1, shape.length), 0} + outward * shape.radius);
}

Mesh mesh_of(std::span<const Shape> shapes) {
    Surface surface;
    for (const Shape& shape : shapes) surface.add(shape);
    return std::move(surface).finish();
}

}  // namespace welter
