#pragma once

#include "solvers/soft/sparse.h"

namespace welter::soft {

/// The energy of a sheet's dihedral angles. Each triangle makes one curvature tensor from its three, so that the
/// stiffness does not depend on how quads are split, as it would with a spring on each hinge.
class Bending {
public:
    Bending(const Vectors& rest, const std::vector<Triple>& triangles, const std::vector<bool>& pins);

    /// The pairs of nodes that it couples.
    [[nodiscard]] std::vector<Edge> links() const;
    void set_rest_angles(std::span<const Vec3d> shape);
    /// `stiffness` is in N m, for each triangle.
    double energy(std::span<const Vec3d> nodes, std::span<const double> stiffness, std::span<Vec3d> gradient) const;
    /// The Gauss-Newton part.
    void add_hessian(std::span<const Vec3d> nodes, std::span<const double> stiffness, SparseSystem& system) const;

private:
    struct Hinge {
        /// The ends of its edge, and the far corner of each triangle.
        std::array<std::uint32_t, 4> nodes;
        double rest_cosine = 1;
        double rest_sine = 0;
    };
    struct Plate {
        /// For each side, its hinge; or -1 at a rim.
        std::array<int, 3> hinges{-1, -1, -1};
        /// The energy is half of this form of the hinges' angles, times the stiffness.
        std::array<std::array<double, 3>, 3> form{};
    };
    struct Fold;
    [[nodiscard]] std::vector<Fold> folds(std::span<const Vec3d> nodes) const;

    std::vector<Hinge> hinges_;
    std::vector<Plate> plates_;
};

}  // namespace welter::soft
