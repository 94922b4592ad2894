#pragma once

#include "formats/usd/helper.h"
#include "scene/armature.h"

namespace welter::usd {

/// An outfit as UsdSkel holds it. That has only 11 bits for a joint's scale, so the scale that a joint has at rest is
/// moved into its binding.
class Prototype {
public:
    /// Lengths are multiplied by `factor`.
    Prototype(const Outfit& outfit, double factor);

    /// `skin_names` has one for each skin.
    [[nodiscard]] Message message(std::span<const std::string> skin_names) const;
    /// For a pose in the model's space: all translations, all rotations, all scales, a box around the skins, and the
    /// axes of each joint's parent.
    [[nodiscard]] Message sample(std::vector<Affine> pose) const;
    /// At most how far a point strays from its place because joints can neither shear nor scale exactly.
    [[nodiscard]] double error_of(std::vector<Affine> pose) const;

private:
    [[nodiscard]] std::vector<Affine> converted(std::vector<Affine> pose) const;

    const Outfit& outfit_;
    double factor_;
    /// For each joint: what undoes its scale at rest, and a box in its space around the points that follow it.
    std::vector<Mat3d> unstretches_;
    std::vector<Boundsd> boxes_;
};

}  // namespace welter::usd
