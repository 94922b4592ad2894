#pragma once

#include "scene/model.h"
#include "solvers/crowd/motion.h"

namespace welter::motion {

/// From the space of a stance to the space that it stands in.
[[nodiscard]] inline Rigidd frame_of(const Stance& stance) {
    return {stance.position, Quatd::about({0, 1, 0}, stance.heading)};
}
[[nodiscard]] inline Vec3d level(const Vec3d& vector) { return {vector.x, 0, vector.z}; }
[[nodiscard]] inline double heading_of(const Vec3d& direction) { return trig::atan2(direction.x, direction.z); }
/// The same angle, from -pi to pi.
[[nodiscard]] inline double wrapped(double radians) { return radians - 2 * pi * std::round(radians / (2 * pi)); }
/// How far a rotation turns about Y. Nothing if it tips so far over that this has no meaning.
[[nodiscard]] std::optional<double> twist_of(const Quatd& rotation);

/// A clip as a body that moves through space, with its joints told from the markers and controls around them.
class Figure {
public:
    /// Keeps a reference to `model`.
    Figure(const Model& model, const Clip& clip);

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] std::size_t joint_count() const { return weights_.size(); }
    [[nodiscard]] std::size_t frame_count() const { return poses_.frame_count(); }
    [[nodiscard]] std::size_t last() const { return frame_count() - 1; }
    [[nodiscard]] double rate() const { return poses_.rate; }
    /// The whole number of frames nearest to a time; at least 1.
    [[nodiscard]] std::size_t frames_in(double seconds) const {
        return std::size_t(std::max(1.0, std::round(seconds * rate())));
    }

    /// Every joint in model space.
    [[nodiscard]] std::span<const Rigidf> pose(std::size_t frame) const { return poses_.frame(frame); }
    [[nodiscard]] Vec3d point(std::size_t frame, std::size_t joint) const { return Vec3d(pose(frame)[joint].position); }
    /// The joint that carries most of the body: the hips.
    [[nodiscard]] std::size_t anchor() const { return anchor_; }
    /// How much of the body each joint stands for, by the bone that ends in it. They sum to 1.
    [[nodiscard]] const std::vector<double>& weights() const { return weights_; }
    /// Whether a joint stays where it is while the body moves, as an armature's root does.
    [[nodiscard]] bool is_scenery(std::size_t joint) const { return is_scenery_[joint]; }
    /// The figure's longest extent, about its height. Metres, > 0.
    [[nodiscard]] double size() const { return size_; }

    /// The weighted mean of the joints.
    [[nodiscard]] Vec3d center(std::size_t frame) const;
    /// The lowest point of the skin, or else of the joints.
    [[nodiscard]] Vec3d lowest(std::size_t frame) const;

    /// Moves and turns the whole of it.
    void move(const Rigidd& by);

private:
    void weigh(const Clip& clip, const std::vector<bool>& has_skin, const std::vector<bool>& is_still);
    void find_anchor();
    void find_scenery(const std::vector<bool>& has_skin, const std::vector<bool>& is_still);
    void measure();

    const Model& model_;
    Clip poses_;
    std::vector<double> weights_;
    std::vector<bool> is_scenery_;
    std::size_t anchor_ = 0;
    double size_ = 0;
};

/// The move that takes the figure's floor to Y = 0 and makes it level. None for a clip that `was_animated` on its
/// floor.
[[nodiscard]] Rigidd onto_floor(const Figure& figure, bool was_animated);

/// The heading of the body when it is first on its feet, from its toes and its left and right limbs.
[[nodiscard]] double facing(const Figure& figure);

/// The part of a clip that is played, at 100 to 150 frames a second. Throws InputError if `range` is not in the clip.
[[nodiscard]] Clip played_part(const Model& model, const Clip& clip, const std::optional<std::array<double, 2>>& range);

}  // namespace welter::motion
