#pragma once

#include "solvers/surroundings/surroundings.h"
#include "support/grounds.h"

/// Liquids that tests share.
namespace welter::testing {

/// Wound outward, with the liquid in it going at `flow`.
inline Mesh water_box(const Boundsd& box, const Vec3d& flow = {}) {
    std::vector<Vec3f> corners;
    for (int i = 0; i < 8; ++i)
        corners.emplace_back(Vec3d{((i & 1) != 0 ? box.high : box.low).x, ((i & 2) != 0 ? box.high : box.low).y,
                                   ((i & 4) != 0 ? box.high : box.low).z});
    return {.positions = corners,
            .velocities = std::vector<Vec3f>(flow == Vec3d{} ? 0 : 8, Vec3f(flow)),
            .face_sizes = std::vector<std::int32_t>(6, 4),
            .corners = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6}};
}

inline LiquidSource liquid_of(std::vector<Mesh> samples, std::vector<double> times = {}) {
    return {ground({std::move(samples), std::move(times)}, {{Affine{}}, {}}).scene};
}

/// From 20 m down to `level`, and 200 m wide.
inline LiquidSource pool(double level = 0, const Vec3d& flow = {}) {
    return liquid_of({water_box({{-100, -20, -100}, {100, level, 100}}, flow)});
}

/// A wall of water that passes X = 0 at time 0 and runs along X, between Z = -5 and 5. It is meshed anew 24 times a
/// second.
inline LiquidSource bore(double height, double speed, double seconds) {
    int sample = 0;
    auto [meshes, times] = sampled(seconds, 24, [&](double time) {
        Mesh mesh = water_box({{-50, -0.1, -5}, {speed * time, height, 5}}, {speed, 0, 0});
        std::vector<std::int32_t> corners = mesh.corners.copy();
        std::ranges::rotate(corners, corners.begin() + 4 * (sample++ % 6));
        mesh.corners = std::move(corners);
        return mesh;
    });
    return liquid_of(std::move(meshes), std::move(times));
}

inline Force wind_of(const Vec3d& velocity) {
    return {.velocity = {Keyed::constant(velocity.x), Keyed::constant(velocity.y), Keyed::constant(velocity.z)}};
}

}  // namespace welter::testing
