#pragma once

#include <tbb/parallel_for.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "solvers/liquid/lanes.h"

/// The sparse grid: blocks of 8 x 8 x 8 cells, only where they are needed. Inside the solver a length is in cells, and
/// a place is measured from the low corner of its block.
namespace welter::liquid {

using Int3 = Vec3<int>;

inline constexpr int block_side = 8, block_cells = 512;
/// From a cell to the next along each axis.
inline constexpr std::array<int, 3> cell_strides{1, 8, 64};
/// Blocks lie fewer than this from the origin along each axis.
inline constexpr int farthest_block = (1 << 20) - 4;

[[nodiscard]] constexpr Int3 cell_at(int index) { return {index & 7, index >> 3 & 7, index >> 6 & 7}; }
[[nodiscard]] constexpr int index_of(const Int3& cell) { return cell.x + 8 * cell.y + 64 * cell.z; }
[[nodiscard]] inline Int3 whole_below(const Vec3f& v) { return {whole_below(v.x), whole_below(v.y), whole_below(v.z)}; }

/// Names a block, and orders blocks by Z, Y and X.
using BlockKey = std::uint64_t;
[[nodiscard]] constexpr BlockKey key_of_block(const Int3& block) {
    const auto part = [](int value) { return BlockKey(std::int64_t(value) + (1 << 20)); };
    return part(block.z) << 42 | part(block.y) << 21 | part(block.x);
}
[[nodiscard]] constexpr Int3 block_at(BlockKey key) {
    const auto part = [&](int shift) { return int(key >> shift & 0x1FFFFF) - (1 << 20); };
    return {part(0), part(21), part(42)};
}
[[nodiscard]] constexpr Vec3d corner_of(BlockKey key) { return Vec3d(block_at(key) * block_side); }

/// A block and those around it are numbered from 0 to 26.
inline constexpr int own_way = 13;
[[nodiscard]] constexpr int way_of(const Int3& step) { return own_way + step.x + 3 * step.y + 9 * step.z; }
[[nodiscard]] constexpr Int3 step_of(int way) { return {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1}; }
[[nodiscard]] constexpr BlockKey key_beside(BlockKey key, int way) {
    return key_of_block(block_at(key) + step_of(way));
}
/// A cell's sides are numbered -X, +X, -Y, +Y, -Z and +Z.
[[nodiscard]] constexpr int way_of_side(int side) { return own_way + std::array{-1, 1, -3, 3, -9, 9}[side]; }

/// Calls `visit` for all from `low` to `high`, both included, with X running fastest.
template <class Visit>
void for_box(const Int3& low, const Int3& high, const Visit& visit) {
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) visit(Int3{x, y, z});
        }
    }
}

/// Adds the keys of the blocks that a box overlaps, which reaches at most one block beyond that of `key`.
void add_keys(BlockKey key, const Boundsf& box, std::vector<BlockKey>& keys);

/// Some blocks, numbered from 1 in the order of their keys. Number 0 stands for any that is missing.
class Blocks {
public:
    Blocks() : Blocks(std::vector<BlockKey>()) {}
    /// In any order, and with repeats.
    explicit Blocks(std::vector<BlockKey> keys);

    /// With number 0.
    [[nodiscard]] std::size_t size() const { return keys_.size(); }
    [[nodiscard]] BlockKey key(int block) const { return keys_[block]; }
    [[nodiscard]] int find(BlockKey key) const;
    [[nodiscard]] int beside(int block, int way) const { return around_[block][way]; }
    /// A cell is named by 512 times its block's number, and its index there. The one on a side of it.
    [[nodiscard]] std::size_t next_to(std::size_t cell, int side) const {
        const int stride = cell_strides[side / 2], along = int(cell >> side / 2 * 3 & 7), sign = side % 2 * 2 - 1;
        if (along != side % 2 * 7) return cell + sign * stride;
        return std::size_t(beside(int(cell / block_cells), way_of_side(side))) * block_cells + cell % block_cells -
               sign * 7 * stride;
    }

    /// Calls `work` with the number of each, on many threads.
    template <class Work>
    void each(const Work& work) const {
        tbb::parallel_for(1, int(size()), work);
    }
    /// The same in eight rounds, so that no two neighbours are at work together, and each has its turn in an order that
    /// never varies. `work` may then write up to half way into the blocks around its own.
    template <class Work>
    void each_apart(const Work& work) const {
        for (const std::vector<int>& round : rounds_)
            tbb::parallel_for(std::size_t(0), round.size(), [&](std::size_t i) { work(round[i]); });
    }

private:
    std::vector<BlockKey> keys_;
    std::vector<std::array<int, 27>> around_;
    std::array<std::vector<int>, 8> rounds_;
};

/// A value for each cell of some blocks. Those of block 0 stay zero.
template <class T>
class Field {
public:
    /// Makes all zero.
    void reset(const Blocks& blocks) {
        const std::size_t count = blocks.size() * block_cells;
        if (count > values_.capacity()) {
            values_ = std::vector<T>();
            values_.reserve(count + count / 16);
        }
        values_.assign(count, T{});
    }
    [[nodiscard]] T* of(int block) { return values_.data() + std::size_t(block) * block_cells; }
    [[nodiscard]] const T* of(int block) const { return values_.data() + std::size_t(block) * block_cells; }
    T& operator[](std::size_t cell) { return values_[cell]; }
    const T& operator[](std::size_t cell) const { return values_[cell]; }
    [[nodiscard]] bool empty() const { return values_.empty(); }

private:
    std::vector<T> values_;
};

/// A block's cells with `Rim` more on every side, as one array.
template <int Rim>
struct Tiling {
    static constexpr int side = block_side + 2 * Rim, count = side * side * side;
    static constexpr std::array<int, 3> strides{1, side, side * side};

    [[nodiscard]] static constexpr int index(const Int3& cell) {
        return cell.x + Rim + side * (cell.y + Rim) + side * side * (cell.z + Rim);
    }
    [[nodiscard]] static constexpr int stride_to(int cell_side) {
        return (cell_side % 2 * 2 - 1) * strides[cell_side / 2];
    }
    /// Calls `visit` for each of the tile's cells with its index there and its name in a field.
    template <class Visit>
    static void each(const Blocks& blocks, int block, const Visit& visit) {
        for (int z = -Rim, at = 0; z < block_side + Rim; ++z) {
            for (int y = -Rim; y < block_side + Rim; ++y) {
                const int way = way_of({0, y >> 3, z >> 3}), row = index_of({0, y & 7, z & 7});
                const auto start = [&](int step) {
                    return std::size_t(blocks.beside(block, way + step)) * block_cells + row;
                };
                const std::size_t left = start(-1), middle = start(0), right = start(1);
                for (int x = block_side - Rim; x < block_side; ++x) visit(at++, left + x);
#pragma GCC unroll 8
                for (int x = 0; x < block_side; ++x) visit(at++, middle + x);
                for (int x = 0; x < Rim; ++x) visit(at++, right + x);
            }
        }
    }
    template <class T>
    [[nodiscard]] static std::array<T, count> gather(const Blocks& blocks, int block, const Field<T>& field) {
        std::array<T, count> tile;
        each(blocks, block, [&](int at, std::size_t cell) { tile[at] = field[cell]; });
        return tile;
    }
};
using Tile = Tiling<1>;

}  // namespace welter::liquid
