#include "solvers/liquid/clusters.h"

namespace welter::liquid {
namespace {

/// Of neighbourhoods. Cells.
constexpr float shape_radius = 1.7F, motion_radius = 1.9F;
/// The axes of each number of a covariance.
constexpr std::array<std::array<int, 2>, 6> axis_pairs{{{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}};

}  // namespace

Clusters::Sums Clusters::sum_up(const Parcel& parcel) {
    // For each cell: the place and 1; the velocity; the squares; and the products.
    std::array<std::array<Four, 4>, block_cells> all{};
    for (const Particle& particle : parcel.particles) {
        const Int3 cell(particle.place);
        const Four at = four_of(particle.place - Vec3f(cell), 1), weighed = at * particle.volume;
        std::array<Four, 4>& sums = all[index_of(cell)];
        sums[0] += weighed;
        sums[1] += four_of(particle.velocity) * particle.volume;
        sums[2] += weighed * at;
        sums[3] += __builtin_shufflevector(weighed, weighed, 0, 0, 1, 3) * __builtin_shufflevector(at, at, 1, 2, 2, 3);
    }
    Sums sums;
    const auto used = std::ranges::count_if(all, [](const std::array<Four, 4>& each) { return each[0][3] > 0; });
    sums.cells.reserve(used);
    sums.clusters.reserve(used);
    for (int cell = 0; cell < block_cells; ++cell) {
        const float volume = all[cell][0][3];
        if (volume <= 0) continue;
        const Four at = all[cell][0] / volume, v = all[cell][1] / volume;
        const Four squares = all[cell][2] / volume - at * at, products = all[cell][3] / volume;
        sums.cells.push_back(std::uint16_t(cell));
        sums.clusters.push_back({volume / particle_volume, at[0], at[1], at[2], v[0], v[1], v[2], squares[0],
                                 squares[1], squares[2], products[0] - at[0] * at[1], products[1] - at[0] * at[2],
                                 products[2] - at[1] * at[2]});
    }
    return sums;
}

Clusters::Clusters(const Parcels& parcels, const Blocks& blocks) : blocks_(blocks), sums_(blocks.size()) {
    tbb::parallel_for(std::size_t(0), parcels.size(), [&](std::size_t i) {
        if (!parcels[i].particles.empty()) sums_[blocks.find(parcels[i].key)] = sum_up(parcels[i]);
    });
}

Clusters::View::View(const Clusters& clusters, int block) : values_{} {
    for (int way = 0; way < 27; ++way) {
        const Sums& sums = clusters.sums_[clusters.blocks_.beside(block, way)];
        const Int3 offset = step_of(way) * block_side;
        for (std::size_t i = 0; i < sums.cells.size(); ++i) {
            const Int3 cell = cell_at(sums.cells[i]) + offset;
            if (std::max({unsigned(cell.x + 2), unsigned(cell.y + 2), unsigned(cell.z + 2)}) >= Wide::side) continue;
            const int at = Wide::index(cell);
#pragma GCC unroll 13
            for (int part = 0; part < part_count; ++part)
                values_[part][at] =
                    sums.clusters[i][part] + (part >= mean && part < velocity ? float(cell[part - mean]) : 0);
        }
    }
}

/// Calls `visit` with where each row of four cells starts, their weights, and their offsets from the point.
template <class Visit>
inline void Clusters::View::each_row(const Vec3f& point, float radius, const Visit& visit) const {
    const Int3 low = min(max(whole_below(point - Vec3f{1.5F, 1.5F, 1.5F}), {-2, -2, -2}), {6, 6, 6});
    const int first = Wide::index(low);
    const float scale = 1 / squared(radius);
    for (int row = 0; row < 16; ++row) {
        const int at = first + row % 4 * Wide::strides[1] + row / 4 * Wide::strides[2];
        const Four counts = load(&values_[count][at]);
        if (!is_any(counts > 0)) continue;
        const std::array offsets{load(&values_[mean][at]) - point.x, load(&values_[mean + 1][at]) - point.y,
                                 load(&values_[mean + 2][at]) - point.z};
        const Four far = offsets[0] * offsets[0] + offsets[1] * offsets[1] + offsets[2] * offsets[2];
        const Four near = greater(1 - far * scale, all_four(1e-4F));
        visit(at, near * near * counts, offsets);
    }
}

Clusters::Crowding Clusters::View::shape_at(const Vec3f& point) const {
    Four total{};
    std::array<Four, 3> firsts{};
    std::array<Four, 6> seconds{};
    each_row(point, shape_radius, [&](int at, Four weights, const std::array<Four, 3>& offsets) {
        total += weights;
#pragma GCC unroll 3
        for (int i = 0; i < 3; ++i) firsts[i] += weights * offsets[i];
#pragma GCC unroll 6
        for (int i = 0; i < 6; ++i)
            seconds[i] +=
                weights * (offsets[axis_pairs[i][0]] * offsets[axis_pairs[i][1]] + load(&values_[spread + i][at]));
    });
    const float sum = sum_of(total), scale = 1 / std::max(sum, 1e-20F);
    const Vec3f m = Vec3f{sum_of(firsts[0]), sum_of(firsts[1]), sum_of(firsts[2])} * scale;
    std::array<float, 6> c{};
#pragma GCC unroll 6
    for (int i = 0; i < 6; ++i) c[i] = sum_of(seconds[i]) * scale - m[axis_pairs[i][0]] * m[axis_pairs[i][1]];
    return {sum, m, {{c[0], c[3], c[4]}, {c[3], c[1], c[5]}, {c[4], c[5], c[2]}}};
}

Clusters::Crowding Clusters::View::motion_at(const Vec3f& point) const {
    Four total{};
    std::array<Four, 3> firsts{}, velocities{};
    each_row(point, motion_radius, [&](int at, Four weights, const std::array<Four, 3>& offsets) {
        total += weights;
#pragma GCC unroll 3
        for (int i = 0; i < 3; ++i) {
            firsts[i] += weights * offsets[i];
            velocities[i] += weights * load(&values_[velocity + i][at]);
        }
    });
    const float sum = sum_of(total), scale = 1 / std::max(sum, 1e-20F);
    const auto mean_of = [&](const std::array<Four, 3>& v) {
        return Vec3f{sum_of(v[0]), sum_of(v[1]), sum_of(v[2])} * scale;
    };
    return {.count = sum, .mean = mean_of(firsts), .velocity = mean_of(velocities)};
}

}  // namespace welter::liquid
