#include "solvers/fracture/multigrid.h"

#include <tbb/parallel_for.h>

#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <Eigen/LU>
#include <utility>

namespace welter::fracture {
namespace {

using Column = Eigen::VectorXd;
template <int Size>
using Block = Eigen::Matrix<double, Size, Size>;
template <int Size>
using Slice = Eigen::Matrix<double, Size, 1>;

/// So few nodes are solved directly.
constexpr std::size_t most_direct = 16;
/// Rigid clumps are stiffer than what they stand for, so what they find is scaled up.
constexpr double boost = 1.7;

template <class Work>
void for_rows(std::size_t count, const Work& work) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, 512), [&](const auto& rows) {
        for (std::size_t row = rows.begin(); row < rows.end(); ++row) work(row);
    });
}

/// Nodes with 3 freedoms, or clumps with 6.
template <int Size, class Stored = double>
class Level {
public:
    Level(const BlockRows& matrix, const Vectors& places)
        : matrix_(matrix), values_(std::get<std::vector<Stored>>(matrix.values).data()), diagonals_(matrix.size()) {
        if (matrix.size() <= most_direct) {
            factor();
            return;
        }
        inverses_.resize(matrix.size());
        for_rows(matrix.size(), [&](std::size_t row) {
            std::uint32_t entry = matrix.starts[row];
            while (matrix.columns[entry] != row) ++entry;
            diagonals_[row] = entry;
            inverses_[row] = block(entry).inverse();
        });
        const Vectors centers = clump(places);
        if (centers.size() == matrix.size()) return;
        coarsen(centers.size());
        coarse_ = std::make_unique<Level<6>>(coarse_matrix_, centers);
    }

    /// Gauss-Seidel forward, the clumps' correction, and Gauss-Seidel back.
    void cycle(const Column& forces, Column& x) {
        if (inverses_.empty()) {
            x = factors_.solve(forces);
            return;
        }
        x.resize(forces.size());
        changes_.resize(forces.size());
        const auto forward = [&](std::size_t first, std::size_t end) {
            for (std::size_t row = first; row < end; ++row)
                slice(x, row) = inverses_[row] * (slice(forces, row) - sum(matrix_.starts[row], diagonals_[row], x));
        };
        const auto back = [&](std::size_t first, std::size_t end) {
            for (std::size_t row = end; row-- > first;) {
                slice(changes_, row) =
                    inverses_[row] * (slice(forces, row) - sum(matrix_.starts[row], matrix_.starts[row + 1], x));
                slice(x, row) += slice(changes_, row);
            }
        };
        for_runs(forward);
        forward(matrix_.runs.back(), matrix_.size());
        if (coarse_) correct(x);
        back(matrix_.runs.back(), matrix_.size());
        for_runs(back);
    }

    /// The matrix times what the last cycle gave. Its backward sweep met each row but for the changes that came after.
    void multiply(const Column& forces, Column& product) const {
        product = forces;
        for_rows(inverses_.size(),
                 [&](std::size_t row) { slice(product, row) += sum(matrix_.starts[row], diagonals_[row], changes_); });
    }

private:
    [[nodiscard]] Block<Size> block(std::size_t entry) const {
        return Eigen::Map<const Eigen::Matrix<Stored, Size, Size>>(values_ + entry * Size * Size)
            .template cast<double>();
    }
    void for_runs(const auto& sweep) const {
        tbb::parallel_for(std::size_t(1), matrix_.runs.size(),
                          [&](std::size_t run) { sweep(matrix_.runs[run - 1], matrix_.runs[run]); });
    }
    static auto slice(auto& column, std::size_t row) { return column.template segment<Size>(Size * Eigen::Index(row)); }

    [[nodiscard]] Slice<Size> sum(std::uint32_t first, std::uint32_t end, const Column& x) const {
        std::array<double, Size> total{};
        for (std::uint32_t entry = first; entry < end; ++entry) {
            const Stored* const own = values_ + std::size_t(Size * Size) * entry;
            const double* const at = x.data() + std::size_t(Size) * matrix_.columns[entry];
#pragma GCC unroll 6
            for (int row = 0; row < Size; ++row) {
                double part = own[row] * at[0];
#pragma GCC unroll 5
                for (int column = 1; column < Size; ++column) part += own[Size * column + row] * at[column];
                total[row] += part;
            }
        }
        return Slice<Size>(total.data());
    }

    /// A load on a node as one on its clump.
    [[nodiscard]] Slice<6> carried(std::size_t node, const Slice<Size>& load) const {
        Slice<6> all = Slice<6>::Zero();
        all.head<Size>() = load;
        all.tail<3>() += Slice<3>(&arms_[node].x).cross(load.template head<3>());
        return all;
    }

    void factor() {
        Eigen::MatrixXd whole = Eigen::MatrixXd::Zero(Size * matrix_.size(), Size * matrix_.size());
        for (std::size_t row = 0; row < matrix_.size(); ++row) {
            for (std::uint32_t entry = matrix_.starts[row]; entry < matrix_.starts[row + 1]; ++entry)
                whole.block<Size, Size>(Size * row, Size * matrix_.columns[entry]) = block(entry);
        }
        factors_.compute(whole);
    }

    /// A node with no neighbour in a clump starts one with them all, and the rest join a neighbour's. Gives their
    /// centres.
    Vectors clump(const Vectors& places) {
        const auto neighbours = [&](std::size_t row) {
            return std::span(matrix_.columns)
                .subspan(matrix_.starts[row], matrix_.starts[row + 1] - matrix_.starts[row]);
        };
        clumps_.assign(places.size(), none);
        Indices roots;
        for (std::uint32_t node = 0; node < places.size(); ++node) {
            if (std::ranges::any_of(neighbours(node), [&](std::uint32_t next) { return clumps_[next] != none; }))
                continue;
            for (const std::uint32_t next : neighbours(node)) clumps_[next] = std::uint32_t(roots.size());
            roots.push_back(node);
        }
        const Indices first = clumps_;
        Vectors centers(roots.size());
        std::vector<double> counts(roots.size());
        for (std::size_t node = 0; node < places.size(); ++node) {
            if (first[node] == none) {
                clumps_[node] = first[*std::ranges::min_element(neighbours(node), {}, [&](std::uint32_t next) {
                    return first[next] == none ? infinity : length_squared(places[roots[first[next]]] - places[node]);
                })];
            }
            centers[clumps_[node]] += places[node];
            ++counts[clumps_[node]];
        }
        for (std::size_t i = 0; i < centers.size(); ++i) centers[i] = centers[i] / counts[i];
        arms_.resize(places.size());
        for (std::size_t node = 0; node < places.size(); ++node) arms_[node] = places[node] - centers[clumps_[node]];
        return centers;
    }

    void coarsen(std::size_t count) {
        std::vector<Indices> members(count);
        for (std::uint32_t node = 0; node < clumps_.size(); ++node) members[clumps_[node]].push_back(node);
        BlockRows& coarse = coarse_matrix_;
        Indices last_seen(count, none);
        for (std::uint32_t own = 0; own < count; ++own) {
            for (const std::uint32_t node : members[own]) {
                for (std::uint32_t entry = matrix_.starts[node]; entry < matrix_.starts[node + 1]; ++entry) {
                    const std::uint32_t other = clumps_[matrix_.columns[entry]];
                    if (std::exchange(last_seen[other], own) != own) coarse.columns.push_back(other);
                }
            }
            std::sort(coarse.columns.begin() + coarse.starts.back(), coarse.columns.end());
            coarse.starts.push_back(std::uint32_t(coarse.columns.size()));
        }
        coarse.values = std::vector<double>(36 * coarse.columns.size());
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, 32), [&](const auto& range) {
            for (std::size_t own = range.begin(); own < range.end(); ++own) fill_coarse_row(own, members[own]);
        });
    }

    void fill_coarse_row(std::size_t own, const Indices& members) {
        BlockRows& coarse = coarse_matrix_;
        const auto target = [&](std::size_t other) {
            const auto found = std::find(coarse.columns.begin() + coarse.starts[own], coarse.columns.end(), other);
            return Eigen::Map<Block<6>>(&std::get<0>(coarse.values)[36 * std::size_t(found - coarse.columns.begin())]);
        };
        using Sum = std::pair<std::uint32_t, Eigen::Matrix<double, Size, 6>>;
        std::vector<Sum> sums;
        for (const std::uint32_t node : members) {
            // A node's neighbours are in a few clumps, and are summed for each before they are carried to its own.
            sums.clear();
            for (std::uint32_t entry = matrix_.starts[node]; entry < matrix_.starts[node + 1]; ++entry) {
                const std::uint32_t column = matrix_.columns[entry];
                auto total = std::ranges::find(sums, clumps_[column], &Sum::first);
                if (total == sums.end()) total = sums.emplace(total, clumps_[column], Sum::second_type::Zero());
                const auto own_block = block(entry);
                const Vec3d& arm = arms_[column];
                total->second.template leftCols<Size>() += own_block;
                total->second.col(3) += own_block.col(2) * arm.y - own_block.col(1) * arm.z;
                total->second.col(4) += own_block.col(0) * arm.z - own_block.col(2) * arm.x;
                total->second.col(5) += own_block.col(1) * arm.x - own_block.col(0) * arm.y;
            }
            for (const auto& [other, total] : sums) {
                auto into = target(other);
                for (int k = 0; k < 6; ++k) into.col(k) += carried(node, total.col(k));
            }
        }
        // Nodes in one line do not resist a turn about it.
        auto turning = target(own).diagonal().template tail<3>();
        turning.array() += turning.sum() > 0 ? 1e-13 * turning.sum() : 1;
    }

    void correct(Column& x) {
        // After a forward sweep, all that is left over comes from later nodes.
        left_.resize(x.size());
        for_rows(matrix_.size(),
                 [&](std::size_t row) { slice(left_, row) = -sum(diagonals_[row] + 1, matrix_.starts[row + 1], x); });
        coarse_forces_.setZero(6 * Eigen::Index(coarse_matrix_.size()));
        for (std::size_t node = 0; node < clumps_.size(); ++node)
            coarse_forces_.segment<6>(6 * clumps_[node]) += carried(node, slice(left_, node));
        coarse_->cycle(coarse_forces_, coarse_x_);
        coarse_x_ *= boost;
        for_rows(clumps_.size(), [&](std::size_t node) {
            const Slice<6> move = coarse_x_.segment<6>(6 * clumps_[node]);
            slice(x, node) += move.head<Size>();
            slice(x, node).template head<3>() += move.tail<3>().cross(Slice<3>(&arms_[node].x));
        });
    }

    const BlockRows& matrix_;
    const Stored* values_;
    Indices diagonals_;
    /// Of the diagonal's blocks, unless it is solved directly. These factors are found with no blocking by the size
    /// of the processor's cache, which would change their bits.
    std::vector<Block<Size>> inverses_;
    Eigen::LDLT<Eigen::MatrixXd> factors_;
    Indices clumps_;
    Vectors arms_;
    BlockRows coarse_matrix_;
    std::unique_ptr<Level<6>> coarse_;
    Column changes_, left_, coarse_forces_, coarse_x_;
};

int descend(auto level, Vectors& forces, const Accuracy& accuracy) {
    Eigen::Map<Column> result(&forces[0].x, 3 * std::ssize(forces));
    Column left = result, guess, pushed;
    result.setZero();
    Column direction = result, product = result;
    level.cycle(left, guess);
    double error = left.dot(guess), before = infinity;
    const double enough = std::max(accuracy.share * error, accuracy.energy);
    int iterations = 0;
    for (; error > enough && iterations < most_iterations; ++iterations) {
        level.multiply(left, pushed);
        direction = guess + (error / before) * direction;
        product = pushed + (error / before) * product;
        const double step = error / direction.dot(product);
        result += step * direction;
        left -= step * product;
        level.cycle(left, guess);
        before = std::exchange(error, left.dot(guess));
    }
    return iterations;
}

}  // namespace

int solve_elastic(const BlockRows& stiffness, const Vectors& places, Vectors& forces, const Accuracy& accuracy) {
    if (forces.empty()) return 0;
    return std::visit(
        [&]<class Stored>(const std::vector<Stored>& /*values*/) {
            return descend(Level<3, Stored>(stiffness, places), forces, accuracy);
        },
        stiffness.values);
}

}  // namespace welter::fracture
