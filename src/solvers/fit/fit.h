#pragma once

#include <optional>
#include <string>

#include "core/reporter.h"
#include "solvers/crowd/asset.h"

namespace welter {

struct FitSettings {
    /// Of the asset.
    std::string name;
    /// From the lowest point of the figure at rest to its highest; by default as the model has it. Metres, > 0.
    std::optional<double> height;
};

/// A ragdoll, and the steps that made `asset.model` from the model given. In order:
/// 1. If `rest_clip` is not empty, each joint's rest becomes that clip's `sample(rest_time)`.
/// 2. `scale(model, scale)`.
/// 3. Each root's rest becomes `placement * rest`. Clips stay as they are, since playing re-roots them.
struct FittedAsset {
    /// Its bodies form one tree, parents first, and constraint i joins body i + 1 to its parent. Every body drives a
    /// joint and has the identity as its pose. Lengths are whole millimetres (finer for a figure under 0.5 m), angles
    /// whole degrees, directions have three decimals before they are made unit, and masses and torques three digits.
    /// An anchor at its joint is exactly there.
    Asset asset;
    double scale = 1;
    /// Stands the figure upright on its origin, facing +Z.
    Rigidd placement;
    /// The name of one of the model's clips, or empty. Only a model with no skin has one.
    std::string rest_clip;
    /// Seconds.
    double rest_time = 0;
};

/// Fits bodies, shapes, masses and joint limits to a skeleton of any build, from its skin and clips where it has them.
/// A model that is one rigid piece becomes one box. The same model always gives the same bits.
/// Throws InputError, with no place, if the height is not positive or the model has neither bones nor meshes.
[[nodiscard]] FittedAsset fit_asset(Model model, const FitSettings& settings, Reporter& reporter);

}  // namespace welter
