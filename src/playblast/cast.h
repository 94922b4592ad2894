#pragma once

#include <span>

#include "playblast/image.h"
#include "scene/scene.h"

namespace welter {

/// A mesh, a point cloud or some curves, with what decides how it is drawn.
struct Drawable {
    ObjectId id = no_object;
    /// Whether it is the same at all times, visibility included.
    bool still = true;
    /// Whether it belongs to the action, and not to the scenery.
    bool actor = false;
    /// For wherever it has no colour of its own.
    Color color;
};

/// Who is in a scene. An element is an object one level below the top, with all under it: an agent, or a piece of
/// ground. The actors are the elements that move, less those that dwarf the others; if none moves, any may be one.
struct Cast {
    std::vector<Drawable> drawables;
    /// The diagonal of a typical actor. Metres, > 0.
    double figure_size = 1;

    [[nodiscard]] std::vector<Drawable> actors() const;
    [[nodiscard]] std::vector<Drawable> scenery() const;
};

/// Elements are measured at the first of `times` at which they show.
[[nodiscard]] Cast cast_of(const Scene& scene, std::span<const double> times);

/// The box around a shape in the world; empty while it is hidden.
[[nodiscard]] Boundsd world_bounds(const Scene& scene, ObjectId id, double time);

/// One element of a "Cd" attribute. A single number is a grey.
[[nodiscard]] Color color_at(const Attribute& colors, std::size_t element);

/// The numeric attribute of that name, or null.
[[nodiscard]] const Attribute* find_numbers(const std::vector<Attribute>& attributes, std::string_view name);

}  // namespace welter
