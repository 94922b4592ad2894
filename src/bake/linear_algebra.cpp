#include "bake/linear_algebra.h"

// GCC takes a buffer within Eigen for one that is never set.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
// Its vector code sums in an order that follows the processor.
#define EIGEN_DONT_VECTORIZE
// The solvers use Eigen with vectors, and the linker must not mix its two builds.
#define Eigen PlainEigen  // NOLINT(readability-identifier-naming)
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace welter::baking {

void solve_positive_definite(std::span<const double> matrix, std::span<double> right) {
    const auto size = Eigen::Index(right.size());
    Eigen::Map<Eigen::VectorXd> unknown(right.data(), size);
    unknown = Eigen::Map<const Eigen::MatrixXd>(matrix.data(), size, size).ldlt().solve(unknown).eval();
}

std::vector<Eigenvector> eigenvectors(std::span<const double> matrix, std::size_t size) {
    const auto count = Eigen::Index(size);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
        Eigen::Map<const Eigen::MatrixXd>(matrix.data(), count, count));
    std::vector<Eigenvector> all;
    all.reserve(size);
    for (Eigen::Index i = count; i-- > 0;) {
        const double* const column = solver.eigenvectors().col(i).data();
        all.push_back({solver.eigenvalues()[i], {column, column + count}});
    }
    return all;
}

}  // namespace welter::baking
