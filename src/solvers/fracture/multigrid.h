#pragma once

#include <variant>

#include "solvers/fracture/maths.h"

namespace welter::fracture {

/// A sparse matrix of square blocks, row by row.
struct BlockRows {
    /// Where each row starts among the columns, and where the last ends.
    Indices starts{0};
    /// Increasing in each row, which has its own diagonal.
    Indices columns;
    /// A block for each of those, column by column. Reading them is most of a large solve, so they are floats where
    /// inertia outweighs the rounding in those.
    std::variant<std::vector<double>, std::vector<float>> values;
    /// Where some runs of rows start, and the last ends. None has a column in another, so threads can share them out.
    Indices runs{0};

    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
};

/// When a solve is good enough, by the energy of its error: this share of that at the start, or so many joules.
struct Accuracy {
    double share = 1e-4;
    double energy = 0;
};

/// Replaces `forces` with the displacements that a stiffness of 3 by 3 blocks gives them, and returns the iterations
/// taken; with none they are zero. It is the method of conjugate gradients, preconditioned by a multigrid whose coarse
/// nodes are rigid clumps of finer ones, so it takes time in proportion to the nodes however they are cracked.
int solve_elastic(const BlockRows& stiffness, const Vectors& places, Vectors& forces, const Accuracy& accuracy);

/// A solve stops after so many.
inline constexpr int most_iterations = 400;

}  // namespace welter::fracture
