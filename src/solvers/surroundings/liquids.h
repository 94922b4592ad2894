#pragma once

#include <optional>
#include <span>

#include "scene/scene.h"
#include "solvers/surroundings/moment.h"

namespace welter {

/// A scene whose meshes bound a liquid, or, if it has none, whose points are one. It pushes and is never pushed.
struct LiquidSource {
    ScenePtr scene;
    /// Unless an object has its own, as the attribute "density". kg/m³, > 0.
    double density = 1000;
    /// Of each point, in place of the attribute "widths". With neither it follows from their spacing. Metres, > 0.
    std::optional<double> width;
};

/// How much of a short upright line is in liquid.
struct Wetness {
    /// 0 to 1. At 0 the rest tells nothing.
    double share = 0;
    /// The mean over that share, in simulated time. m/s.
    Vec3d velocity;
    /// kg/m³.
    double density = 0;
    /// Whether the liquid's top is on the line.
    bool has_waterline = false;
};

/// The liquids that a solver's bodies are in, one step after another. What a query gives depends only on the liquid
/// above and below its point: not on the order of sources, objects, triangles or particles, nor on earlier steps.
class Liquids {
public:
    explicit Liquids(std::span<const LiquidSource> sources);
    ~Liquids();

    /// Makes the queries answer for the start of a step. They are safe on many threads.
    void set_step(const Moment& moment);

    /// False only if all within `box` is dry. Far from any liquid it costs a few comparisons.
    [[nodiscard]] bool may_reach(const Boundsd& box) const;
    /// Of the line that reaches `half_height` above and below a point, > 0. Where liquids overlap, the wettest.
    [[nodiscard]] Wetness at(const Vec3d& point, double half_height) const;

private:
    struct Track;
    std::vector<Track> tracks_;
    Moment moment_;
};

}  // namespace welter
