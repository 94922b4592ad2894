#include "solvers/liquid/surface.h"

#include "core/disjoint_sets.h"
#include "solvers/liquid/marching.h"

namespace welter::liquid {
namespace {

/// What is near a point of the surface, in particles: of a lone sheet one particle thick, and of deep liquid.
constexpr float thin_count = 6, thick_count = 26;
/// What the surface keeps clear of a wall, so that the two do not flicker in a render. Cells.
constexpr float surface_gap = 0.01F;
/// A surface that faces a wall within this is taken to touch it. Cells.
constexpr float widest_gap = 0.7F;
/// Cells.
constexpr double least_bubble = 20;

/// Takes away the hollows that are only gaps between particles. The points must be in one space.
void fill_hollows(Contour& contour) {
    std::vector<Vec3f>& points = contour.points;
    std::vector<std::int32_t>& corners = contour.corners;
    DisjointSets shells;
    shells.reset(points.size());
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        shells.join(corners[i], corners[i + 1]);
        shells.join(corners[i], corners[i + 2]);
    }
    std::vector<double> volumes(points.size());
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        const auto shell = shells.find(corners[i]);
        const auto corner = [&](int k) { return Vec3d(points[corners[i + k]] - points[shell]); };
        volumes[shell] += dot(corner(0), cross(corner(1), corner(2))) / 6;
    }
    // For each point, how many before it are kept.
    std::vector<std::int32_t> numbers{0};
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double volume = volumes[shells.find(i)];
        points[numbers[i]] = points[i];
        numbers.push_back(numbers[i] + int(volume > 0 || volume < -least_bubble));
    }
    points.resize(numbers.back());
    std::erase_if(corners, [&](std::int32_t point) { return numbers[point] == numbers[point + 1]; });
    for (std::int32_t& point : corners) point = numbers[point];
    for (std::size_t& start : contour.starts) start = numbers[start];
}

/// Taubin's pair of steps, in and out, which takes away the ripple of the samples and keeps the volume.
void smooth(std::vector<Vec3f>& points, std::span<const std::int32_t> corners) {
    std::vector<Four> sums;
    for (const float share : {0.6F, -0.62F}) {
        sums.assign(points.size(), Four{});
        // On a closed surface each neighbour comes once as the next corner.
        for (std::size_t i = 0; i < corners.size(); i += 3) {
            for (int k = 0; k < 3; ++k) sums[corners[i + k]] += four_of(points[corners[i + (k + 1) % 3]], 1);
        }
        // A drop of a few points would shrink to nothing.
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec3f pull = vector_of(sums[i]) / sums[i][3] - points[i];
            points[i] += pull * (share * std::min(1.0F, 0.12F / (length(pull) + 1e-9F)));
        }
    }
}

/// Kernels end short of a wall as they do of the air, which would leave a gap. This closes it, and returns
/// whether there was one.
bool draw_to_walls(Vec3f& point, const Vec3f& outward, const Barrier& barrier) {
    Vec3f probe = point + normalized(outward, {}) * widest_gap;
    Barrier::Touches touches;
    if (!barrier.sweep(point, probe, surface_gap, touches)) return false;
    for (const Touch& touch : std::span(touches.list).first(touches.count))
        point += touch.normal * std::min(dot(probe - point, touch.normal), 0.0F);
    return touches.count > 0;
}

}  // namespace

Mesh surface_of(const Parcels& parcels, const Surfacing& surfacing) {
    const Blocks blocks = blocks_around(parcels, kernel_reach);
    const Clusters clusters(parcels, blocks);
    Contour contour = contour_of(sample_kernels(parcels, blocks, clusters, surfacing.detail), blocks);
    std::vector<Vec3f>& points = contour.points;
    blocks.each([&](int block) {
        for (std::size_t i = contour.starts[block]; i < contour.starts[block + 1]; ++i)
            points[i] += Vec3f(corner_of(blocks.key(block)));
    });
    fill_hollows(contour);
    smooth(points, contour.corners);

    std::vector<Vec3f> velocities(points.size());
    std::vector<float> masks(points.size());
    blocks.each([&](int block) {
        if (contour.starts[block] == contour.starts[block + 1]) return;
        const Clusters::View view(clusters, block);
        const Barrier barrier(surfacing.panels ? surfacing.panels(blocks.key(block)) : std::vector<Panel>());
        const Vec3d corner = corner_of(blocks.key(block));
        for (std::size_t i = contour.starts[block]; i < contour.starts[block + 1]; ++i) {
            Vec3f point(Vec3d(points[i]) - corner);
            const Clusters::Crowding near = view.motion_at(point);
            velocities[i] = near.velocity * float(surfacing.cell_size * surfacing.time_scale);
            masks[i] = clamp01((near.count - thin_count) / (thick_count - thin_count));
            const Vec3f within = point + near.mean;
            Barrier::Touches touches;
            const bool is_drawn = !barrier.panels().empty() && draw_to_walls(point, -near.mean, barrier);
            if (!barrier.sweep(within, point, surface_gap, touches)) point = within;
            // Points pressed into one corner would otherwise leave triangles with no area.
            if (touches.count > 0 || is_drawn) point = lerp(point, within, 0.02F);
            points[i] = Vec3f((corner + Vec3d(point)) * surfacing.cell_size);
        }
    });
    std::vector<std::int32_t> face_sizes(contour.corners.size() / 3, 3);
    return {std::move(points),
            std::move(velocities),
            std::move(face_sizes),
            std::move(contour.corners),
            {{.name = "mask", .scope = Scope::point, .values = Array(std::move(masks))}}};
}

}  // namespace welter::liquid
