#include "bake/motion/body.h"

#include <unordered_map>

#include "core/disjoint_sets.h"

namespace welter::baking {
namespace {

constexpr double edges_between_samples = 2;
constexpr double edges_across_cell = 3.5;
constexpr std::uint32_t body_tiers = 7;
constexpr std::uint32_t no_sample = ~0U;

/// Small enough that sums of squares stay finite.
bool is_tame(const Vec3f& vector) { return length_squared(vector) < 1e30F; }

/// What the triangles say about each position.
struct Surroundings {
    Vectors normals;
    std::vector<float> longest_edges;
    /// The sum of the sides that face it: along an open edge, and else about zero.
    Vectors rims;
    /// The median; > 0.
    double usual_edge = 1;
};

Surroundings surroundings_of(const TriangleMesh& mesh) {
    Surroundings around{Vectors(mesh.positions.size()), std::vector<float>(mesh.positions.size()),
                        Vectors(mesh.positions.size())};
    std::vector<Vec3d> areas(mesh.positions.size());
    std::vector<double> edges;
    for (const Triple& triangle : mesh.triangles) {
        if (!std::ranges::all_of(triangle, [&](std::uint32_t i) { return is_tame(mesh.positions[i]); })) continue;
        const Vec3d a(mesh.positions[triangle[0]]), b(mesh.positions[triangle[1]]), c(mesh.positions[triangle[2]]);
        const Vec3d sides{length(b - a), length(c - b), length(a - c)}, area = cross(b - a, c - a);
        if (sides != Vec3d{}) edges.push_back((sides.x + sides.y + sides.z) / 3);
        around.rims[triangle[0]] += Vec3f(c - b);
        around.rims[triangle[1]] += Vec3f(a - c);
        around.rims[triangle[2]] += Vec3f(b - a);
        for (const std::uint32_t i : triangle) {
            areas[i] += area;
            around.longest_edges[i] = std::max(around.longest_edges[i], float(std::max({sides.x, sides.y, sides.z})));
        }
    }
    std::ranges::transform(areas, around.normals.begin(),
                           [](const Vec3d& area) { return Vec3f(normalized(area, {})); });
    if (edges.empty()) {
        Boundsd bounds;
        for (const Vec3f& position : mesh.positions) {
            if (is_tame(position)) bounds.add(Vec3d(position));
        }
        edges = {bounds.empty() ? 1 : length(bounds.size()) / std::sqrt(double(mesh.positions.size())) / 4};
    }
    const auto median = edges.begin() + std::ptrdiff_t(edges.size() / 2);
    std::ranges::nth_element(edges, median);
    around.usual_edge = std::max(*median, 1e-12);
    return around;
}

/// Gathers the positions that share a cube, keeping the two sides of a sheet apart. Returns each one's group, and gives
/// a member of each group to `firsts`.
std::vector<std::uint32_t> group_positions(const Array<Vec3f>& positions, const Vectors& normals, double width,
                                           std::vector<std::uint32_t>& firsts) {
    std::unordered_map<std::uint64_t, std::array<std::uint32_t, 2>> cubes(positions.size() / 2);
    std::vector<std::uint32_t> groups(positions.size(), no_sample);
    for (std::uint32_t i = 0; i < positions.size(); ++i) {
        if (!is_tame(positions[i])) continue;
        std::uint64_t key = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double place = std::clamp(std::floor(positions[i][axis] / width), -1e18, 1e18);
            key = (key + std::uint64_t(std::int64_t(place))) * 0x9E3779B97F4A7C15;
        }
        auto& sides = cubes.try_emplace(key, std::array{no_sample, no_sample}).first->second;
        std::uint32_t& group = sides[sides[0] != no_sample && dot(normals[firsts[sides[0]]], normals[i]) < 0];
        if (group == no_sample) {
            group = std::uint32_t(firsts.size());
            firsts.push_back(i);
        }
        groups[i] = group;
    }
    return groups;
}

/// Makes each group's member the one nearest its middle.
void choose_middles(const Array<Vec3f>& positions, std::span<const std::uint32_t> groups,
                    std::span<std::uint32_t> members) {
    std::vector<Vec3d> sums(members.size());
    std::vector<double> counts(members.size());
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (groups[i] == no_sample) continue;
        sums[groups[i]] += Vec3d(positions[i]);
        ++counts[groups[i]];
    }
    for (std::uint32_t i = 0; i < groups.size(); ++i) {
        if (groups[i] == no_sample) continue;
        const Vec3d middle = sums[groups[i]] / counts[groups[i]];
        std::uint32_t& member = members[groups[i]];
        if (length_squared(Vec3d(positions[i]) - middle) < length_squared(Vec3d(positions[member]) - middle))
            member = i;
    }
}

std::vector<std::uint32_t> parts_of_groups(const Array<Triple>& triangles, std::span<const std::uint32_t> groups,
                                           std::size_t count) {
    DisjointSets sets;
    sets.reset(count);
    for (const auto& [a, b, c] : triangles) {
        if (std::max({groups[a], groups[b], groups[c]}) == no_sample) continue;
        sets.join(groups[a], groups[b]);
        sets.join(groups[a], groups[c]);
    }
    std::vector<std::uint32_t> parts(count);
    for (std::uint32_t i = 0, next = 0; i < count; ++i) parts[i] = sets.find(i) == i ? next++ : parts[sets.find(i)];
    return parts;
}

std::vector<Part> measure_parts(const TriangleMesh& mesh, std::span<const std::uint32_t> groups,
                                std::span<const std::uint32_t> part_of_group) {
    const std::size_t count = part_of_group.empty() ? 0 : std::ranges::max(part_of_group) + 1;
    std::vector<Vec3d> moments(count);
    std::vector<double> areas(count);
    for (const auto& [i, j, k] : mesh.triangles) {
        if (std::max({groups[i], groups[j], groups[k]}) == no_sample) continue;
        const Vec3d a(mesh.positions[i]), b(mesh.positions[j]), c(mesh.positions[k]);
        const double area = length(cross(b - a, c - a)) / 2;
        moments[part_of_group[groups[i]]] += (a + b + c) * (area / 3);
        areas[part_of_group[groups[i]]] += area;
    }
    std::vector<Part> parts(count);
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (groups[i] != no_sample) parts[part_of_group[groups[i]]].center = mesh.positions[i];
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (areas[i] > 0) parts[i] = {Vec3f(moments[i] / areas[i]), float(std::sqrt(areas[i] / (4 * pi)))};
    }
    return parts;
}

/// A position to sample, and the normal to give it.
struct SampleChoice {
    std::uint32_t position;
    Vec3f normal;
};

/// One for each group that an open edge runs through. The two sides of a mere seam cancel out.
std::vector<SampleChoice> rim_samples(const Surroundings& around, std::span<const std::uint32_t> groups,
                                      std::vector<std::uint32_t> members) {
    Vectors sums(members.size());
    for (std::uint32_t i = 0; i < groups.size(); ++i) {
        if (groups[i] == no_sample) continue;
        sums[groups[i]] += around.rims[i];
        if (length_squared(around.rims[i]) > length_squared(around.rims[members[groups[i]]])) members[groups[i]] = i;
    }
    std::vector<SampleChoice> choices;
    for (std::size_t group = 0; group < members.size(); ++group) {
        const std::uint32_t i = members[group];
        if (length(sums[group]) > 0.5 * around.usual_edge)
            choices.push_back({i, normalized(cross(around.normals[i], sums[group]), {})});
    }
    return choices;
}

}  // namespace

Body body_of(const Snapshot& frame) {
    const TriangleMesh& mesh = frame.mesh;
    const Surroundings around = surroundings_of(mesh);
    Body body{frame.time, float(edges_between_samples * around.usual_edge), edges_across_cell * around.usual_edge};
    std::vector<std::uint32_t> members;
    const std::vector<std::uint32_t> groups = group_positions(mesh.positions, around.normals, body.spacing, members);
    choose_middles(mesh.positions, groups, members);
    const std::vector<std::uint32_t> part_of_group = parts_of_groups(mesh.triangles, groups, members.size());
    body.parts = measure_parts(mesh, groups, part_of_group);

    std::vector<SampleChoice> choices = rim_samples(around, groups, members);
    choices.reserve(choices.size() + members.size());
    for (const std::uint32_t i : members) choices.push_back({i, around.normals[i]});
    const bool has_velocities = frame.velocities.size() == mesh.positions.size();
    std::vector<Vec3d> places;
    places.reserve(choices.size());
    for (const auto& [i, normal] : choices) {
        places.emplace_back(mesh.positions[i]);
        body.positions.push_back(mesh.positions[i]);
        body.normals.push_back(normal);
        body.radii.push_back(0.75F * std::max(body.spacing, around.longest_edges[i]));
        body.part_numbers.push_back(part_of_group[groups[i]]);
        if (has_velocities) body.velocities.push_back(is_tame(frame.velocities[i]) ? frame.velocities[i] : Vec3f{});
    }
    if (std::ranges::all_of(body.velocities, [](const Vec3f& velocity) { return velocity == Vec3f{}; }))
        body.velocities.clear();
    body.lattice = lattice_around(places, body_tiers, body.cell);
    return body;
}

}  // namespace welter::baking
