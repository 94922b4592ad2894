#include "solvers/fracture/rind.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <map>

#include "core/disjoint_sets.h"
#include "core/error.h"
#include "core/text.h"
#include "solvers/soft/canvas.h"
#include "solvers/soft/hull.h"

namespace welter::fracture {
namespace {

/// Without those that are flat or inside out, which have no stiffness to give.
Mesh mended(const Mesh& mesh, const std::string& name, Reporter& reporter) {
    std::vector<Vec3f> nodes = mesh.positions.copy();
    nodes.insert(nodes.end(), mesh.inner_points.begin(), mesh.inner_points.end());
    std::vector<Tetrahedron> sound;
    std::vector<std::string> faulty;
    for (std::size_t i = 0; i < mesh.tetrahedra.size() / 4; ++i) {
        Tetrahedron corners;
        std::copy_n(&mesh.tetrahedra[4 * i], 4, corners.begin());
        const auto side = [&](int k) { return Vec3d(nodes[corners[k]]) - Vec3d(nodes[corners[0]]); };
        const double size = std::max({length(side(1)), length(side(2)), length(side(3))});
        if (dot(side(1), cross(side(2), side(3))) > 1e-5 * size * size * size) {
            sound.push_back(corners);
        } else {
            faulty.push_back(fmt::to_string(i + 1));
        }
    }
    if (faulty.empty()) return mesh;
    if (sound.empty()) throw InputError({}, fmt::format("all the tetrahedra of {} are flat; mesh it again", name));
    reporter.warn(
        fmt::format("{}: {} of its tetrahedra are flat or inverted, and are left out; counting from 1, they are {}",
                    name, faulty.size(), listed(faulty, 8)));
    return solid_mesh(nodes, std::move(sound));
}

}  // namespace

Rind::Rind(const Shaping& shaping, Reporter& reporter) : name(shaping.name) {
    const Scene& scene = *shaping.solid;
    std::vector<std::pair<Mesh, Affine>> meshes;
    Boundsd bounds;
    for (ObjectId id = 0; id < std::ssize(scene.objects()); ++id) {
        Mesh mesh = scene.mesh(id, shaping.time);
        if (mesh.face_sizes.empty() || !scene.visible(id, shaping.time)) continue;
        bounds.add(transformed(scene.world(id, shaping.time), bounds_of(mesh.positions)));
        meshes.emplace_back(std::move(mesh), scene.world(id, shaping.time));
    }
    // Near the origin, points keep their own coordinates.
    if (!bounds.empty() && length(bounds.center()) > 2 * length(bounds.size())) center = bounds.center();
    const auto has_tetrahedra = [](const auto& each) { return !each.first.tetrahedra.empty(); };
    const bool is_meshed = std::ranges::all_of(meshes, has_tetrahedra);
    for (auto& [mesh, place] : meshes) {
        if (!is_meshed) mesh.tetrahedra = {};
        add(std::move(mesh), Affine::translation(-center) * place, reporter);
    }
    if (triangles.empty())
        throw InputError({}, name + " has no faces that show on the first frame; use a mesh with some");
    if (!is_meshed) wind_outward();
    finder_ = soft::still_surface(points, triangles);
    Vec3d unclosed;
    double area = 0;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        unclosed += finder_.area(i, 1);
        area += length(finder_.area(i, 1));
    }
    spacing_ = std::min(std::sqrt(area / double(triangles.size())), 0.02 * length(bounds.size()));
    if (shaping.depth && (is_meshed || length(unclosed) < 1e-3 * area))
        throw InputError({}, name + " is closed already; remove its depth");
    if (shaping.depth > 1000 * length(bounds.size()))
        throw InputError({}, name + " would be over 1000 times as deep as it is wide; give its depth in metres");
    if (shaping.depth) add_underside(*shaping.depth);
    if (!shaping.depth && length(unclosed) > 0.5 * area)
        throw InputError(
            {},
            name + " is an open surface; say how far down the solid goes, as in depth = 5" +
                (sources.size() > 1 ? ", or leave out any mesh that is no part of it, with objects = [\"name\"]" : ""));
}

void Rind::add(Mesh mesh, const Affine& place, Reporter& reporter) {
    if (!mesh.tetrahedra.empty()) mesh = mended(mesh, name, reporter);
    const auto first = std::uint32_t(points.size());
    const bool is_mirrored = determinant(place.linear) < 0;
    for (const Vec3f& point : mesh.positions) points.push_back(place * Vec3d(point));
    for (std::size_t i = 0; i < mesh.inner_points.size() && !mesh.tetrahedra.empty(); ++i)
        points.push_back(place * Vec3d(mesh.inner_points[i]));
    for (std::size_t i = 0; i < mesh.tetrahedra.size(); i += 4) {
        const auto at = [&](std::size_t k) { return first + std::uint32_t(mesh.tetrahedra[i + k]); };
        tetrahedra.push_back({at(is_mirrored ? 1 : 0), at(is_mirrored ? 0 : 1), at(2), at(3)});
    }
    for (FaceTriangle face : triangulate(mesh)) {
        if (is_mirrored) std::swap(face.corners[1], face.corners[2]);
        const auto at = [&](int k) { return first + std::uint32_t(mesh.corners[face.corners[k]]); };
        if (length_squared(cross(points[at(1)] - points[at(0)], points[at(2)] - points[at(0)])) < 1e-30) continue;
        triangles.push_back({at(0), at(1), at(2)});
        origins.push_back({std::uint32_t(sources.size()), face});
    }
    sources.push_back({std::move(mesh), transposed(inverse(place.linear))});
}

void Rind::wind_outward() {
    const std::vector<Triple> wound = soft::outward(points, triangles);
    for (std::size_t i = 0; i < wound.size(); ++i) {
        if (wound[i] != triangles[i]) std::swap(origins[i].face.corners[1], origins[i].face.corners[2]);
    }
    triangles = wound;
}

void Rind::add_underside(double depth) {
    const auto count = std::uint32_t(points.size());
    std::map<std::array<double, 3>, std::uint32_t> places;
    Indices welded;
    DisjointSets sheets;
    sheets.reset(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        welded.push_back(places.try_emplace({points[i].x, points[i].y, points[i].z}, i).first->second);
        points.push_back(points[i] - Vec3d{0, depth, 0});
    }
    for (const auto& [a, b, c] : triangles) {
        sheets.join(welded[a], welded[b]);
        sheets.join(welded[a], welded[c]);
    }
    std::vector<double> upward(count);
    for (const auto& [a, b, c] : triangles)
        upward[sheets.find(welded[a])] += cross(points[b] - points[a], points[c] - points[a]).y;
    std::map<soft::Edge, int> rim;
    for (std::size_t i = 0; i < origins.size(); ++i) {
        if (upward[sheets.find(welded[triangles[i][0]])] < 0) {
            std::swap(triangles[i][1], triangles[i][2]);
            std::swap(origins[i].face.corners[1], origins[i].face.corners[2]);
        }
        const Triple own = triangles[i];
        triangles.push_back({own[0] + count, own[2] + count, own[1] + count});
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t from = welded[own[k]], to = welded[own[(k + 1) % 3]];
            rim[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    }
    for (const auto& [edge, uses] : rim) {
        if (uses == 0) continue;
        const auto [from, to] = uses > 0 ? edge : soft::Edge(edge.second, edge.first);
        triangles.push_back({to, from, from + count});
        triangles.push_back({to, from + count, to + count});
    }
    origins.resize(triangles.size());
}

soft::Hit Rind::nearest(const Vec3d& place) const { return finder_.nearest(place, 1, spacing_); }

std::vector<double> Rind::painted(const std::string& attribute, const Vectors& places) const {
    const auto has_it = [&](const Source& source) {
        return find_attribute(source.mesh.attributes, attribute) != nullptr;
    };
    const bool is_anywhere = std::ranges::any_of(sources, has_it);
    std::vector<std::vector<double>> values;
    values.reserve(sources.size());
    for (const Source& source : sources)
        values.push_back(has_it(source) || !is_anywhere ? soft::point_values(source.mesh, attribute, name)
                                                        : std::vector<double>(source.mesh.positions.size()));
    std::vector<double> found(places.size());
    tbb::parallel_for(std::size_t(0), places.size(), [&](std::size_t i) {
        const soft::Hit hit = nearest(places[i]);
        const auto& [source, face] = origins[hit.triangle];
        for (int k = 0; k < 3; ++k)
            found[i] += hit.weights[k] * values[source][sources[source].mesh.corners[face.corners[k]]];
    });
    return found;
}

}  // namespace welter::fracture
