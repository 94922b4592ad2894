#include "solvers/fracture/maths.h"

#include <Eigen/Eigenvalues>

#include "core/transform.h"
#include "geometry/print_grid.h"

namespace welter::fracture {

Mat3d nearest_rotation(Mat3d linear) {
    if (!(determinant(linear) > 1e-3)) return Mat3d::from(rotation_of(linear));
    for (int i = 0; i < 30; ++i) {
        const Mat3d change = (transposed(inverse(linear)) - linear) * 0.5;
        linear = linear + change;
        // What is left after a step is about its square.
        if (length_squared(change.x) + length_squared(change.y) + length_squared(change.z) < 1e-14) break;
    }
    return linear;
}

Tension greatest_tension(const Mat3d& stress) {
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> axes{Eigen::Matrix3d(&stress.x.x)};
    const Eigen::Vector3d direction = axes.eigenvectors().col(2);
    return {axes.eigenvalues()[2], {direction[0], direction[1], direction[2]}};
}

double chance(std::uint64_t seed, std::uint64_t item, std::uint64_t draw) {
    return double(stirred(stirred(stirred(1, seed), item), draw) >> 11) * 0x1p-53;
}

Vec3d chance_vector(std::uint64_t seed, std::uint64_t item, std::uint64_t draw) {
    return Vec3d{chance(seed, item, draw), chance(seed, item, draw + 1), chance(seed, item, draw + 2)} * 2.0 -
           Vec3d{1, 1, 1};
}

}  // namespace welter::fracture
