#include "solvers/liquid/kernels.h"

#include <mutex>

#include "geometry/closest.h"

namespace welter::liquid {
namespace {

/// A cell with this many particles, among 26 more such, is deep, and its particles need no kernels.
constexpr float full_count = 2.5F;
/// Radii of kernels: along a sheet or a strand, and of a lone drop. Cells.
constexpr float long_radius = 1.45F, lone_radius = 0.72F;
/// Across a sheet it is this many samples, or the sheet would fall between them, but no less than `least_radius`.
constexpr float thin_samples = 1.08F, least_radius = 0.4F;
/// Half as many again as this are near a particle on the face of deep liquid.
constexpr float deep_count = 16;
/// The farthest that a kernel's centre is drawn towards its neighbours.
constexpr float longest_draw = 0.7F;

float trace_of(const Mat3f& m) { return m.x.x + m.y.y + m.z.z; }
float contraction(const Mat3f& a, const Mat3f& b) { return dot(a.x, b.x) + dot(a.y, b.y) + dot(a.z, b.z); }

/// `height` times (1 - q)³, where q is the quadratic form of the inverse of `shape`.
struct Kernel {
    Vec3f center;
    /// Its eigenvalues are the squares of the radii.
    Mat3f shape;
    float height = 0;
};

/// Powers of the covariance do the work of its eigenvectors, at a fraction of the cost.
Kernel kernel_of(const Particle& particle, const Clusters::Crowding& near, float thin_radius) {
    const Mat3f spread = near.covariance + Mat3f{} * 1e-4F, square = spread * spread;
    const float widest = contraction(square, square) / contraction(square, spread);
    // 1 along the widest direction, and towards 0 across a sheet or a strand.
    const Mat3f wide = spread * (1 / widest), wider = square * (1 / squared(widest));
    const float own = particle.volume / particle_volume;
    // From 0 for a lone drop or a tight clump, to 1 for a particle with neighbours spread about it.
    const float company = clamp01(widest / 0.16F);
    // Only across: drawn along a strand too, its particles would gather into beads.
    Vec3f draw = near.mean - wider * (wider * near.mean);
    draw *= longest_draw / std::max(longest_draw, length(draw));
    // A strand has more ways to fall between samples than a sheet, and a drop has most.
    const float lone = std::max(lone_radius, 1.35F * thin_radius),
                thin = thin_radius * (1 + 0.3F * clamp01(2 - trace_of(wide)));
    const float across = lone + (thin - lone) * company;
    const float along = std::max(lone + (long_radius - lone) * company, across);
    // So that the field is about 1 in the middle of a sheet or a strand, however sparse that is.
    const float overlap = 1 - 0.17F * trace_of(wide) * company;
    // The face of deep liquid is drawn in less and rounded more, which leaves it where the liquid's volume says.
    const float bulk = clamp01(near.count / deep_count - 0.5F);
    const Mat3f stretch = wide * (0.5F + 0.5F * bulk) + wider * (0.5F - 0.5F * bulk);
    return {particle.place + draw * (1 - 0.25F * bulk),
            Mat3f{} * squared(across) + stretch * (squared(along) - squared(across)),
            own / (own + std::max(near.count - own, 0.0F) * overlap)};
}

/// The samples of one block and `kernel_reach` around it.
class Canvas {
public:
    explicit Canvas(int detail)
        : detail_(detail), rim_(kernel_reach * detail), side_(block_side * detail + 2 * rim_), values_(storage()) {
        values_.resize(std::size_t(side_) * side_ * side_ + 4);
    }

    void add(const Kernel& kernel) {
        const auto scale = float(detail_);
        const Mat3f shape = kernel.shape * squared(scale), form = inverse(shape);
        const Vec3f center = kernel.center * scale + Vec3f{1, 1, 1} * (float(rim_) - 0.5F);
        // The last tenth of a radius holds under a hundredth of the height.
        const Vec3f reach = Vec3f{std::sqrt(shape.x.x), std::sqrt(shape.y.y), std::sqrt(shape.z.z)} * 0.93F;
        const Int3 low = max(Int3(center - reach) + Int3{1, 1, 1}, {0, 0, 0});
        const Int3 high = min(Int3(center + reach), Int3{1, 1, 1} * (side_ - 1));
        touch(low, high);
        for (int x = low.x; x <= high.x; x += 4) {
            const Four dx = Four{0, 1, 2, 3} + (float(x) - center.x);
            const Four heights = Four{0, 1, 2, 3} <= float(high.x - x) ? all_four(kernel.height) : Four{};
            for (int z = low.z; z <= high.z; ++z) {
                const float dz = float(z) - center.z;
                const Four level = 1 - dx * (dx * form.x.x + 2 * form.x.z * dz) - form.z.z * dz * dz;
                const Four lean = (dx * form.x.y + form.y.z * dz) * 2;
                Four dy = all_four(float(low.y) - center.y);
                float* at = &values_[index({x, low.y, z})];
                for (int y = low.y; y <= high.y; ++y, dy += 1, at += side_) {
                    const Four near = greater(level - dy * (lean + dy * form.y.y), Four{});
                    add_to(at, near * near * (near * heights));
                }
            }
        }
    }

    /// Puts a deep cell inside, with the near half of those around it, which would otherwise miss its particles.
    void fill(const Int3& cell, bool has_rim) {
        const int rim = has_rim ? detail_ / 2 : 0;
        const Int3 low = cell * detail_ + Int3{1, 1, 1} * (rim_ - rim),
                   high = low + Int3{1, 1, 1} * (detail_ - 1 + 2 * rim);
        touch(low, high);
        for_box(low, high, [&](const Int3& sample) {
            // Only just inside, or it would lift a surface that lies near.
            values_[index(sample)] = std::max(values_[index(sample)], 1.05F * Samples::surface_level);
        });
    }

    /// Adds it to the samples, and leaves it blank.
    void flush(const Blocks& blocks, int block, Samples& samples, std::mutex& allotment) {
        for (int way = 0; way < 27; ++way) {
            const Int3 start = step_of(way) * samples.side + Int3{rim_, rim_, rim_};
            const Int3 low = max(low_, start), high = min(high_, start + Int3{1, 1, 1} * (samples.side - 1));
            if (low.x > high.x || low.y > high.y || low.z > high.z) continue;
            std::vector<float>* target =
                blocks.beside(block, way) != 0 ? &samples.blocks[blocks.beside(block, way)] : nullptr;
            if (target != nullptr) {
                // Two blocks on either side of it may be at work together.
                const std::scoped_lock lock(allotment);
                target->resize(std::size_t(samples.side) * samples.side * samples.side);
            }
            for_box(low, {low.x, high.y, high.z}, [&](const Int3& row) {
                const Int3 own = row - start;
                float* from = &values_[index(row)];
                if (target != nullptr) {
                    float* to = target->data() + own.x + samples.side * (own.y + samples.side * own.z);
                    int x = 0;
                    for (; x + 3 <= high.x - low.x; x += 4) add_to(to + x, load(from + x));
                    for (; x <= high.x - low.x; ++x) to[x] += from[x];
                }
                std::fill_n(from, high.x - low.x + 1, 0.0F);
            });
        }
    }

private:
    static std::vector<float>& storage() {
        thread_local std::vector<float> values;
        return values;
    }
    [[nodiscard]] int index(const Int3& sample) const { return sample.x + side_ * (sample.y + side_ * sample.z); }
    void touch(const Int3& low, const Int3& high) {
        low_ = min(low_, low);
        high_ = max(high_, high);
    }

    int detail_, rim_, side_;
    std::vector<float>& values_;
    Int3 low_{1000, 1000, 1000}, high_{-1, -1, -1};
};

/// For each cell of a `Tile`, whether it is deep.
std::array<bool, Tile::count> deep_cells(const Clusters::View& view) {
    // A bit for each of a row's twelve cells.
    std::array<std::array<unsigned, 12>, 12> rows{};
    for_box({-2, -2, -2}, {9, 9, 9}, [&](const Int3& cell) {
        rows[cell.z + 2][cell.y + 2] |= unsigned(view.count_in(cell) >= full_count) << (cell.x + 2);
    });
    std::array<bool, Tile::count> is_deep{};
    for_box({0, 0, 0}, {0, 9, 9}, [&](const Int3& row) {
        unsigned all = ~0U;
        for (int i = 0; i < 9; ++i) all &= rows[row.z + i / 3][row.y + i % 3];
        for (int x = 0; x < 10; ++x) is_deep[Tile::index({x - 1, row.y - 1, row.z - 1})] = (all >> x & 7) == 7;
    });
    return is_deep;
}

}  // namespace

Samples sample_kernels(const Parcels& parcels, const Blocks& blocks, const Clusters& clusters, int detail) {
    Samples samples{block_side * detail, std::vector<std::vector<float>>(blocks.size())};
    const std::vector<const Parcel*> by_block = parcels_by_block(parcels, blocks);
    const float thin_radius = std::max(least_radius, thin_samples / float(detail));
    std::mutex allotment;
    blocks.each_apart([&](int block) {
        if (by_block[block] == nullptr) return;
        const Clusters::View view(clusters, block);
        const std::array<bool, Tile::count> is_deep = deep_cells(view);
        Canvas canvas(detail);
        for (const Particle& particle : by_block[block]->particles) {
            if (!is_deep[Tile::index(Int3(particle.place))])
                canvas.add(kernel_of(particle, view.shape_at(particle.place), thin_radius));
        }
        for (int i = 0; i < block_cells; ++i) {
            const int at = Tile::index(cell_at(i));
            bool has_rim = false;
            for (int side = 0; side < 6 && is_deep[at]; ++side)
                has_rim = has_rim || !is_deep[at + Tile::stride_to(side)];
            if (is_deep[at]) canvas.fill(cell_at(i), has_rim);
        }
        canvas.flush(blocks, block, samples, allotment);
    });
    return samples;
}

}  // namespace welter::liquid
