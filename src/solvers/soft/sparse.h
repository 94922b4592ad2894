#pragma once

#include "solvers/soft/body.h"

namespace welter::soft {

/// A symmetric, positive definite matrix over nodes with a fixed pattern, and its Cholesky factors.
class SparseSystem {
public:
    /// `links` are the pairs of nodes that it couples, in any order. With `has_blocks` an entry is a 3 by 3 matrix,
    /// and otherwise one number for all three axes. Pinned nodes are coupled to none.
    SparseSystem(std::vector<bool> pins, std::vector<Edge> links, bool has_blocks);
    ~SparseSystem();

    void clear();
    /// Only entries with `row >= column` count, so a symmetric matrix may be given whole. They must be linked.
    void add(std::uint32_t row, std::uint32_t column, double value);
    void add(std::uint32_t row, std::uint32_t column, const Mat3d& block);
    void factor();
    /// Pinned nodes get zero.
    void solve(std::span<Vec3d> values) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace welter::soft
