#include "solvers/soft/strip.h"

#include <fmt/format.h>

#include <numeric>

#include "solvers/soft/exposure.h"

namespace welter::soft {
namespace {

/// Those with an area, each turned so that its longest side, which in a quad is the diagonal, is its second.
std::vector<Triple> woven_triangles(const Vectors& rest, std::vector<Triple> triangles) {
    std::erase_if(triangles, [&](const Triple& t) {
        const Vec3d a = rest[t[1]] - rest[t[0]], b = rest[t[2]] - rest[t[0]];
        return !(length(cross(a, b)) > 1e-5 * std::max({length_squared(a), length_squared(b), 1e-20}));
    });
    for (Triple& t : triangles) {
        const int corner = std::ranges::max(
            {0, 1, 2}, {}, [&](int k) { return length_squared(rest[t[(k + 1) % 3]] - rest[t[(k + 2) % 3]]); });
        std::ranges::rotate(t, t.begin() + corner);
    }
    return triangles;
}

/// Each face's area, shared evenly among its corners.
std::vector<double> point_areas(const Mesh& mesh, const Vectors& points) {
    std::vector<double> areas(points.size()), of_face(mesh.face_sizes.size());
    for (const FaceTriangle& each : triangulate(mesh)) {
        const auto corner = [&](int k) { return points[mesh.corners[each.corners[k]]]; };
        of_face[each.face] += length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
    }
    for (std::size_t face = 0, corner = 0; face < of_face.size(); ++face) {
        for (std::int32_t k = 0; k < mesh.face_sizes[face]; ++k)
            areas[mesh.corners[corner++]] += of_face[face] / mesh.face_sizes[face];
    }
    return areas;
}

void check_guide(const std::string& name, const Mesh& mesh, const Shape& guide, double time) {
    guide.require_constant_topology();
    const Mesh other = guide.scene->mesh(guide.id, time);
    if (other.positions.size() == mesh.positions.size() && other.corners == mesh.corners &&
        other.face_sizes == mesh.face_sizes)
        return;
    const bool counts_agree =
        other.positions.size() == mesh.positions.size() && other.face_sizes.size() == mesh.face_sizes.size();
    throw InputError(
        {},
        fmt::format(
            "the guide {} has another topology than the strip {}: {}; make the guide by deforming a copy of the strip",
            guide.scene->path(guide.id), name,
            counts_agree ? "its faces join other points"
                         : fmt::format("{} points and {} faces, against {} and {}", other.positions.size(),
                                       other.face_sizes.size(), mesh.positions.size(), mesh.face_sizes.size())));
}

}  // namespace

Hull sheet_hull(const Vectors& rest, const std::vector<Triple>& triangles) {
    Hull hull{.rest = rest, .triangles = triangles};
    for (std::uint32_t i = 0; i < rest.size(); ++i) {
        hull.points.push_back({{i, i, i, i}});
        hull.proxies.push_back(i);
    }
    hull.stickers = hull.proxies;
    std::vector<double> lengths;
    std::vector<Edge> sides;
    for (const auto& [a, b, c] : triangles) sides.insert(sides.end(), {std::minmax(a, b), std::minmax(a, c)});
    std::ranges::sort(sides);
    sides.erase(std::ranges::unique(sides).begin(), sides.end());
    lengths.reserve(sides.size());
    for (const auto& [a, b] : sides) lengths.push_back(length(rest[a] - rest[b]));
    hull.spacing = median(lengths);
    // The middles keep one edge from slipping through another. Fine cloth has no need of them.
    const double short_enough = length(bounds_of(rest).size()) / 100;
    for (const auto& [a, b] : sides) {
        if (length(rest[a] - rest[b]) < short_enough) continue;
        hull.points.push_back({{a, b, a, a}, {0.5, 0.5, 0, 0}});
        hull.rest.push_back(lerp(rest[a], rest[b], 0.5));
    }
    hull.probes.resize(hull.points.size());
    std::iota(hull.probes.begin(), hull.probes.end(), 0);
    return hull;
}

void weave(Cloth cloth, const std::vector<double>& areas, double length, Canvas& canvas, const Settings& settings,
           Body& body) {
    body.rest = cloth.rest;
    body.pins = cloth.pins;
    canvas.edges = edges_of(cloth.triangles);
    canvas.dress(body, settings, 2, length / (body.hull.skin ? 1000 : 200));
    const double area = std::accumulate(areas.begin(), areas.end(), 0.0);
    body.masses = canvas.dial(settings.density.value_or(1), 1e-3).at(0, areas.size());
    for (std::size_t i = 0; i < areas.size(); ++i)
        body.masses[i] *= std::max(areas[i], 1e-6 * area / double(areas.size()));
    body.tied_masses = body.masses;
    for (const double own : areas) body.volumes.push_back(own * std::max(body.thickness, least_sheet_depth));

    // By default a wave of stretch runs its length in a hundredth of a second, and against springs of 2 Hz a bend
    // spreads over about its width.
    const double density = std::accumulate(body.masses.begin(), body.masses.end(), 0.0) / area;
    const double spread =
        cloth.spine.empty() ? std::min(area / length, length / 15) : std::max(length / 10, 1.5 * area / length);
    cloth.stretch = canvas.dial(settings.stretch_stiffness.value_or(density * squared(100 * length)), 1e-6);
    cloth.shear = settings.shear_stiffness ? canvas.dial(*settings.shear_stiffness) : cloth.stretch;
    cloth.bend = canvas.dial(settings.bend_stiffness.value_or(density * squared(4 * pi * spread * spread)));
    body.material = cloth_material(std::move(cloth));
}

Element make_strip(const std::string& name, const Shape& animation, const std::optional<Shape>& guide,
                   const Settings& settings, double first_time) {
    animation.require_constant_topology();
    const Mesh mesh = animation.scene->mesh(animation.id, first_time);
    const Vectors rest = animation.points(first_time);
    Cloth cloth{rest, woven_triangles(rest, triangles_of(mesh))};
    if (cloth.triangles.empty())
        throw InputError({}, name + " has no face with an area on the first frame; leave it out with objects");
    if (guide) {
        check_guide(name, mesh, *guide, first_time);
        cloth.guide = [guide](double time) { return guide->points(time); };
    }
    Element element{{.targets = [animation](double time) { return animation.points(time); },
                     .hull = sheet_hull(rest, cloth.triangles)}};
    Canvas canvas{name, first_time, rest, {}, mesh, element.body.hull.proxies};
    cloth.pins = canvas.chosen(settings.pin.value_or(std::vector<Area>()));
    weave(std::move(cloth), point_areas(mesh, rest), length(bounds_of(rest).size()), canvas, settings, element.body);
    element.scene = deforming_scene(name, animation, first_time, rest);
    return element;
}

}  // namespace welter::soft
