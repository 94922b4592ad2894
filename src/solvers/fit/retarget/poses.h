#pragma once

#include "solvers/fit/retarget/joint_map.h"

namespace welter::retarget {

/// The frames of a figure: where each joint is, and how it has turned from its stance, both in model space.
class Poses {
public:
    /// In its stance throughout. Keeps a reference to `build`, as the other does.
    Poses(const Build& build, std::size_t frames, double rate);
    /// Those of a clip on the build's skeleton, moved by `placement`.
    Poses(const Build& build, const Clip& clip, const Rigidd& placement);

    [[nodiscard]] const Build& build() const { return *build_; }
    [[nodiscard]] std::size_t frame_count() const { return poses_.size() / build_->stance.size(); }
    [[nodiscard]] double rate() const { return rate_; }

    [[nodiscard]] Vec3d point(std::size_t frame, int joint) const { return Vec3d(at(frame, joint).position); }
    [[nodiscard]] Quatd turn(std::size_t frame, int joint) const { return Quatd(at(frame, joint).rotation); }
    /// Where a joint has taken a point of the stance.
    [[nodiscard]] Vec3d carried(std::size_t frame, int joint, const Vec3d& from) const {
        return point(frame, joint) + turn(frame, joint) * (from - build_->point(joint));
    }
    /// The height of the lowest flesh of some joints; infinite if they have none.
    [[nodiscard]] double lowest(std::size_t frame, std::span<const int> joints) const;

    void set_turn(std::size_t frame, int joint, const Quatd& turn) {
        poses_[frame * build_->stance.size() + joint].rotation = Quatf(normalized(turn));
    }
    /// Hangs each joint on its holder as that has turned, with the top joint at `top`.
    void assemble(std::size_t frame, const Vec3d& top);
    void shift(std::size_t frame, const Vec3d& by) { assemble(frame, point(frame, build_->order.front()) + by); }

    /// With each joint in its parent's space.
    [[nodiscard]] Clip clip(std::string name) const;

private:
    [[nodiscard]] const Rigidf& at(std::size_t frame, int joint) const {
        return poses_[frame * build_->stance.size() + joint];
    }

    const Build* build_;
    double rate_;
    std::vector<Rigidf> poses_;
};

/// What draws one value of a series, and the way from it to the next.
struct Pull {
    Vec3d value;
    /// > 0.
    double weight = 1;
    Vec3d change;
    /// Against a weight of 1, the square of the frames over which the series follows `change` and not `value`.
    double stiffness = 0;
};

/// The series that gives way least to all its pulls. One that `is_cyclic` ends as it begins.
[[nodiscard]] std::vector<Vec3d> relaxed(std::vector<Pull> pulls, bool is_cyclic);

/// The value that a tenth of them lie below.
[[nodiscard]] double low_among(std::vector<double> values);

/// For each frame, near 1 if a joint is at rest and near 0 if it moves faster than `speed`.
[[nodiscard]] std::vector<double> stillness(const Poses& poses, int joint, const Vec3d& point, double speed);

}  // namespace welter::retarget
