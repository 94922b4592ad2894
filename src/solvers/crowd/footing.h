#pragma once

#include "geometry/collider.h"
#include "solvers/crowd/role.h"

namespace welter {

/// The ground straight above or below a point.
struct Ground {
    float height = 0;
    /// Points upward.
    Vec3f normal;
    /// How far that point of it goes during the step.
    Vec3f move;

    /// How far a point rises that goes `way` over the level during the step, and stays on ground like this.
    [[nodiscard]] float rise_along(const Vec3f& way) const;
};

/// Whether its bounds are over or under a point. Counted, since each outcome is too random to predict.
[[nodiscard]] inline bool lies_across(const Triangle& triangle, const Vec3f& point) {
    const auto& [low, high] = triangle.bounds;
    return int(point.x >= low.x) + int(point.x <= high.x) + int(point.z >= low.z) + int(point.z <= high.z) == 4;
}

/// A triangle as ground for `point`, at the start of the step or at its end; none if it is not over or under it.
[[nodiscard]] std::optional<Ground> ground_on(const Triangle& triangle, const Vec3f& point, bool is_at_end);

/// The ground that is nearest in height to `position` at the start of the collider's step, however far, and by
/// preference a face that is wound to look up. Its height is measured from `position`.
[[nodiscard]] std::optional<Ground> find_ground(const Collider& collider, const Vec3d& position);

/// The lowest ground within `reach` above or below `position`, likewise.
[[nodiscard]] std::optional<Ground> lowest_ground(const Collider& collider, const Vec3d& position, float reach);

/// The highest ground that lies under `position` or only just over it, within `reach`, likewise.
[[nodiscard]] std::optional<Ground> ground_below(const Collider& collider, const Vec3d& position, float reach);

/// How an agent on its clip stands on the ground. It eases from step to step, so that rough ground makes no pops.
struct Footing {
    /// The plane that a foot treads on.
    struct Foot {
        /// Under the end of its leg, measured from the agent's base.
        Vec3f point;
        Vec3f normal{0, 1, 0};
    };

    /// The rise of the clip's floor for each metre along world X and Z. People stay upright, and leave it level.
    Vec3f slope;
    /// How far the body is lowered so that the legs reach. Metres.
    float crouch = 0;
    /// How far it has yet to follow its base up a step; negative for a step down. Metres.
    float lag = 0;
    /// How far it is raised to keep its bodies out of a steep slope. Metres.
    float hoist = 0;
    std::vector<Foot> feet;

    /// Leaves the body where it is when the base rises by `height`, or sinks.
    void absorb_step(float height);
};

/// One pose of a clip, to be set on the ground.
struct Stride {
    const Role& role;
    float scale;
    /// Those around the agent, measured from the point under it.
    std::span<const Triangle> triangles;
    /// Whether to take them as they are at the end of the step, or at its start.
    bool is_at_end;
    /// The turn about Y from the clip's space to the world.
    Quatf heading;
    /// Seconds since the last pose; infinite for the first.
    float duration;
    /// That of the act which plays.
    float hover;
};

/// The highest of the stride's triangles over or under `point` that is within `reach` of it.
[[nodiscard]] std::optional<Ground> ground_near(const Stride& stride, const Vec3f& point, float reach);

/// Turns and leans `pose`, from the clip's space, to stand on `base` with its feet on the ground. Where that is
/// too steep for both, a foot floats so that no body is buried.
/// Returns whether every foot has ground under it.
bool set_on_ground(const Stride& stride, const Vec3f& base, Footing& footing, std::span<Rigidf> pose);

/// The most that ground which bears an agent can rise for each metre: 70 degrees.
inline constexpr float steepest_slope = 2.75F;
/// The upward part of that slope's normal.
inline constexpr float least_upward = 0.34F;
/// The steepest ground that an agent is kept out of, whether or not it can stand there: 80 degrees.
inline constexpr float steepest_cliff = 5.7F;
inline constexpr float cliff_upward = 0.17F;

}  // namespace welter
