#include "bake/ellipsoids/target.h"

#include "geometry/closest.h"

namespace welter::baking::fitting {
namespace {

/// Outward, and twice as long as its area.
Vec3f area_normal(const Corners& corners) { return cross(corners[1] - corners[0], corners[2] - corners[0]); }

TriangleMesh facing_outward(TriangleMesh mesh) {
    double volume = 0;
    for (const Triple& triangle : mesh.triangles) {
        const Corners corners = corners_of(mesh, triangle);
        volume += dot(Vec3d(corners[0] - mesh.positions[0]), Vec3d(area_normal(corners)));
    }
    if (volume >= 0) return mesh;
    std::vector<Triple> triangles = mesh.triangles.copy();
    for (Triple& triangle : triangles) std::swap(triangle[1], triangle[2]);
    return {mesh.positions, std::move(triangles)};
}

/// Each face counts by about its angle at the point, so that they tell inside from outside at sharp corners too.
std::vector<Vec3f> point_normals(const TriangleMesh& mesh) {
    std::vector<Vec3f> normals(mesh.positions.size());
    for (const Triple& triangle : mesh.triangles) {
        const Corners corners = corners_of(mesh, triangle);
        const Vec3f normal = normalized(area_normal(corners), {});
        const Corners edges{normalized(corners[1] - corners[0]), normalized(corners[2] - corners[1]),
                            normalized(corners[0] - corners[2])};
        for (int i = 0; i < 3; ++i) normals[triangle[i]] += normal * length(edges[i] + edges[(i + 2) % 3]);
    }
    for (Vec3f& normal : normals) normal = normalized(normal, {});
    return normals;
}

/// Orders cells along a Z curve. A cell has one key for each of six ways to face, so that both sides of a sheet and all
/// of a droplet keep samples.
std::uint64_t sample_key(const Vec3f& cells, const Vec3f& normal) {
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
        auto bits = std::uint64_t(std::min(cells[axis], 1e6F));
        bits = (bits | bits << 32) & 0x1F00000000FFFF;
        bits = (bits | bits << 16) & 0x1F0000FF0000FF;
        bits = (bits | bits << 8) & 0x100F00F00F00F00F;
        bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
        key |= ((bits | bits << 2) & 0x1249249249249249) << axis;
    }
    const Vec3f size = max(normal, -normal);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    return key << 3 | std::uint64_t(2 * axis + int(normal[axis] < 0));
}

}  // namespace

PointFinder::PointFinder(std::vector<Vec3f> points) : points_(std::move(points)) {
    std::vector<Boundsf> boxes((points_.size() + group_size - 1) / group_size);
    for (std::size_t i = 0; i < points_.size(); ++i) boxes[i / group_size].add(points_[i]);
    tree_.build(boxes);
}

double area_of(const TriangleMesh& mesh) {
    double area = 0;
    for (const Triple& triangle : mesh.triangles) area += length(area_normal(corners_of(mesh, triangle))) / 2;
    return area;
}

TriangleMesh measured_from(const TriangleMesh& mesh, const Vec3f& origin, float unit) {
    std::vector<Vec3f> positions = mesh.positions.copy();
    for (Vec3f& position : positions) position = (position - origin) / unit;
    return {std::move(positions), mesh.triangles};
}

Target::Target(TriangleMesh mesh, std::span<const Vec3f> velocities, std::span<const float> channel)
    : mesh_(facing_outward(std::move(mesh))), finder_(mesh_), normals_(point_normals(mesh_)) {
    spread_samples(velocities, channel);
    std::vector<Vec3f> places;
    places.reserve(samples_.size());
    for (const Sample& sample : samples_) places.push_back(sample.position);
    places_ = PointFinder(std::move(places));
}

void Target::spread_samples(std::span<const Vec3f> velocities, std::span<const float> channel) {
    // However fine the tolerance, the work stays in step with the size of the source.
    const double area = area_of(mesh_), most_cells = std::max(20'000.0, 2 * double(mesh_.positions.size()));
    const auto spacing = float(std::max(2.5, std::sqrt(area / most_cells)));
    std::vector<Sample> found;
    for (std::size_t i = 0; i < normals_.size(); ++i) {
        if (normals_[i] != Vec3f{}) found.push_back({mesh_.positions[i], normals_[i], velocities[i], channel[i]});
    }
    for (const Triple& triangle : mesh_.triangles) {
        const auto [a, b, c] = triangle;
        const Corners corners = corners_of(mesh_, triangle);
        const float longest = std::max(
            {length(corners[1] - corners[0]), length(corners[2] - corners[1]), length(corners[0] - corners[2])});
        const Vec3f normal = normalized(area_normal(corners), {});
        if (longest < 1.5F * spacing || normal == Vec3f{}) continue;
        const int rows = int(std::min(longest / spacing, 1000.0F)) + 1;
        for (int i = 0; i < rows; ++i) {
            for (int j = 0; i + j < rows; ++j) {
                const float u = (float(i) + 1.0F / 3) / float(rows), v = (float(j) + 1.0F / 3) / float(rows);
                const Vec3f weights{1 - u - v, u, v};
                found.push_back({blend(corners, weights), normal,
                                 blend({velocities[a], velocities[b], velocities[c]}, weights),
                                 dot(weights, Vec3f{channel[a], channel[b], channel[c]})});
            }
        }
    }
    Boundsf bounds;
    for (const Sample& sample : found) bounds.add(sample.position);
    std::vector<std::pair<std::uint64_t, std::size_t>> keys(found.size());
    for (std::size_t i = 0; i < found.size(); ++i)
        keys[i] = {sample_key((found[i].position - bounds.low) / spacing, found[i].normal), i};
    std::ranges::sort(keys);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (i == 0 || keys[i].first != keys[i - 1].first) samples_.push_back(found[keys[i].second]);
    }
    sample_area_ = std::max(1.0F, float(area / double(samples_.size() + 1)));
}

Target::Height Target::height(const Vec3f& point) const {
    const auto foot = finder_.nearest(point);
    if (!foot) return {};
    const float distance = length(foot->offset);
    Vec3f normal = foot->normal;
    // Beside a triangle, its own normal says little of the side.
    if (std::abs(dot(foot->offset, normal)) < 0.99F * distance) {
        const Triple& triangle = mesh_.triangles[foot->triangle];
        const Vec3f weights = barycentric(corners_of(mesh_, triangle), point + foot->offset);
        normal = blend({normals_[triangle[0]], normals_[triangle[1]], normals_[triangle[2]]}, weights);
    }
    const float side = dot(foot->offset, normal) > 0 ? -1 : 1;
    return {side * distance, distance > 1e-3F ? foot->offset * (-side / distance) : foot->normal};
}

}  // namespace welter::baking::fitting
