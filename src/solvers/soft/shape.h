#pragma once

#include "scene/scene.h"
#include "solvers/soft/body.h"

namespace welter::soft {

/// The attribute in which a simulated mesh keeps its points at rest, for later passes to bind to.
inline constexpr const char* rest_attribute = "welter_rest";

/// One object of a scene.
struct Shape {
    ScenePtr scene;
    ObjectId id = no_object;

    [[nodiscard]] const Object& object() const { return scene->objects()[id]; }
    [[nodiscard]] bool is_still() const { return object().change == Change::none && !scene->moves(id); }
    /// In the world.
    [[nodiscard]] Vectors points(double time) const;
    /// The same for a mesh at rest, if it says where that is.
    [[nodiscard]] Vectors rest_points(double time) const;
    /// Throws InputError, with no place, if its topology changes.
    void require_constant_topology() const;
};

[[nodiscard]] std::vector<Triple> triangles_of(const Mesh& mesh);
[[nodiscard]] Boundsd bounds_of(const Vectors& points);
/// Each once, with its lower end first.
[[nodiscard]] std::vector<Edge> edges_of(const std::vector<Triple>& triangles);
/// The middle one of some values, or 0 if there are none.
[[nodiscard]] double median(std::vector<double> values);

}  // namespace welter::soft
