#pragma once

#include "bake/motion/surface_finder.h"
#include "formats/wlt/ellipsoid.h"
#include "geometry/box_tree.h"

/// Fits ellipsoids to a liquid. All lengths are in tolerances: a surface that is within 1 of the other is good enough.
namespace welter::baking::fitting {

/// Finds the points near an ellipsoid. It is quick if neighbours in the list are neighbours in space.
class PointFinder {
public:
    PointFinder() = default;
    explicit PointFinder(std::vector<Vec3f> points);

    const Vec3f& operator[](std::size_t index) const { return points_[index]; }

    /// Calls `visit` with the index and the foot of each point that is inside, or outside by up to about `reach`.
    template <class Visit>
    void near(const Ellipsoid& shape, float reach, const Visit& visit) const {
        const Ellipsoid wide = shape.grown(1.2F * reach);
        const Mat3f to_ball = Mat3f::diagonal(wide.over_radii({1, 1, 1})) * transposed(wide.axes);
        std::array<std::uint32_t, group_size> waiting{};
        std::size_t count = 0;
        const auto flush = [&] {
            std::array<Vec3f, group_size> points;
            for (std::size_t i = 0; i < group_size; ++i) points[i] = points_[waiting[std::min(i, count - 1)]];
            const auto feet = shape.feet(points);
            for (std::size_t i = 0; i < count; ++i) visit(waiting[i], feet[i]);
            count = 0;
        };
        tree_.query(wide.bounds(), [&](std::uint32_t group) {
            const auto end = std::uint32_t(std::min<std::size_t>(points_.size(), (group + 1) * group_size));
            for (std::uint32_t i = group * group_size; i < end; ++i) {
                waiting[count] = i;
                count += std::size_t(length_squared(to_ball * (points_[i] - shape.centre)) < 1);
                if (count == group_size) flush();
            }
        });
        if (count > 0) flush();
    }

private:
    static constexpr std::uint32_t group_size = 8;

    std::vector<Vec3f> points_;
    BoxTree tree_;
};

/// One frame of a liquid: evenly spread samples of its surface, and the distance to that from anywhere.
class Target {
public:
    struct Sample {
        Vec3f position;
        Vec3f normal;
        /// Per second.
        Vec3f velocity;
        float channel = 0;
    };
    struct Height {
        /// Above the surface, and negative in the liquid.
        float distance = 0;
        /// The way in which it grows.
        Vec3f up;
    };

    /// The mesh may be wound either way. There is a velocity and a channel value for each of its positions.
    Target(TriangleMesh mesh, std::span<const Vec3f> velocities, std::span<const float> channel);

    [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
    [[nodiscard]] const PointFinder& places() const { return places_; }
    /// The part of the surface that a sample stands for.
    [[nodiscard]] float sample_area() const { return sample_area_; }
    [[nodiscard]] Height height(const Vec3f& point) const;

private:
    void spread_samples(std::span<const Vec3f> velocities, std::span<const float> channel);

    TriangleMesh mesh_;
    SurfaceFinder finder_;
    std::vector<Vec3f> normals_;
    std::vector<Sample> samples_;
    PointFinder places_;
    float sample_area_ = 1;
};

[[nodiscard]] inline std::array<Vec3f, 3> corners_of(const TriangleMesh& mesh, const Triple& triangle) {
    return {mesh.positions[triangle[0]], mesh.positions[triangle[1]], mesh.positions[triangle[2]]};
}

[[nodiscard]] double area_of(const TriangleMesh& mesh);

/// The same with lengths in `unit`s from `origin`.
[[nodiscard]] TriangleMesh measured_from(const TriangleMesh& mesh, const Vec3f& origin, float unit);

}  // namespace welter::baking::fitting
