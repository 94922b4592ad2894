#include "solvers/soft/spine.h"

#include <map>
#include <numeric>

#include "solvers/soft/element.h"
#include "solvers/soft/hull.h"

namespace welter::soft {

Mesh Spine::dots(double time) const {
    const Curves lines = polylines(scene->curves(objects[0], time), 4);
    std::vector<std::uint32_t> own(lines.counts[curve]);
    std::iota(own.begin(), own.end(), std::accumulate(lines.counts.begin(), lines.counts.begin() + curve, 0));
    std::vector<Vec3f> positions(own.size());
    std::ranges::transform(own, positions.begin(), [&](std::uint32_t i) { return lines.positions[i]; });
    Mesh mesh{.positions = std::move(positions)};
    gather_attributes({.attributes = lines.attributes}, own, std::array{std::uint32_t(curve)}, {}, mesh);
    return mesh;
}

std::vector<Affine> Spine::joints(double time) const {
    std::vector<Affine> all;
    if (is_curve()) {
        const Affine to_world = scene->world(objects[0], time);
        for (const Vec3f& position : dots(time).positions)
            all.push_back(Affine::translation(to_world * Vec3d(position)));
        return all;
    }
    for (const ObjectId id : objects)
        all.push_back(all.empty() ? scene->world(id, time) : all.back() * scene->local(id, time));
    return all;
}

Vectors Spine::points(double time) const {
    Vectors all;
    for (const Affine& joint : joints(time)) all.push_back(joint.position);
    return all;
}

Mesh Skin::mesh(double time) const {
    Mesh whole = shape.scene->mesh(shape.id, time);
    if (faces.empty()) return whole;
    std::vector<std::uint32_t> starts(whole.face_sizes.size()), points, corners;
    std::exclusive_scan(whole.face_sizes.begin(), whole.face_sizes.end(), starts.begin(), 0U);
    std::vector<std::int32_t> numbers(whole.positions.size(), -1), sizes, new_corners;
    std::vector<Vec3f> positions;
    for (const std::uint32_t face : faces) {
        sizes.push_back(whole.face_sizes[face]);
        for (std::uint32_t corner = starts[face]; corner < starts[face] + sizes.back(); ++corner) {
            const std::int32_t point = whole.corners[corner];
            if (numbers[point] < 0) {
                numbers[point] = std::int32_t(points.size());
                points.push_back(point);
                positions.push_back(whole.positions[point]);
            }
            corners.push_back(corner);
            new_corners.push_back(numbers[point]);
        }
    }
    Mesh part{.positions = std::move(positions), .face_sizes = std::move(sizes), .corners = std::move(new_corners)};
    gather_attributes(whole, points, faces, corners, part);
    return part;
}

std::vector<std::uint32_t> Skin::point_numbers(double time) const {
    const Mesh whole = shape.scene->mesh(shape.id, time);
    std::vector<std::uint32_t> numbers(faces.empty() ? whole.positions.size() : 0), starts(whole.face_sizes.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::exclusive_scan(whole.face_sizes.begin(), whole.face_sizes.end(), starts.begin(), 0U);
    std::vector<bool> is_taken(whole.positions.size());
    for (const std::uint32_t face : faces) {
        for (const std::int32_t point : std::span(whole.corners).subspan(starts[face], whole.face_sizes[face])) {
            if (!is_taken[point]) numbers.push_back(point);
            is_taken[point] = true;
        }
    }
    return numbers;
}

Vectors Skin::points(double time) const {
    if (faces.empty()) return shape.points(time);
    const Affine to_world = shape.scene->world(shape.id, time);
    Vectors all;
    for (const Vec3f& position : mesh(time).positions) all.push_back(to_world * Vec3d(position));
    return all;
}

Station station_of(const Vectors& line, const Vec3d& place, std::span<const double> radii) {
    Station best;
    double least = infinity;
    for (std::uint32_t i = 0; i + 1 < line.size(); ++i) {
        const Vec3d along = line[i + 1] - line[i];
        const double share = std::clamp(dot(place - line[i], along) / std::max(length_squared(along), 1e-30), 0.0, 1.0);
        const double distance = length(line[i] + along * share - place);
        const double beyond = radii.empty() ? distance : distance - radii[i] - (radii[i + 1] - radii[i]) * share;
        if (beyond < least) std::tie(least, best) = std::pair(beyond, Station{i, share, distance});
    }
    return best;
}

std::vector<std::optional<Skin>> find_skins(std::span<const Spine> spines, std::span<const Shape> meshes, double time) {
    std::vector<std::optional<Skin>> skins(spines.size());
    std::vector<double> best(spines.size(), 0.4);
    std::vector<Vectors> lines;
    for (const Spine& spine : spines) lines.push_back(spine.points(time));
    for (const Shape& shape : meshes) {
        const Vectors points = shape.points(time);
        const std::vector<Triple> triangles = triangles_of(shape.scene->mesh(shape.id, time));
        for (std::size_t i = 0; i < spines.size(); ++i) {
            const double share = share_inside(lines[i], points, triangles);
            if (share > best[i]) std::tie(best[i], skins[i]) = std::pair(share, Skin{shape});
        }
    }
    std::map<ObjectId, std::vector<std::size_t>> wearers;
    for (std::size_t i = 0; i < skins.size(); ++i) {
        if (skins[i]) wearers[skins[i]->shape.id].push_back(i);
    }
    for (const auto& [id, sharing] : wearers) {
        if (sharing.size() < 2) continue;
        const Shape shape = skins[sharing[0]]->shape;
        const Mesh mesh = shape.scene->mesh(id, time);
        const Vectors points = shape.points(time);
        for (std::uint32_t face = 0, corner = 0; face < mesh.face_sizes.size(); corner += mesh.face_sizes[face++]) {
            if (mesh.face_sizes[face] == 0) continue;
            const auto distance = [&](std::size_t i) {
                return station_of(lines[i], points[mesh.corners[corner]]).distance;
            };
            skins[std::ranges::min(sharing, {}, distance)]->faces.push_back(face);
        }
        for (const std::size_t i : sharing) {
            if (skins[i]->faces.empty()) skins[i].reset();
        }
    }
    return skins;
}

}  // namespace welter::soft
