#pragma once

#include "scene/mesh.h"
#include "solvers/soft/settings.h"

namespace welter::soft {

/// For each node, the nearest of some seeds along the edges, and how far that is; infinitely, if none can be reached.
struct Flood {
    std::vector<std::uint32_t> seeds;
    std::vector<double> distances;

    Flood(const Vectors& places, const std::vector<Edge>& edges, const std::vector<bool>& is_seed);
};

/// A numeric attribute's first component on each point. Throws InputError, with no place, if `owner` has none.
[[nodiscard]] std::vector<double> point_values(const Mesh& mesh, const std::string& attribute,
                                               const std::string& owner);

/// The nodes of an element on the first frame, on which settings are painted. Throws InputError, with no place, for an
/// attribute that it lacks or a ramp with no root.
struct Canvas {
    std::string name;
    double time = 0;
    Vectors places;
    std::vector<Edge> edges;
    /// The artist's, and for each node the point of it whose attributes it takes.
    Mesh mesh;
    std::vector<std::uint32_t> sources;
    std::vector<bool> root;

    [[nodiscard]] std::vector<double> weights(const Area& area) const;
    /// The nodes that are at least half in any of them.
    [[nodiscard]] std::vector<bool> chosen(const std::vector<Area>& areas) const;
    /// Its paint is no less than `least`.
    [[nodiscard]] Dial dial(const Amount& amount, double least = 0) const;
    /// Sets the root, and then all of a body that is alike for every kind. Its pins and hull must be there.
    void dress(Body& body, const Settings& settings, double usual_follow, double usual_thickness);
};

}  // namespace welter::soft
