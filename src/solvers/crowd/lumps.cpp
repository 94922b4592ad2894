#include "solvers/crowd/lumps.h"

#include "solvers/surroundings/plumb_line.h"

namespace welter {
namespace {

struct Speck {
    Vec3d place;
    double weight = 1;
};

Vec3d half_extent(const Blueprint::Solid& solid) { return Vec3d(solid.half_size) + Vec3d{1, 1, 1} * solid.radius; }

std::array<Vec3d, 3> corners_in(const Blueprint::Solid& solid, const Facets& facets, std::size_t triangle) {
    std::array<Vec3d, 3> corners;
    for (int i = 0; i < 3; ++i) corners[i] = Vec3d(facets.corners(triangle)[i] - solid.hull->center) * solid.scale;
    return corners;
}

bool holds_point(const Blueprint::Solid& solid, const Vec3d& point) {
    const double level = squared(point.x) + squared(point.z);
    if (solid.kind == ShapeKind::cylinder) return level <= squared(solid.half_size.x);
    return solid.kind == ShapeKind::box ||
           level + squared(std::max(0.0, std::abs(point.y) - solid.half_size.y)) <= squared(solid.radius);
}

/// Where a mesh's triangles cross the upright line through a point.
std::vector<double> heights_over(const Blueprint::Solid& solid, const Vec3d& point) {
    std::vector<double> heights;
    const auto cross_line = [&](std::size_t triangle) {
        const auto [a, b, c] = corners_in(solid, solid.mesh->surface, triangle);
        if (const std::optional<PlumbHit> hit = plumb_hit({a - point, b - point, c - point}))
            heights.push_back(hit->height);
    };
    if (solid.kind == ShapeKind::concave) {
        const Vec3f at = Vec3f(point) / solid.scale + solid.hull->center, up{0, 4 * solid.hull->half_size.y, 0};
        solid.mesh->tree.query(Boundsf{at - up, at + up}.grown(1e-4F), cross_line);
    } else {
        for (std::size_t i = 0; i < solid.mesh->surface.triangles.size(); ++i) cross_line(i);
    }
    return heights;
}

/// On a lattice of so many points along each axis of its box.
std::vector<Speck> specks_of(const Blueprint::Solid& solid, int lattice_side) {
    const Vec3d half = half_extent(solid);
    const auto along = [&](int axis, int i) { return half[axis] * ((2 * i + 1.0) / lattice_side - 1); };
    std::vector<Speck> specks;
    const bool is_sheet = solid.kind == ShapeKind::concave && !is_closed(solid.mesh->surface);
    for (int column = 0; column < squared(lattice_side) && !is_sheet; ++column) {
        const Vec3d foot{along(0, column % lattice_side), 0, along(2, column / lattice_side)};
        const std::vector<double> heights = solid.mesh != nullptr ? heights_over(solid, foot) : std::vector<double>{};
        for (int i = 0; i < lattice_side; ++i) {
            const Vec3d point{foot.x, along(1, i), foot.z};
            const auto is_above = [&](double height) { return height > point.y; };
            if (solid.mesh != nullptr ? std::ranges::count_if(heights, is_above) % 2 == 1 : holds_point(solid, point))
                specks.push_back({point});
        }
    }
    // What is too thin for the lattice has its volume where its surface is.
    if (solid.mesh == nullptr || specks.size() >= 4 * std::size_t(lattice_side)) return specks;
    specks.clear();
    for (std::size_t i = 0; i < solid.mesh->surface.triangles.size(); ++i) {
        const auto [a, b, c] = corners_in(solid, solid.mesh->surface, i);
        for (const Vec3d& corner : {a, b, c})
            specks.push_back({(a + b + c + corner * 3) / 6, length(cross(b - a, c - a))});
    }
    return specks;
}

}  // namespace

double volume_of(const Blueprint::Solid& solid) {
    const Vec3d half(solid.half_size);
    if (solid.mesh != nullptr) return solid.mesh->volume.size * solid.scale * squared<double>(solid.scale);
    if (solid.kind == ShapeKind::box) return 8 * half.x * half.y * half.z;
    if (solid.kind == ShapeKind::cylinder) return 2 * pi * squared(half.x) * half.y;
    return pi * squared<double>(solid.radius) * (2 * half.y + solid.radius * 4.0 / 3);
}

LumpedShape::LumpedShape(const Blueprint::Solid& solid, bool is_fine) {
    const Vec3d half = half_extent(solid);
    const auto [least, most] = std::minmax({half.x, half.y, half.z});
    const int lattice_side = is_fine ? 16 : 8;
    std::array<int, 3> counts{};
    for (int axis = 0; axis < 3; ++axis)
        counts[axis] = (is_fine ? 2 : 1) * ((is_fine ? half[axis] > most / 4 : half[axis] > 2 * least) ? 2 : 1);
    // Until the end, each holds the sums of its specks' places and of their squares.
    lumps_.resize(std::size_t(counts[0]) * counts[1] * counts[2]);
    double total = 0;
    for (const auto& [place, weight] : specks_of(solid, lattice_side)) {
        int index = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double along = half[axis] > 0 ? (place[axis] / half[axis] + 1) / 2 : 0;
            index = index * counts[axis] + std::clamp(int(along * counts[axis]), 0, counts[axis] - 1);
        }
        Lump& lump = lumps_[index];
        lump.center += place * weight;
        lump.half_size += Mat3d::diagonal(place) * place * weight;
        lump.share += weight;
        total += weight;
    }
    std::erase_if(lumps_, [](const Lump& lump) { return lump.share == 0; });
    for (Lump& lump : lumps_) {
        lump.center = lump.center / lump.share;
        for (int axis = 0; axis < 3; ++axis) {
            const double spread = std::max(0.0, lump.half_size[axis] / lump.share - squared(lump.center[axis]));
            lump.half_size[axis] = std::sqrt(3 * spread + squared(half[axis] / lattice_side));
        }
        lump.share /= total;
    }

    if (solid.mesh != nullptr) {
        const Facets hull = convex_hull(solid.hull->corners);
        for (std::size_t i = 0; i < hull.triangles.size(); ++i) {
            const auto [a, b, c] = corners_in(solid, hull, i);
            faces_.push_back(cross(b - a, c - a) / 4);
        }
    } else if (solid.kind == ShapeKind::box) {
        faces_ = {{4 * half.y * half.z, 0, 0}, {0, 4 * half.x * half.z, 0}, {0, 0, 4 * half.x * half.y}};
    } else {
        side_area_ = 4 * half.x * solid.half_size.y;
        if (solid.kind == ShapeKind::cylinder) faces_ = {{0, pi * squared(half.x), 0}};
        round_area_ = pi * squared<double>(solid.radius);
    }
}

double LumpedShape::area(const Vec3d& direction) const {
    double sum = round_area_ + side_area_ * std::sqrt(squared(direction.x) + squared(direction.z));
    for (const Vec3d& face : faces_) sum += std::abs(dot(face, direction));
    return sum;
}

}  // namespace welter
