#include "solvers/soft/sparse.h"

#include <Eigen/SparseCholesky>

namespace welter::soft {
namespace {

using SparseMatrix = Eigen::SparseMatrix<double>;
/// Lanes never mix, so every processor gives the same bits.
using Lanes = float __attribute__((vector_size(16)));

/// Solves L D Lᵀ x = b for three right-hand sides in one pass over L, where Eigen would take three. Reading L is most
/// of the cost of flesh, and a preconditioner need not be exact, so it is in floats.
void substitute(const SparseMatrix& lower, const float* entries, const Eigen::VectorXd& diagonal, Lanes* x) {
    const int *const starts = lower.outerIndexPtr(), *const rows = lower.innerIndexPtr(), size = int(lower.rows());
    for (int column = 0; column < size; ++column) {
        const Lanes own = x[column];
#pragma GCC unroll 4
        for (int i = starts[column], end = starts[column + 1]; i < end; ++i) x[rows[i]] -= own * entries[i];
    }
    for (int column = size; column-- > 0;) {
        Lanes a = x[column] / float(diagonal[column]), b{}, c{}, d{};
        const int first = starts[column];
        int i = starts[column + 1];
        for (; i - 4 >= first; i -= 4) {
            a -= x[rows[i - 1]] * entries[i - 1];
            b -= x[rows[i - 2]] * entries[i - 2];
            c -= x[rows[i - 3]] * entries[i - 3];
            d -= x[rows[i - 4]] * entries[i - 4];
        }
        for (; i > first; --i) a -= x[rows[i - 1]] * entries[i - 1];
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
    /// Without blocks, copies of the factors.
    Eigen::VectorXd diagonal;
    std::vector<float> entries;

    /// Null if it does not count.
    double* entry(std::uint32_t row, std::uint32_t column) {
        if (row < column || pins[row] || pins[column]) return nullptr;
        int place = matrix.outerIndexPtr()[std::size_t(width) * column];
        while (matrix.innerIndexPtr()[place] != width * int(row)) place += width;
        return matrix.valuePtr() + place;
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
    State& state = *state_;
    state.factors.factorize(state.matrix);
    if (state.width > 1) return;
    const SparseMatrix& lower = state.factors.matrixL().nestedExpression();
    state.diagonal = state.factors.vectorD();
    state.entries.resize(lower.nonZeros());
    // What is too small to matter would be slow as a subnormal.
    std::transform(lower.valuePtr(), lower.valuePtr() + lower.nonZeros(), state.entries.begin(),
                   [](double entry) { return std::abs(entry) < 1e-9 ? 0 : float(entry); });
}

void SparseSystem::solve(std::span<Vec3d> values) const {
    const State& state = *state_;
    for (std::size_t node = 0; node < values.size(); ++node) {
        if (state.pins[node]) values[node] = {};
    }
    if (state.width > 1) {
        Eigen::Map<Eigen::VectorXd> all(&values[0].x, state.matrix.rows());
        all = state.factors.solve(Eigen::VectorXd(all));
        return;
    }
    double greatest = 1e-100;
    for (const Vec3d& value : values)
        greatest = std::max({greatest, std::abs(value.x), std::abs(value.y), std::abs(value.z)});
    const double scale = 1e15 / greatest, back = 1 / scale;
    const int* const places = state.factors.permutationP().indices().data();
    std::vector<Lanes> x(values.size());
    for (std::size_t node = 0; node < values.size(); ++node) {
        const Vec3f value(values[node] * scale);
        x[places[node]] = Lanes{value.x, value.y, value.z, 0};
    }
    substitute(state.factors.matrixL().nestedExpression(), state.entries.data(), state.diagonal, x.data());
    for (std::size_t node = 0; node < values.size(); ++node)
        values[node] = Vec3d(x[places[node]][0], x[places[node]][1], x[places[node]][2]) * back;
}

}  // namespace welter::soft
