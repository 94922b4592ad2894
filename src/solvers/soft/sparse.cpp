#include "solvers/soft/sparse.h"

#include <Eigen/SparseCholesky>

namespace welter::soft {
namespace {

using SparseMatrix = Eigen::SparseMatrix<double>;
/// Lanes never mix, so every width of register gives the same bits.
using Lanes = double __attribute__((vector_size(32), aligned(8)));

/// Solves L D Lᵀ x = b for three right-hand sides in one pass over L, where Eigen would take three.
__attribute__((target_clones("avx", "default"))) void substitute(int size, const int* starts, const int* rows,
                                                                 const double* entries, const double* diagonal,
                                                                 double* padded) {
    auto* const x = reinterpret_cast<Lanes*>(padded);
    for (int column = 0; column < size; ++column) {
        const Lanes own = x[column];
        for (int i = starts[column], end = starts[column + 1]; i < end; ++i) x[rows[i]] -= own * entries[i];
    }
    for (int column = size; column-- > 0;) {
        Lanes a = x[column] / diagonal[column], b{}, c{}, d{};
        int i = starts[column + 1];
        for (; i - 4 >= starts[column]; i -= 4) {
            a -= x[rows[i - 1]] * entries[i - 1];
            b -= x[rows[i - 2]] * entries[i - 2];
            c -= x[rows[i - 3]] * entries[i - 3];
            d -= x[rows[i - 4]] * entries[i - 4];
        }
        for (; i > starts[column]; --i) a -= x[rows[i - 1]] * entries[i - 1];
        x[column] = (a + b) + (c + d);
    }
}

}  // namespace

struct SparseSystem::State {
    std::vector<bool> pins;
    int width = 1;
    /// The lower triangle, with whole blocks on the diagonal.
    SparseMatrix matrix;
    Eigen::SimplicialLDLT<SparseMatrix> factors;
    Eigen::VectorXd diagonal;

    /// Null if it does not count.
    double* entry(std::uint32_t row, std::uint32_t column) {
        if (row < column || pins[row] || pins[column]) return nullptr;
        return &matrix.coeffRef(Eigen::Index(width) * row, Eigen::Index(width) * column);
    }
};

SparseSystem::SparseSystem(std::vector<bool> pins, std::vector<Edge> links, bool has_blocks)
    : state_(std::make_unique<State>(std::move(pins), has_blocks ? 3 : 1)) {
    State& state = *state_;
    const int width = state.width, size = width * int(state.pins.size());
    std::erase_if(links, [&](const Edge& link) { return state.pins[link.first] || state.pins[link.second]; });
    for (auto& [column, row] : links) {
        if (row < column) std::swap(row, column);
    }
    for (std::uint32_t node = 0; node < state.pins.size(); ++node) links.emplace_back(node, node);
    std::ranges::sort(links);
    links.erase(std::ranges::unique(links).begin(), links.end());
    state.matrix.resize(size, size);
    for (int column = 0; column < size; ++column) {
        state.matrix.startVec(column);
        for (const Edge& link : std::ranges::equal_range(links, std::uint32_t(column / width), {}, &Edge::first)) {
            for (int axis = 0; axis < width; ++axis)
                state.matrix.insertBack(width * int(link.second) + axis, column) = 0;
        }
    }
    state.matrix.finalize();
    state.factors.analyzePattern(state.matrix);
}

SparseSystem::~SparseSystem() = default;

void SparseSystem::clear() {
    State& state = *state_;
    state.matrix.coeffs().setZero();
    for (int i = 0; i < state.matrix.rows(); ++i) {
        if (state.pins[i / state.width]) state.matrix.coeffRef(i, i) = 1;
    }
}

void SparseSystem::add(std::uint32_t row, std::uint32_t column, double value) {
    if (double* const entry = state_->entry(row, column)) *entry += value;
}

void SparseSystem::add(std::uint32_t row, std::uint32_t column, const Mat3d& block) {
    double* entry = state_->entry(row, column);
    if (entry == nullptr) return;
    const int* const starts = state_->matrix.outerIndexPtr() + 3 * std::size_t(column);
    for (int axis = 0; axis < 3; ++axis, entry += starts[1] - starts[0]) {
        for (int i = 0; i < 3; ++i) entry[i] += block[axis][i];
    }
}

void SparseSystem::factor() {
    state_->factors.factorize(state_->matrix);
    state_->diagonal = state_->factors.vectorD();
}

void SparseSystem::solve(std::span<Vec3d> values) const {
    const State& state = *state_;
    const SparseMatrix& lower = state.factors.matrixL().nestedExpression();
    const int* const places = state.factors.permutationP().indices().data();
    const auto slot = [&](std::size_t node, int axis) {
        return state.width == 1 ? 4 * std::size_t(places[node]) + axis : 4 * std::size_t(places[3 * node + axis]);
    };
    std::vector<double> padded(4 * std::size_t(lower.rows()));
    for (std::size_t node = 0; node < values.size(); ++node) {
        for (int axis = 0; axis < 3 && !state.pins[node]; ++axis) padded[slot(node, axis)] = values[node][axis];
    }
    substitute(int(lower.rows()), lower.outerIndexPtr(), lower.innerIndexPtr(), lower.valuePtr(), state.diagonal.data(),
               padded.data());
    for (std::size_t node = 0; node < values.size(); ++node)
        values[node] = {padded[slot(node, 0)], padded[slot(node, 1)], padded[slot(node, 2)]};
}

}  // namespace welter::soft
