#include "solvers/liquid/marching.h"

#include <numeric>
#include <stdexcept>
#include <utility>

namespace welter::liquid {
namespace {

/// A cube's corner has a bit for each axis. Its edge is three times the lower corner, plus the axis.
int edge_between(int a, int b) { return 3 * std::min(a, b) + std::countr_zero(unsigned(a ^ b)); }

bool share_a_face(int a, int b) {
    for (int axis = 0; axis < 3; ++axis) {
        if (axis != a % 3 && axis != b % 3 && (a / 3 >> axis & 1) == (b / 3 >> axis & 1)) return true;
    }
    return false;
}

/// Cuts a loop of edges into triangles, none with a new side in a face of the cube, where the next cube might have it
/// too.
bool cut_loop(const std::vector<int>& loop, std::vector<std::uint8_t>& edges) {
    if (loop.size() < 3) return true;
    for (std::size_t tip = 0; tip < loop.size(); ++tip) {
        const int before = loop[(tip + loop.size() - 1) % loop.size()], after = loop[(tip + 1) % loop.size()];
        if (loop.size() > 3 && share_a_face(before, after)) continue;
        std::vector<int> rest = loop;
        rest.erase(rest.begin() + std::ptrdiff_t(tip));
        if (!cut_loop(rest, edges)) continue;
        edges.insert(edges.end(), {std::uint8_t(before), std::uint8_t(loop[tip]), std::uint8_t(after)});
        return true;
    }
    return false;
}

/// The edges of the triangles in a cube of which those corners are inside.
std::vector<std::uint8_t> triangles_of(int inside) {
    std::array<int, 24> next{};
    next.fill(-1);
    for (int side = 0; side < 6; ++side) {
        const int base = side % 2 << side / 2, u = 1 << (side / 2 + 2 - side % 2) % 3, v = 7 - u - (1 << side / 2);
        // Counter-clockwise from outside. Each run of empty corners is cut off on its own.
        const std::array ring{base, base | u, base | u | v, base | v};
        const auto is_in = [&](int i) { return (inside >> ring[i % 4] & 1) != 0; };
        for (int i = 0; i < 4; ++i) {
            if (!is_in(i) || is_in(i + 1)) continue;
            int last = i + 1;
            while (!is_in(last + 1)) ++last;
            next[edge_between(ring[last % 4], ring[(last + 1) % 4])] = edge_between(ring[i], ring[(i + 1) % 4]);
        }
    }
    std::vector<std::uint8_t> edges;
    for (int first = 0; first < 24; ++first) {
        std::vector<int> loop;
        for (int edge = first; next[edge] >= 0; edge = std::exchange(next[edge], -1)) loop.push_back(edge);
        if (!cut_loop(loop, edges)) throw std::logic_error("a case of marching cubes has no triangles");
    }
    return edges;
}

/// A block's samples, with the first of the next blocks.
class Lattice {
public:
    Lattice(const Samples& samples, const Blocks& blocks, int block) : side_(samples.side) {
        for (int i = 0; i < 8; ++i) {
            const std::vector<float>& own = samples.blocks[blocks.beside(block, way_of({i & 1, i >> 1 & 1, i >> 2}))];
            parts_[i] = own.empty() ? nullptr : own.data();
        }
    }

    [[nodiscard]] bool is_blank() const { return std::ranges::count(parts_, nullptr) == 8; }
    [[nodiscard]] float at(const Int3& sample) const {
        const Int3 over{int(sample.x == side_), int(sample.y == side_), int(sample.z == side_)},
            own = sample - over * side_;
        const float* part = parts_[over.x + 2 * over.y + 4 * over.z];
        return part != nullptr ? part[own.x + side_ * (own.y + side_ * own.z)] : 0;
    }
    /// A bit for each sample of a row that is inside.
    [[nodiscard]] std::uint64_t row(int y, int z) const {
        std::uint64_t bits = std::uint64_t(at({side_, y, z}) > Samples::surface_level) << side_;
        const float* part = parts_[2 * int(y == side_) + 4 * int(z == side_)];
        if (part == nullptr) return bits;
        part += side_ * (y % side_ + side_ * (z % side_));
        for (int x = 0; x < side_; x += 4) {
            const FourTruths each = (load(part + x) > Samples::surface_level) & FourTruths{1, 2, 4, 8};
            bits |= std::uint64_t((each[0] | each[1]) | (each[2] | each[3])) << x;
        }
        return bits;
    }

private:
    int side_;
    std::array<const float*, 8> parts_{};
};

/// What one block has of the surface.
struct Patch {
    /// For each row of samples, one more each way than the block's own; empty if it has none.
    std::vector<std::uint64_t> rows;
    /// For each of its own rows and each axis: a bit for each edge that is crossed, and the first of their points.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    std::vector<Vec3f> points;
    std::vector<std::int32_t> corners;
};

void find_points(const Lattice& lattice, int side, Patch& patch) {
    for (int row = 0; row < squared(side + 1); ++row)
        patch.rows.push_back(lattice.row(row % (side + 1), row / (side + 1)));
    // The root of a kernel falls nearly in a straight line, and the kernel itself would leave terraces.
    const auto straight = [](float value) { return std::sqrt(std::min(value, 1.0F)); };
    const float level = straight(Samples::surface_level), spacing = float(block_side) / float(side);
    for_box({0, 0, 0}, {2, side - 1, side - 1}, [&](const Int3& each) {
        const int axis = each.x, row = each.y + (side + 1) * each.z;
        const std::uint64_t own = patch.rows[row],
                            next = axis == 0 ? own >> 1 : patch.rows[row + (axis == 1 ? 1 : side + 1)];
        const auto crossed = std::uint32_t((own ^ next) & ((std::uint64_t(1) << side) - 1));
        patch.edges.emplace_back(crossed, patch.points.size());
        for (std::uint32_t left = crossed; left != 0; left &= left - 1) {
            Int3 sample{std::countr_zero(left), each.y, each.z};
            Vec3f point = Vec3f(sample) + Vec3f{0.5F, 0.5F, 0.5F};
            const float from = straight(lattice.at(sample));
            ++sample[axis];
            const float to = straight(lattice.at(sample));
            point[axis] += from == to ? 0.5F : std::clamp((level - from) / (to - from), 0.02F, 0.98F);
            patch.points.push_back(point * spacing);
        }
    });
}

void find_triangles(int block, int side, const Blocks& blocks, std::span<const std::size_t> starts,
                    std::vector<Patch>& patches) {
    static const auto cases = [] {
        std::array<std::vector<std::uint8_t>, 256> all;
        for (int inside = 0; inside < 256; ++inside) all[inside] = triangles_of(inside);
        return all;
    }();
    Patch& patch = patches[block];
    const auto point_on = [&](const Int3& sample, int axis) {
        const Int3 over{int(sample.x == side), int(sample.y == side), int(sample.z == side)},
            own = sample - over * side;
        const int owner = blocks.beside(block, way_of(over));
        const auto [crossed, first] = patches[owner].edges[axis + 3 * (own.y + side * own.z)];
        return std::int32_t(starts[owner] + first + std::popcount(crossed & ((1U << own.x) - 1)));
    };
    for_box({0, 0, 0}, {0, side - 1, side - 1}, [&](const Int3& row) {
        const std::uint64_t* at = &patch.rows[row.y + (side + 1) * row.z];
        const std::array rows{at[0], at[1], at[side + 1], at[side + 2]};
        const std::uint64_t any = rows[0] | rows[1] | rows[2] | rows[3], all = rows[0] & rows[1] & rows[2] & rows[3];
        for (std::uint64_t left = (any | any >> 1) & ~(all & all >> 1) & ((std::uint64_t(1) << side) - 1); left != 0;
             left &= left - 1) {
            const int x = std::countr_zero(left);
            std::uint64_t inside = 0;
            for (int i = 0; i < 4; ++i) inside |= (rows[i] >> x & 3) << 2 * i;
            for (const int edge : cases[inside])
                patch.corners.push_back(
                    point_on({x + (edge / 3 & 1), row.y + (edge / 3 >> 1 & 1), row.z + (edge / 3 >> 2)}, edge % 3));
        }
    });
}

}  // namespace

Contour contour_of(const Samples& samples, const Blocks& blocks) {
    std::vector<Patch> patches(blocks.size());
    blocks.each([&](int block) {
        const Lattice lattice(samples, blocks, block);
        if (!lattice.is_blank()) find_points(lattice, samples.side, patches[block]);
    });
    Contour contour{.starts = {0}};
    for (const Patch& patch : patches) contour.starts.push_back(contour.starts.back() + patch.points.size());
    if (contour.starts.back() > std::size_t(1) << 28)
        throw std::length_error(
            "a liquid's surface has over 268 million points; lower its detail, or raise its cell_size");
    blocks.each([&](int block) {
        if (!patches[block].rows.empty()) find_triangles(block, samples.side, blocks, contour.starts, patches);
    });
    contour.points.reserve(contour.starts.back());
    contour.corners.reserve(std::transform_reduce(patches.begin(), patches.end(), std::size_t(0), std::plus(),
                                                  [](const Patch& patch) { return patch.corners.size(); }));
    for (Patch& patch : patches) {
        contour.points.insert(contour.points.end(), patch.points.begin(), patch.points.end());
        contour.corners.insert(contour.corners.end(), patch.corners.begin(), patch.corners.end());
        patch = {};
    }
    return contour;
}

}  // namespace welter::liquid
