#pragma once

#include "solvers/liquid/blocks.h"

namespace welter::liquid {

/// Solves for a value in some cells, where for each `own` times its value, plus each link times its lead over that
/// neighbour, is given. It uses conjugate gradients, preconditioned by a V-cycle over cubes of 2 x 2 x 2 cells.
/// The links are summed upwards and not measured again, so thin walls and thin sheets stay in the coarse levels.
class Multigrid {
public:
    struct Outcome {
        int iterations = 0;
        bool has_converged = true;
    };

    /// Starts a system with no unknowns. The blocks must outlive its use.
    void reset(const Blocks& blocks);
    /// A cell is an unknown if it has an `own` or a link. Every group of linked cells needs an `own` somewhere.
    [[nodiscard]] Field<float>& own() { return levels_[0].own; }
    /// To the cell before along an axis.
    [[nodiscard]] Field<float>& links(int axis) { return levels_[0].links[axis]; }
    /// Once they are set. `own_share` is 1 if `own` stands for a mass, and 1/2 if for a boundary.
    void prepare(float own_share);

    /// What is given, which must be zero where there is no unknown. A solve leaves its residual there.
    [[nodiscard]] Field<float>& given() { return levels_[0].given; }
    /// From zero, until the largest residual is under that share of its start, or under `enough`.
    Outcome solve(float share, float enough, int most_iterations);
    [[nodiscard]] const Field<float>& solution() const { return solution_; }

private:
    struct Level {
        /// Unused on the first level.
        Blocks own_blocks;
        Field<float> own;
        std::array<Field<float>, 3> links;
        Field<float> given, value, spare;
        /// The blocks with unknowns, and for every block a bit for each row of eight cells that has any.
        std::vector<int> active;
        std::vector<std::uint64_t> rows;
        /// For each block, the number of the one above it.
        std::vector<int> parents;

        void reset(const Blocks& blocks);
        /// Returns how many cells have a link to the one before them.
        std::size_t find_rows(const Blocks& blocks);
    };

    [[nodiscard]] const Blocks& blocks(std::size_t level) const {
        return level == 0 ? *blocks_ : levels_[level].own_blocks;
    }
    void coarsen(std::size_t level, float own_share);
    void smooth(std::size_t level, const Field<float>& from, Field<float>& to, float weight);
    void hand_down(std::size_t level);
    void hand_up(std::size_t level);
    void cycle(std::size_t level);
    template <class Work>
    void each_active(std::size_t level, const Work& work) const;
    template <class Visit>
    void each_four(std::size_t level, int block, const Visit& visit) const;
    template <class Visit>
    void each_product(std::size_t level, int block, const Field<float>& field, const Visit& visit) const;

    const Blocks* blocks_ = nullptr;
    std::vector<Level> levels_ = std::vector<Level>(1);
    std::size_t level_count_ = 1;
    Field<float> solution_, direction_;
};

}  // namespace welter::liquid
