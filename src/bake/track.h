#pragma once

#include "bake/baked.h"
#include "bake/coding/entropy.h"
#include "runtime/detail/track.h"

namespace welter::baking {

/// Matrices, frame after frame.
using Poses = std::vector<std::vector<Affine>>;

/// No less than the most by which a matrix lengthens anything, and just that for a turn with any scale.
[[nodiscard]] double greatest_stretch(const Mat3d& linear);
[[nodiscard]] double greatest_stretch(const Poses& poses);

/// A track of two frames or more that moves nothing within each matrix's `extents` farther than `error` from where
/// `poses` put it. Throws Unbakeable if they go too far for that error.
[[nodiscard]] Track bake_track(const Array<double>& times, const Poses& poses, std::span<const Boundsd> extents,
                               double error);

/// Adds the next value of a number.
inline void add_to_trend(LevelWriter& levels, wlt::Trend& trend, std::int32_t value) {
    levels.add_signed(trend.level(), wlt::minus(value, trend.expected()));
    trend.take(value);
}

}  // namespace welter::baking
