#include "formats/wlt/skin.h"

#include <map>
#include <numeric>
#include <unordered_map>

// Surface nets on a sparse lattice, which are then drawn onto a blend of the ellipsoids. Lengths are in cells.
namespace welter {
namespace {

using SkinCell = std::array<int, 3>;

constexpr int skin_block = 6;
/// Anything thinner could slip between the points of the lattice.
constexpr float least_caught_radius = 0.75F;
/// Ellipsoids whose distances differ by less than this are blended.
constexpr float skin_blend = 1.2F;

Vec3f corner_of(const SkinCell& cell) { return {float(cell[0]), float(cell[1]), float(cell[2])}; }

std::uint64_t skin_key(const SkinCell& cell) {
    constexpr std::uint64_t mask = (1 << 21) - 1;
    return (std::uint64_t(cell[0]) & mask) << 42 | (std::uint64_t(cell[1]) & mask) << 21 |
           (std::uint64_t(cell[2]) & mask);
}

/// The finest that keeps the lattice within bounds of size and work.
float skin_cell_size(const Played& played, float step) {
    // So that a few vast ellipsoids in a small file do not make millions of points.
    const double most_blocks = std::min(2e5, 2e3 + 200 * double(played.radii.size()));
    for (double cell = 2.6 * step;; cell *= 1.25) {
        double blocks = 0, farthest = 0;
        for (std::size_t i = 0; i < played.radii.size(); ++i) {
            const Vec3f radii = played.radii[i];
            const double across = std::max({radii.x, radii.y, radii.z, 0.0F}) / (cell * skin_block);
            blocks += across * across * std::max(across, 1.0);
            farthest = std::max(farthest, length(Vec3d(played.positions[i]) - Vec3d(played.positions[0])) / cell);
        }
        if (blocks < most_blocks && farthest < 5e5) return float(std::min(cell, 1e37));
    }
}

class SkinMaker {
public:
    SkinMaker(const Played& played, float step) : played_(played), cell_(skin_cell_size(played, step)) {
        // The lattice stands still in the object's space, so that what is at rest does not shimmer.
        const Vec3f first = played.positions[0] / cell_;
        origin_ = Vec3f{std::floor(first.x), std::floor(first.y), std::floor(first.z)} * cell_;
        shapes_ = played.ellipsoids(origin_, cell_);
        for (std::uint32_t i = 0; i < shapes_.size(); ++i) enter(i);
        for (const auto& [block, members] : blocks_) add_points(block, members);
        for (const Crossing& crossing : crossings_) add_quad(crossing);
    }

    Played finish() {
        skin_.velocities.resize(played_.velocities.empty() ? 0 : points_.size());
        skin_.channel.resize(played_.channel.empty() ? 0 : points_.size());
        for (int round = 0; round < 2; ++round) {
            points_ = smoothed(points_);
            for (std::size_t i = 0; i < points_.size(); ++i) settle(i);
        }
        std::vector<Vec3f> normals(points_.size());
        for (const auto& [a, b, c, d] : quads_) {
            const Vec3f normal = cross(points_[c] - points_[a], points_[d] - points_[b]);
            for (const std::uint32_t point : {a, b, c, d}) normals[point] += normal;
            skin_.indices.insert(skin_.indices.end(), {a, b, c, a, c, d});
        }
        skin_.normals = smoothed(smoothed(normals));
        for (Vec3f& normal : skin_.normals) normal = normalized(normal);
        for (const Vec3f& point : points_) skin_.positions.push_back(origin_ + point * cell_);
        skin_.originals.resize(points_.size());
        std::iota(skin_.originals.begin(), skin_.originals.end(), 0);
        return std::move(skin_);
    }

private:
    using Members = std::vector<std::uint32_t>;
    /// An edge of the lattice, from the low corner of a cell, that the surface crosses.
    struct Crossing {
        SkinCell cell;
        int axis;
        bool starts_inside;
    };

    [[nodiscard]] Ellipsoid thickened(std::uint32_t i, float least) const {
        // One that is coming or going must be able to vanish.
        least = std::min(least, 2 * shapes_[i].longest());
        return {shapes_[i].centre, max(shapes_[i].radii, Vec3f{least, least, least}), shapes_[i].axes};
    }

    void enter(std::uint32_t index) {
        const Ellipsoid shape = thickened(index, least_caught_radius);
        const Boundsf box = shape.bounds().grown(2);
        if (!is_finite(box.size())) return;
        const auto block_at = [](float place) { return int(std::floor(place / skin_block)); };
        for (int x = block_at(box.low.x); x <= block_at(box.high.x); ++x) {
            for (int y = block_at(box.low.y); y <= block_at(box.high.y); ++y) {
                for (int z = block_at(box.low.z); z <= block_at(box.high.z); ++z) {
                    const SkinCell low{x * skin_block, y * skin_block, z * skin_block};
                    const Vec3f middle = corner_of(low) + Vec3f{0.5F, 0.5F, 0.5F} * skin_block;
                    if (shape.foot(middle).distance < 0.87F * skin_block + 1.5F) blocks_[low].push_back(index);
                }
            }
        }
    }

    void add_points(const SkinCell& low, const Members& members) {
        constexpr int side = skin_block + 1;
        constexpr std::array strides{side * side, side, 1};
        const auto cell_at = [&](int i) {
            return SkinCell{low[0] + i / strides[0], low[1] + i / side % side, low[2] + i % side};
        };
        // About the distance near the surface, and of the right sign everywhere.
        std::array<float, std::size_t(side) * side * side> heights{};
        heights.fill(2);
        for (const std::uint32_t member : members) {
            const Ellipsoid shape = thickened(member, least_caught_radius);
            const float near = squared(1 + 2 / shape.shortest());
            for (int i = 0; i < int(heights.size()); ++i) {
                if (heights[i] < -2) continue;
                const Vec3f u = shape.over_radii(shape.along_axes(corner_of(cell_at(i)) - shape.centre));
                if (length_squared(u) > near) continue;
                const float size = length(u);
                heights[i] = std::min(heights[i], (size - 1) * (size + 1e-6F) / (length(shape.over_radii(u)) + 1e-6F));
            }
        }
        for (int i = 0; i < int(heights.size()); ++i) {
            if (i / strides[0] == skin_block || i / side % side == skin_block || i % side == skin_block) continue;
            Vec3f sum;
            float count = 0;
            for (int edge = 0; edge < 12; ++edge) {
                const int axis = edge / 4;
                const int from = i + edge % 2 * strides[(axis + 1) % 3] + edge / 2 % 2 * strides[(axis + 2) % 3];
                const float start = heights[from], end = heights[from + strides[axis]];
                if ((start < 0) == (end < 0)) continue;
                sum += corner_of(cell_at(from)) - corner_of(low);
                sum[axis] += start / (start - end);
                ++count;
                if (from == i) crossings_.push_back({cell_at(i), axis, start < 0});
            }
            if (count == 0) continue;
            numbers_[skin_key(cell_at(i))] = std::uint32_t(points_.size());
            points_.push_back(corner_of(low) + sum / count);
            near_.push_back(&members);
        }
    }

    void add_quad(const Crossing& crossing) {
        std::array<std::uint32_t, 4> quad{};
        for (int corner = 0; corner < 4; ++corner) {
            SkinCell cell = crossing.cell;
            cell[(crossing.axis + 1) % 3] -= int(corner == 1 || corner == 2);
            cell[(crossing.axis + 2) % 3] -= int(corner >= 2);
            const auto found = numbers_.find(skin_key(cell));
            if (found == numbers_.end()) return;
            quad[crossing.starts_inside ? corner : 3 - corner] = found->second;
        }
        quads_.push_back(quad);
    }

    /// Each as the mean of the quads about its point.
    [[nodiscard]] std::vector<Vec3f> smoothed(const std::vector<Vec3f>& values) const {
        std::vector<Vec3f> means(values.size());
        std::vector<float> counts(values.size());
        for (const auto& quad : quads_) {
            const Vec3f mean = (values[quad[0]] + values[quad[1]] + values[quad[2]] + values[quad[3]]) / 4;
            for (const std::uint32_t point : quad) means[point] += (mean - means[point]) / ++counts[point];
        }
        for (std::size_t i = 0; i < means.size(); ++i) means[i] = counts[i] > 0 ? means[i] : values[i];
        return means;
    }

    /// Moves a point onto the blended surface, and gives it the velocity and the channel there.
    void settle(std::size_t index) {
        Vec3f& point = points_[index];
        float least = float_infinity, second = float_infinity;
        feet_.clear();
        for (const std::uint32_t member : *near_[index]) {
            const Ellipsoid shape = thickened(member, 0.2F);
            if (!shape.grown(2 * skin_blend).contains(point)) continue;
            const float distance = feet_.emplace_back(member, shape.foot(point)).second.distance;
            second = std::min(second, std::max(least, distance));
            least = std::min(least, distance);
        }
        if (feet_.empty()) return;
        Vec3f normal, velocity;
        float total = 0, channel = 0;
        for (const auto& [member, foot] : feet_) {
            const float weight = squared(std::max(0.0F, 1 - (foot.distance - least) / skin_blend));
            total += weight;
            normal += shapes_[member].axes * foot.normal * weight;
            if (!skin_.velocities.empty()) velocity += played_.velocities[member] * weight;
            if (!skin_.channel.empty()) channel += float(played_.channel[member]) * weight;
        }
        const float fillet = skin_blend / 4 * squared(std::max(0.0F, 1 - (second - least) / skin_blend));
        point -= normal * (std::clamp(least - fillet + skin_blend / 16, -1.0F, 1.0F) / total);
        if (!skin_.velocities.empty()) skin_.velocities[index] = velocity / total;
        if (!skin_.channel.empty()) skin_.channel[index] = std::uint8_t(std::lround(channel / total));
    }

    const Played& played_;
    const float cell_;
    Vec3f origin_;
    std::vector<Ellipsoid> shapes_;
    /// By its low corner, the ellipsoids that come near each block of cells.
    std::map<SkinCell, Members> blocks_;
    /// One point for each cell that the surface crosses.
    std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
    std::vector<Vec3f> points_;
    std::vector<const Members*> near_;
    std::vector<Crossing> crossings_;
    std::vector<std::array<std::uint32_t, 4>> quads_;
    std::vector<std::pair<std::uint32_t, Ellipsoid::Foot>> feet_;
    Played skin_;
};

}  // namespace

Played skin_over(const Played& ellipsoids, float step) {
    return ellipsoids.radii.empty() ? Played{} : SkinMaker(ellipsoids, step).finish();
}

}  // namespace welter
