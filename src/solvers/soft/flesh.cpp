#include "solvers/soft/flesh.h"

#include <fmt/format.h>

#include <numeric>

#include "solvers/soft/binding.h"
#include "solvers/soft/canvas.h"
#include "solvers/soft/hull.h"
#include "solvers/soft/tissue.h"

namespace welter::soft {
namespace {

/// About five across its thickness, unless that makes over some 2,000 cells within it or on it. Throws if `given` makes
/// too many.
double cell_size_for(const Vectors& points, const std::vector<Triple>& triangles, std::optional<double> given,
                     const std::string& name) {
    const Vec3d middle = bounds_of(points).center();
    double area = 0, volume = 0;
    for (const auto& [a, b, c] : triangles) {
        const Vec3d twice = cross(points[b] - points[a], points[c] - points[a]);
        area += length(twice) / 2;
        volume += dot(twice, points[a] - middle) / 6;
    }
    double size = std::max(0.8 * std::abs(volume) / area, std::sqrt(area / 1500));
    while (std::abs(volume) > 2000 * size * size * size) size *= 1.05;
    // Factoring takes memory that grows faster than the mesh.
    constexpr double most_cells = 200'000;
    if (given && std::max(std::abs(volume) / *given, area) / squared(*given) > most_cells) {
        throw InputError(
            {},
            fmt::format("a cell_size of {:g} gives {} over a million tetrahedra; use about {:.2g}, or check its unit",
                        *given, name, size));
    }
    return given.value_or(size);
}

std::vector<Edge> edges_within(const Tetrahedra& mesh) {
    std::vector<Triple> faces;
    for (const auto& [a, b, c, d] : mesh.corners) faces.insert(faces.end(), {{a, b, c}, {a, b, d}, {a, c, d}});
    return edges_of(faces);
}

/// For each node, an artist's point near it, in its own part.
std::vector<std::uint32_t> nearest_points(const Body& body, const std::vector<Edge>& edges,
                                          const std::vector<Edge>& parents) {
    const std::size_t shown = body.hull.proxies.size();
    std::vector<std::uint32_t> points(body.rest.size());
    std::vector<double> firmest(points.size());
    for (std::uint32_t i = 0; i < body.hull.points.size(); ++i) {
        std::uint32_t source = i;
        while (source >= shown) {
            const auto [a, b] = parents[source - shown];
            source =
                length(body.hull.rest[a] - body.hull.rest[i]) < length(body.hull.rest[b] - body.hull.rest[i]) ? a : b;
        }
        const auto& [nodes, weights] = body.hull.points[i];
        for (int k = 0; k < 4; ++k) {
            if (weights[k] > firmest[nodes[k]])
                std::tie(firmest[nodes[k]], points[nodes[k]]) = std::pair(weights[k], source);
        }
    }
    std::vector<bool> is_known(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) is_known[i] = firmest[i] > 0.01;
    const Flood flood(body.rest, edges, is_known);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = points[flood.seeds[i]];
    return points;
}

/// Only the core about the skeleton is tied, so that the flesh around it is free to bulge and to wobble. Each node of
/// it is sprung for the mass that is nearest to it.
std::vector<double> core_masses(const Body& body, const Binding& binding, const std::vector<Edge>& edges,
                                double cell_size) {
    std::vector<bool> is_core;
    const double nearest = std::ranges::min(binding.hits(), {}, &Hit::distance).distance;
    for (const Hit& hit : binding.hits()) is_core.push_back(hit.distance <= nearest + 0.9 * cell_size);
    const Flood flood(body.rest, edges, is_core);
    std::vector<double> masses(body.rest.size());
    for (std::size_t i = 0; i < masses.size(); ++i) masses[flood.seeds[i]] += body.masses[i];
    return masses;
}

/// The nodes in the areas, and those that carry a point of the artist's that is.
std::vector<bool> flesh_pins(const Canvas& canvas, const Hull& hull, const std::vector<Area>& areas) {
    Canvas surface{canvas.name, canvas.time, {}, {}, canvas.mesh, std::vector<std::uint32_t>(hull.proxies.size())};
    std::iota(surface.sources.begin(), surface.sources.end(), 0);
    for (const std::uint32_t point : surface.sources) surface.places.push_back(hull.points[point].of(canvas.places));
    const std::vector<bool> held = surface.chosen(areas);
    std::vector<bool> pins = canvas.chosen(areas);
    for (std::size_t i = 0; i < 4 * held.size(); ++i) {
        if (held[i / 4] && hull.points[i / 4].weights[i % 4] > 1e-4) pins[hull.points[i / 4].nodes[i % 4]] = true;
    }
    return pins;
}

Vectors joined_points(const std::vector<Shape>& shapes, double time, bool is_at_rest) {
    Vectors all;
    for (const Shape& shape : shapes)
        std::ranges::copy(is_at_rest ? shape.rest_points(time) : shape.points(time), std::back_inserter(all));
    return all;
}

std::vector<Triple> joined_triangles(const std::vector<Shape>& shapes, double time) {
    std::vector<Triple> all;
    std::uint32_t first = 0;
    for (const Shape& shape : shapes) {
        shape.require_constant_topology();
        const Mesh mesh = shape.scene->mesh(shape.id, time);
        for (const auto& [a, b, c] : triangles_of(mesh)) all.push_back({first + a, first + b, first + c});
        first += std::uint32_t(mesh.positions.size());
    }
    return all;
}

}  // namespace

Element make_flesh(const std::string& name, const Shape& envelope, const std::vector<Shape>& skeleton,
                   const BindTime& bind, const Settings& settings, double first_time) {
    envelope.require_constant_topology();
    const Mesh drawn = envelope.scene->mesh(envelope.id, bind.time);
    const Vectors rest = envelope.points(bind.time);
    Element element;
    Body& body = element.body;
    Hull& hull = body.hull = {.rest = rest, .triangles = outward(rest, triangles_of(drawn)), .is_solid = true};
    if (hull.triangles.empty()) throw InputError({}, name + " has no face with an area; leave it out with objects");
    const double cell_size = cell_size_for(rest, hull.triangles, settings.cell_size, name);
    const std::vector<Edge> parents = refine(hull.rest, hull.triangles, 1.6 * cell_size);
    const Tetrahedra mesh = tetrahedralize(hull.rest, hull.triangles, cell_size);
    for (const auto& [tetrahedron, weights] : mesh.embeddings)
        hull.points.push_back({mesh.corners[tetrahedron], weights});
    hull.spacing = cell_size;
    choose_probes(hull, rest.size());
    element.tetrahedra = mesh.corners.size();
    body.rest = mesh.nodes;

    const std::vector<Shape> drivers = skeleton.empty() ? std::vector{envelope} : skeleton;
    std::shared_ptr<const Binding> binding;
    if (!skeleton.empty() || envelope.object().change != Change::none) {
        binding = std::make_shared<Binding>(joined_points(drivers, bind.time, bind.is_at_rest && !skeleton.empty()),
                                            joined_triangles(drivers, bind.time), body.rest);
        body.targets = [binding, drivers](double time) { return binding->riders(joined_points(drivers, time, false)); };
    } else {
        body.targets = [envelope, nodes = body.rest,
                        back = inverse(envelope.scene->world(envelope.id, bind.time))](double time) {
            const Affine move = envelope.scene->world(envelope.id, time) * back;
            Vectors moved = nodes;
            for (Vec3d& node : moved) node = move * node;
            return moved;
        };
    }

    Canvas canvas{name, first_time, body.targets(first_time), edges_within(mesh), drawn};
    canvas.sources = nearest_points(body, canvas.edges, parents);
    body.pins = flesh_pins(canvas, hull, settings.pin.value_or(std::vector<Area>()));
    canvas.dress(body, settings, skeleton.empty() ? 0 : 20, cell_size / 20);
    // Its preconditioner is inexact, so the last of the residual is dear; and the next step carries on with it.
    body.tolerance *= 3;
    const std::vector<double>& volumes = body.volumes = node_volumes(mesh);
    body.masses = canvas.dial(settings.density.value_or(1000), 1e-3).at(0, volumes.size());
    for (std::size_t i = 0; i < volumes.size(); ++i) body.masses[i] *= volumes[i];
    body.tied_masses = skeleton.empty() ? body.masses : core_masses(body, *binding, canvas.edges, cell_size);
    body.material = tissue_material(mesh, body.pins, canvas.dial(settings.young, 1e-4), settings.poisson);

    element.scene = deforming_scene(name, envelope, first_time, rest);
    return element;
}

}  // namespace welter::soft
