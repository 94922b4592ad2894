#pragma once

#include <span>
#include <vector>

/// Small, dense problems. Each matrix is symmetric, so its rows and its columns are the same.
namespace welter::baking {

/// Replaces `right` with the solution.
void solve_positive_definite(std::span<const double> matrix, std::span<double> right);

struct Eigenvector {
    double value = 0;
    /// Of length 1.
    std::vector<double> direction;
};

/// The largest first. Only the entries [i * size + j] with j >= i are read.
[[nodiscard]] std::vector<Eigenvector> eigenvectors(std::span<const double> matrix, std::size_t size);

}  // namespace welter::baking
