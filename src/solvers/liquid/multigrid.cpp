#include "solvers/liquid/multigrid.h"

#include <bit>
#include <numeric>

namespace welter::liquid {
namespace {

/// Two sweeps of Jacobi with these weights are the Chebyshev polynomial that best damps what a coarser level misses.
constexpr float gentle_weight = 0.58F, bold_weight = 1.6F;
constexpr std::size_t most_levels = 14, fewest_links = 24;
/// Of blocks, for a thread.
constexpr std::size_t grain = 8;

Four after_last(Four before, Four own) { return __builtin_shufflevector(before, own, 3, 4, 5, 6); }
Four before_first(Four own, Four after) { return __builtin_shufflevector(own, after, 1, 2, 3, 4); }
Four divided(Four value, Four diagonal) { return diagonal > 0 ? value / greater(diagonal, all_four(1e-20F)) : Four{}; }

/// Where a cell's cube lies in the block above.
int index_above(BlockKey key, int index) {
    const Int3 block = block_at(key);
    return index_of(cell_at(index) / 2 + Int3{block.x & 1, block.y & 1, block.z & 1} * 4);
}

}  // namespace

template <class Work>
void Multigrid::each_active(std::size_t level, const Work& work) const {
    const std::vector<int>& active = levels_[level].active;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, active.size(), grain), [&](const auto& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) work(active[i]);
    });
}

template <class Visit>
void Multigrid::each_four(std::size_t level, int block, const Visit& visit) const {
    for (std::uint64_t rows = levels_[level].rows[block]; rows != 0; rows &= rows - 1) {
        const std::size_t cell = std::size_t(block) * block_cells + 8 * std::countr_zero(rows);
        visit(cell);
        visit(cell + 4);
    }
}

/// Calls `visit` for four cells at a time with the name of the first, their values, their product with the matrix, and
/// its diagonal.
template <class Visit>
void Multigrid::each_product(std::size_t level, int block, const Field<float>& field, const Visit& visit) const {
    const Level& own = levels_[level];
    const float *values = field.of(0), *owns = own.own.of(0);
    const float *along_x = own.links[0].of(0), *along_y = own.links[1].of(0), *along_z = own.links[2].of(0);
    std::array<std::size_t, 6> starts{};
    for (int side = 0; side < 6; ++side)
        starts[side] = std::size_t(blocks(level).beside(block, way_of_side(side))) * block_cells;
    for (std::uint64_t rows = own.rows[block]; rows != 0; rows &= rows - 1) {
        const int row = 8 * std::countr_zero(rows), y = row >> 3 & 7, z = row >> 6;
        const std::size_t cell = std::size_t(block) * block_cells + row;
        const std::size_t down = y > 0 ? cell - 8 : starts[2] + row + 56, up = y < 7 ? cell + 8 : starts[3] + row - 56;
        const std::size_t back = z > 0 ? cell - 64 : starts[4] + row + 448;
        const std::size_t front = z < 7 ? cell + 64 : starts[5] + row - 448;
        const auto half = [&](std::size_t at, Four left, Four right, Four right_link) {
            const Four value = load(values + cell + at);
            Four diagonal = load(owns + cell + at), product = diagonal * value;
            const auto add = [&](Four link, Four other) {
                diagonal += link;
                product += link * (value - other);
            };
            add(load(along_x + cell + at), left);
            add(right_link, right);
            add(load(along_y + cell + at), load(values + down + at));
            add(load(along_y + up + at), load(values + up + at));
            add(load(along_z + cell + at), load(values + back + at));
            add(load(along_z + front + at), load(values + front + at));
            visit(cell + at, value, product, diagonal);
        };
        half(0, after_last(load(values + starts[0] + row + 4), load(values + cell)), load(values + cell + 1),
             load(along_x + cell + 1));
        half(4, load(values + cell + 3), before_first(load(values + cell + 4), load(values + starts[1] + row)),
             before_first(load(along_x + cell + 4), load(along_x + starts[1] + row)));
    }
}

void Multigrid::Level::reset(const Blocks& blocks) {
    const std::array fields{&own, &links[0], &links[1], &links[2], &given, &value, &spare};
    tbb::parallel_for(std::size_t(0), fields.size(), [&](std::size_t i) { fields[i]->reset(blocks); });
}

std::size_t Multigrid::Level::find_rows(const Blocks& blocks) {
    rows.assign(blocks.size(), 0);
    std::vector<std::size_t> counts(blocks.size());
    blocks.each([&](int block) {
        FourTruths count{};
        for (int row = 0; row < 64; ++row) {
            const std::size_t cell = std::size_t(block) * block_cells + 8 * row;
            const std::size_t up = blocks.next_to(cell, 3), front = blocks.next_to(cell, 5);
            Four any = all_four(links[0][blocks.next_to(cell + 7, 1)]);
            for (const std::size_t at : {0, 4}) {
                const Four before =
                    load(&links[0][cell + at]) + load(&links[1][cell + at]) + load(&links[2][cell + at]);
                count -= before > 0;
                any += before + load(&own[cell + at]) + load(&links[1][up + at]) + load(&links[2][front + at]);
            }
            rows[block] |= std::uint64_t(most_of(any) > 0) << row;
        }
        counts[block] = count[0] + count[1] + count[2] + count[3];
    });
    active.clear();
    for (int block = 1; block < int(blocks.size()); ++block) {
        if (rows[block] != 0) active.push_back(block);
    }
    return std::reduce(counts.begin(), counts.end());
}

void Multigrid::reset(const Blocks& blocks) {
    blocks_ = &blocks;
    levels_[0].reset(blocks);
    direction_.reset(blocks);
    solution_.reset(blocks);
}

void Multigrid::prepare(float own_share) {
    for (level_count_ = 1;; ++level_count_) {
        const std::size_t last = level_count_ - 1;
        if (levels_[last].find_rows(blocks(last)) < fewest_links || level_count_ == most_levels) return;
        if (levels_.size() == level_count_) levels_.emplace_back();
        coarsen(last, own_share);
    }
}

void Multigrid::coarsen(std::size_t level, float own_share) {
    Level &fine = levels_[level], &coarse = levels_[level + 1];
    const auto key_above = [&](int block) {
        const Int3 at = block_at(blocks(level).key(block));
        return key_of_block({at.x >> 1, at.y >> 1, at.z >> 1});
    };
    std::vector<BlockKey> keys(fine.active.size());
    std::ranges::transform(fine.active, keys.begin(), key_above);
    coarse.own_blocks = Blocks(std::move(keys));
    coarse.reset(coarse.own_blocks);
    fine.parents.assign(blocks(level).size(), 0);
    each_active(level, [&](int block) {
        const int parent = fine.parents[block] = coarse.own_blocks.find(key_above(block));
        for (std::uint64_t rows = fine.rows[block]; rows != 0; rows &= rows - 1) {
            const int row = 8 * std::countr_zero(rows), above = index_above(blocks(level).key(block), row);
            const auto pairs = [&](const Field<float>& field, float odd) {
                const Four a = load(field.of(block) + row), b = load(field.of(block) + row + 4);
                return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7) * odd;
            };
            // Halved, as a cube that moves as one is twice as stiff as the smooth field that it stands for.
            add_to(coarse.own.of(parent) + above, pairs(fine.own, 1) * own_share);
            add_to(coarse.links[0].of(parent) + above, pairs(fine.links[0], 0) / 2);
            if ((row & 8) == 0) add_to(coarse.links[1].of(parent) + above, pairs(fine.links[1], 1) / 2);
            if ((row & 64) == 0) add_to(coarse.links[2].of(parent) + above, pairs(fine.links[2], 1) / 2);
        }
    });
}

void Multigrid::smooth(std::size_t level, const Field<float>& from, Field<float>& to, float weight) {
    const float* given = levels_[level].given.of(0);
    float* out = to.of(0);
    each_active(level, [&](int block) {
        each_product(level, block, from, [=](std::size_t cell, Four value, Four product, Four diagonal) {
            store(out + cell, value + divided(load(given + cell) - product, diagonal) * weight);
        });
    });
}

void Multigrid::hand_down(std::size_t level) {
    const Level& fine = levels_[level];
    Field<float>& coarse = levels_[level + 1].given;
    coarse.reset(blocks(level + 1));
    const float* given = fine.given.of(0);
    each_active(level, [&](int block) {
        float* above = coarse.of(fine.parents[block]) + index_above(blocks(level).key(block), 0);
        Four first{};
        each_product(level, block, fine.value, [&](std::size_t cell, Four, Four product, Four) {
            const Four rest = load(given + cell) - product;
            if ((cell & 4) != 0)
                add_to(above + index_of(cell_at(int(cell & 504)) / 2),
                       __builtin_shufflevector(first, rest, 0, 2, 4, 6) +
                           __builtin_shufflevector(first, rest, 1, 3, 5, 7));
            first = rest;
        });
    });
}

void Multigrid::hand_up(std::size_t level) {
    Level& fine = levels_[level];
    each_active(level, [&](int block) {
        const float* above =
            levels_[level + 1].value.of(fine.parents[block]) + index_above(blocks(level).key(block), 0);
        each_four(level, block, [&](std::size_t cell) {
            const float* pair = above + index_of(cell_at(int(cell & 511)) / 2);
            add_to(&fine.value[cell], Four{pair[0], pair[0], pair[1], pair[1]});
        });
    });
}

/// Leaves its answer in the level's `value`.
void Multigrid::cycle(std::size_t level) {
    Level& own = levels_[level];
    // The first sweep starts from zero, so it needs only the diagonal.
    const float* given = own.given.of(0);
    float* spare = own.spare.of(0);
    each_active(level, [&](int block) {
        each_product(level, block, own.value, [=](std::size_t cell, Four, Four, Four diagonal) {
            store(spare + cell, divided(load(given + cell), diagonal) * bold_weight);
        });
    });
    smooth(level, own.spare, own.value, gentle_weight);
    const bool is_last = level + 1 == level_count_;
    if (!is_last) {
        hand_down(level);
        cycle(level + 1);
        hand_up(level);
    }
    for (int round = 0; round < (is_last ? 6 : 1); ++round) {
        smooth(level, own.value, own.spare, gentle_weight);
        smooth(level, own.spare, own.value, bold_weight);
    }
}

Multigrid::Outcome Multigrid::solve(float share, float enough, int most_iterations) {
    Level& top = levels_[0];
    std::vector<float> parts(blocks_->size());
    const auto measure = [&](const auto& of_four, const auto& join, const auto& of_lanes) {
        each_active(0, [&](int block) {
            Four part{};
            each_four(0, block, [&](std::size_t cell) { part = join(part, of_four(cell)); });
            parts[block] = of_lanes(part);
        });
    };
    const auto largest = [&](const auto& of_four) {
        measure([&](std::size_t cell) { return magnitude(of_four(cell)); },
                [](Four a, Four b) { return greater(a, b); }, [](Four a) { return most_of(a); });
        return std::ranges::max(parts);
    };
    const auto total = [&] { return std::accumulate(parts.begin(), parts.end(), 0.0); };

    float residual = largest([&](std::size_t cell) {
        store(&solution_[cell], Four{});
        return load(&top.given[cell]);
    });
    const float goal = std::max(residual * share, enough);
    double last_fit = 0;
    int iterations = 0;
    for (; residual > goal && iterations < most_iterations; ++iterations) {
        cycle(0);
        measure([&](std::size_t cell) { return load(&top.given[cell]) * load(&top.value[cell]); }, std::plus(),
                [](Four a) { return sum_of(a); });
        const double fit = total();
        const auto keep = float(iterations == 0 ? 0 : fit / last_fit);
        last_fit = fit;
        each_active(0, [&](int block) {
            each_four(0, block, [&](std::size_t cell) {
                store(&direction_[cell], load(&top.value[cell]) + load(&direction_[cell]) * keep);
            });
        });
        each_active(0, [&](int block) {
            Four part{};
            float* spare = top.spare.of(0);
            each_product(0, block, direction_, [&](std::size_t cell, Four value, Four product, Four) {
                store(spare + cell, product);
                part += value * product;
            });
            parts[block] = sum_of(part);
        });
        const double stiffness = total();
        if (!(fit > 0 && stiffness > 0)) break;
        const auto step = float(fit / stiffness);
        residual = largest([&](std::size_t cell) {
            add_to(&solution_[cell], load(&direction_[cell]) * step);
            const Four rest = load(&top.given[cell]) - load(&top.spare[cell]) * step;
            store(&top.given[cell], rest);
            return rest;
        });
    }
    return {iterations, residual <= goal};
}

}  // namespace welter::liquid
