#include "geometry/lattice.h"

#include <optional>
#include <vector>

namespace welter {
namespace {

using TriangleOffsets = std::array<Vec3d, 3>;

std::uint64_t every_third_bit(std::uint64_t bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffff;
    bits = (bits | bits << 16) & 0x001f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
}

Vec3d area_vector(const TriangleOffsets& corners) { return cross(corners[1] - corners[0], corners[2] - corners[0]); }

/// The covariance of a surface, which does not depend on how it is cut into triangles.
Mat3d surface_spread(std::span<const TriangleOffsets> triangles) {
    const auto square = [](const Vec3d& v) { return Mat3d{v * v.x, v * v.y, v * v.z}; };
    double total = 0;
    Vec3d moment;
    Mat3d spread = Mat3d{} * 0.0;
    for (const auto& [a, b, c] : triangles) {
        const double area = length(area_vector({a, b, c}));
        total += area;
        moment += (a + b + c) * (area / 3);
        spread = spread + (square(a) + square(b) + square(c) + square(a + b + c)) * (area / 12);
    }
    return spread * (1 / total) - square(moment / total);
}

/// The eigenvectors of a symmetric matrix as a rotation, by Jacobi's method.
Mat3d axes_of_spread(const Mat3d& spread) {
    std::array<Vec3d, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int turn = 0; turn < 24; ++turn) {
        Vec3d &u = axes[turn % 3], &v = axes[(turn + 1) % 3];
        const double uu = dot(u, spread * u), vv = dot(v, spread * v), uv = dot(u, spread * v);
        if (std::abs(uv) <= 1e-14 * (std::abs(uu) + std::abs(vv))) continue;
        const double ratio = (vv - uu) / (2 * uv);
        const double tangent = (ratio < 0 ? -1 : 1) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
        const Vec3d turned = normalized(u - v * tangent);
        v = normalized(v + u * tangent);
        u = turned;
    }
    return {axes[0], axes[1], axes[2]};
}

/// The axes that all faces are square to, if there are such. A bar of square section has no principal axes across it.
std::optional<Mat3d> axes_of_faces(std::span<const TriangleOffsets> triangles) {
    constexpr double slack = 0.01;
    const auto largest_across = [&](const Vec3d& direction) {
        Vec3d largest;
        for (const TriangleOffsets& triangle : triangles) {
            const Vec3d area = area_vector(triangle);
            if (length_squared(area) > length_squared(largest) && std::abs(dot(area, direction)) < slack * length(area))
                largest = area;
        }
        return normalized(largest, {});
    };
    const Vec3d first = largest_across({}), second = largest_across(first);
    if (second == Vec3d{}) return std::nullopt;
    const Mat3d rough{first, second, cross(first, second)};
    // Sums over whole sides lose the rounding of small triangles.
    std::array<Vec3d, 3> sides;
    double total = 0, square = 0;
    for (const TriangleOffsets& triangle : triangles) {
        const Vec3d area = area_vector(triangle);
        total += length(area);
        for (int axis = 0; axis < 3; ++axis) {
            if (length(cross(area, rough[axis])) > slack * length(area)) continue;
            sides[axis] += dot(area, rough[axis]) < 0 ? -area : area;
            square += length(area);
        }
    }
    if (square < (1 - slack) * total) return std::nullopt;
    const Vec3d x = normalized(sides[0]), z = normalized(cross(x, normalized(sides[1])));
    return Mat3d{x, cross(z, x), z};
}

Lattice lattice_along(const Mat3d& axes, std::span<const TriangleOffsets> triangles, double cell_size) {
    Boundsd bounds;
    for (const TriangleOffsets& triangle : triangles) {
        for (const Vec3d& corner : triangle) bounds.add(transposed(axes) * corner);
    }
    Lattice lattice;
    lattice.axes = axes;
    for (int axis = 0; axis < 3; ++axis) {
        const double size = bounds.size()[axis], padded = std::max(size, cell_size / 2);
        lattice.low[axis] = bounds.low[axis] - (padded - size) / 2;
        lattice.counts[axis] = std::max(1.0, std::round(padded / cell_size));
        lattice.spacing[axis] = padded / lattice.counts[axis];
    }
    return lattice;
}

double lattice_volume(const Lattice& lattice) {
    return determinant(Mat3d::diagonal(lattice.spacing) * Mat3d::diagonal(lattice.counts));
}

}  // namespace

std::uint64_t cell_key(const LatticeCell& cell) {
    return every_third_bit(cell.x) | every_third_bit(cell.y) << 1 | every_third_bit(cell.z) << 2;
}

Lattice lattice_around(std::span<const Vec3d> points, std::span<const std::array<std::uint32_t, 3>> triangles,
                       double cell_size) {
    const Vec3d origin = points[triangles.front()[0]];
    std::vector<TriangleOffsets> offsets;
    offsets.reserve(triangles.size());
    for (const auto& [a, b, c] : triangles)
        offsets.push_back({points[a] - origin, points[b] - origin, points[c] - origin});

    Lattice best = lattice_along({}, offsets, cell_size);
    const auto consider = [&](const Mat3d& axes, double share) {
        const Lattice turned = lattice_along(axes, offsets, cell_size);
        if (lattice_volume(turned) < share * lattice_volume(best)) best = turned;
    };
    if (const std::optional<Mat3d> axes = axes_of_faces(offsets)) consider(*axes, 1 - 1e-6);
    consider(axes_of_spread(surface_spread(offsets)), 0.9);
    best.origin = origin;
    return best;
}

}  // namespace welter
