#pragma once

#include <map>
#include <span>
#include <vector>

#include "scene/model.h"

namespace welter::fit {

/// A point on the skin, or on a bone where there is no skin.
struct Sample {
    Vec3d point;
    /// Its share of the whole figure.
    double weight = 0;
};

/// What there is to fit to: a model's flesh at rest and its motion, in model space.
struct Figure {
    const Skeleton* skeleton = nullptr;
    std::vector<Rigidd> rest;
    /// Every frame of every clip.
    std::vector<std::vector<Rigidf>> frames;
    bool has_skin = false;
    /// For each joint, the flesh that follows it most. Helper joints have none.
    std::vector<std::vector<Sample>> flesh;
    /// For each joint, the point of the skin that it pulls hardest, with that pull as the weight; 0 if it pulls none.
    std::vector<Sample> strongest_pull;
    /// For each joint, how much skin it shares with each other joint.
    std::vector<std::map<int, double>> shared_skin;
    /// Of the flesh; empty if there is none.
    Boundsd bounds;

    [[nodiscard]] const std::string& name(int joint) const { return skeleton->joints[joint].name; }
    /// The longest side of the bounds.
    [[nodiscard]] double extent() const;
    /// Takes what follows a joint from where it is at rest to where it is in a frame.
    [[nodiscard]] Rigidd motion(std::size_t frame, int joint) const {
        return frames[frame][joint].as<double>() * inverse(rest[joint]);
    }
};

/// The figure refers to the model's skeleton.
[[nodiscard]] Figure figure_of(const Model& model);

/// The weighted mean of at least one sample.
[[nodiscard]] Vec3d center_of(std::span<const Sample> samples);

[[nodiscard]] double weight_of(std::span<const Sample> samples);

/// From a point to the nearest sample; infinite if there are none.
[[nodiscard]] double distance_to(std::span<const Sample> samples, const Vec3d& point);

}  // namespace welter::fit
