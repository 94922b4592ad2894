#pragma once

#include "geometry/box_tree.h"
#include "geometry/triangle.h"
#include "solvers/liquid/lanes.h"

namespace welter::liquid {

/// What a particle keeps between itself and a wall. Cells.
inline constexpr float wall_gap = 0.04F;
/// The farthest that a particle goes along any axis in a step. Cells.
inline constexpr float longest_move = 4;

/// A triangle in the way of a block's liquid during a step, or an endless plane with solid behind it.
struct Panel {
    /// As `Triangle::planes`, at the start of the step and at its end.
    std::array<Four, 4> start{};
    std::array<Four, 4> end{};
    Corners corners{};
    Corners moves{};
    Boundsf bounds;
    /// Already joined with the liquid's.
    float friction = 0;
    bool is_endless = false;
    bool is_moving = false;

    [[nodiscard]] static Panel endless(const Vec3f& normal, float offset, float friction);
    /// `scale` takes the triangle's metres to cells.
    [[nodiscard]] static Panel of(const Triangle& triangle, double scale, float friction);

    [[nodiscard]] static Bearing bearing(const std::array<Four, 4>& planes, const Vec3f& point) {
        return {planes[0] * point.x + planes[1] * point.y + planes[2] * point.z - planes[3]};
    }
    [[nodiscard]] static Vec3f normal(const std::array<Four, 4>& planes) {
        return {planes[0][3], planes[1][3], planes[2][3]};
    }
    [[nodiscard]] Vec3f move_at(const Vec3f& point) const {
        return is_moving ? blend(moves, barycentric(corners, point)) : Vec3f{};
    }
    [[nodiscard]] bool is_like(const Panel& other) const;
};

/// Where a path was stopped.
struct Touch {
    /// Towards the side that it came from.
    Vec3f normal;
    /// Of the wall there, over the step.
    Vec3f move;
    float friction = 0;
};

/// All that the liquid of one block can run into during a step. Both sides of a triangle stop it.
class Barrier {
public:
    static constexpr int most_touches = 8;
    struct Touches {
        std::array<Touch, most_touches> list;
        int count = 0;
    };

    Barrier() = default;
    explicit Barrier(std::vector<Panel> panels);

    [[nodiscard]] const std::vector<Panel>& panels() const { return panels_; }
    /// A box in which no path meets any of them. It is empty if they lie all over the block.
    [[nodiscard]] Boundsf clear_box() const;
    /// Mends the end of a path so that it crosses nothing, and lies `gap` clear of what it met.
    /// Returns false if there is no such place, as between walls that have closed.
    bool sweep(const Vec3f& from, Vec3f& to, float gap, Touches& touches) const;

private:
    struct Hit {
        const Panel* panel = nullptr;
        /// 1 on the side of its normal, or else -1.
        float side = 1;
        /// When in the step, and how far the path ends on that side.
        float time = 2;
        float height = 0;
    };
    [[nodiscard]] Hit first_hit(const Vec3f& from, const Vec3f& to, float clearance) const;

    std::vector<Panel> panels_;
    /// Unused if they are few.
    BoxTree tree_;
};

}  // namespace welter::liquid
