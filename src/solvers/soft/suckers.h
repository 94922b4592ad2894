#pragma once

#include "solvers/soft/canvas.h"
#include "solvers/soft/element.h"

namespace welter::soft {

/// The mesh that suckers ride, and whether they were placed on it at rest or as it lies at `time`.
struct Host {
    Shape shape;
    double time = 0;
    bool is_at_rest = true;

    [[nodiscard]] Vectors bind_points() const { return is_at_rest ? shape.rest_points(time) : shape.points(time); }
    [[nodiscard]] Canvas canvas(const std::string& name, double first_time) const;
};

/// The triangle of a sucker that is `size` across, with its mouth `height` off the surface.
[[nodiscard]] std::array<Vec3d, 3> sucker_at(const Vec3d& place, const Vec3d& normal, double size, double height);

/// The height of a model for each metre across. It stands on its lowest point, with its mouth up.
[[nodiscard]] double model_height(const std::vector<Shape>& model, double time);

/// Triangles on springs, each of which sticks by its middle. `corners` has three for each. Each carries a copy of the
/// meshes of `model`, whose foot stays on the host while its mouth clings.
[[nodiscard]] Element make_suckers(const std::string& name, const Host& host, const Vectors& corners,
                                   const std::vector<Shape>& model, const Settings& settings, double first_time);

}  // namespace welter::soft
