#pragma once

#include <optional>

#include "geometry/box_tree.h"
#include "geometry/triangle.h"
#include "scene/scene.h"

namespace welter {

/// A scene whose meshes push and are never pushed.
struct ColliderSource {
    ScenePtr scene;
    /// >= 0.
    double friction = 0.6;
    /// 0 to 1.
    double restitution = 0;
    /// The height of an endless level floor that stands in for the scene's meshes.
    std::optional<double> floor;
};

class ColliderPiece;

/// The still, moving and deforming meshes that a solver runs into, one step of time after another.
/// What a query returns depends only on the triangles in its box: not on their numbers, nor on any others.
class Collider {
public:
    explicit Collider(std::span<const ColliderSource> sources);
    ~Collider();

    /// Makes the queries answer for the step from `start` to `end` seconds, cut into `substeps` equal parts.
    /// Steps may come in any order, and going back a few frames reads nothing again.
    void set_step(double start, double end, int substeps);

    /// Whether no step will find it different from another.
    [[nodiscard]] bool never_changes() const;

    /// Whether any mesh that shows in the step is made of closed pieces.
    [[nodiscard]] bool has_solids() const { return has_solids_; }

    /// Replaces `found` with the triangles that sweep through `box`, which is measured from `origin`, in the order of
    /// their coordinates. Safe on many threads, like `trace`.
    void gather(const Vec3d& origin, const Boundsf& box, std::vector<Triangle>& found) const;

    /// How far a point of a triangle has gone at the end of each substep.
    void trace(const Triangle& triangle, const Vec3f& point, std::span<Vec3f> path) const;

private:
    std::vector<ColliderPiece> pieces_;
    std::vector<ColliderSource> floors_;
    std::vector<Boundsf> piece_bounds_;
    BoxTree tree_;
    bool is_settled_ = false;
    bool has_solids_ = false;
};

}  // namespace welter
