#pragma once

#include <optional>

#include "geometry/box_tree.h"
#include "geometry/closest.h"
#include "scene/scene.h"

namespace welter {

/// A scene whose meshes push and are never pushed.
struct ColliderSource {
    /// For messages.
    std::string name;
    ScenePtr scene;
    /// >= 0.
    double friction = 0.6;
    /// 0 to 1.
    double restitution = 0;
    /// The height of an endless level floor that stands in for the scene's meshes.
    std::optional<double> floor;
};

/// A collider's triangle during one step, measured from the origin of the query that found it. Both its sides collide.
struct Triangle {
    /// At the start of the step.
    Corners corners;
    /// How far each corner has gone by the end.
    Corners moves;
    /// Its plane at the start. Worked out in doubles, so it is exact however far away the corners are.
    Vec3f normal;
    float offset = 0;
    /// Around all that it sweeps.
    Boundsf bounds;
    /// The farthest that a corner gets from where it started; 0 exactly if it stays still.
    float wander = 0;
    float friction = 0;
    float restitution = 0;
    /// Whether it is part of an endless floor, under which everything is solid.
    bool is_floor = false;
    std::uint32_t piece = 0;
    std::uint32_t index = 0;

    /// Positive on the side that the normal points to.
    [[nodiscard]] float height_of(const Vec3f& point) const { return dot(normal, point) - offset; }
    [[nodiscard]] Corners corners_at_end() const {
        return {corners[0] + moves[0], corners[1] + moves[1], corners[2] + moves[2]};
    }
};

class ColliderPiece;

/// The still, moving and deforming meshes that a solver runs into, one step of time after another.
/// What a query returns depends only on the triangles in its box: not on their numbers, nor on any others.
class Collider {
public:
    explicit Collider(std::span<const ColliderSource> sources);
    ~Collider();

    /// Makes the queries answer for the step from `start` to `end` seconds, cut into `substeps` equal parts.
    void set_step(double start, double end, int substeps);

    /// Replaces `found` with the triangles that sweep through `box`, which is measured from `origin`, in the order of
    /// their coordinates. Safe on many threads, like `trace`.
    void gather(const Vec3d& origin, const Boundsf& box, std::vector<Triangle>& found) const;

    /// How far the point of a triangle with these barycentric weights has gone at the end of each substep.
    void trace(const Triangle& triangle, const Vec3f& weights, std::span<Vec3f> path) const;

private:
    std::vector<ColliderPiece> pieces_;
    std::vector<ColliderSource> floors_;
    std::vector<Boundsf> piece_bounds_;
    BoxTree tree_;
    bool is_settled_ = false;
};

}  // namespace welter
