#pragma once

#include "bake/motion/motion.h"
#include "support/dice.h"

/// Surfaces whose motion is known, meshed anew for each frame.
namespace welter::baking::liquids {

/// A frame in the making.
struct Draft {
    std::vector<Vec3f> positions, velocities;
    std::vector<Triple> triangles;

    /// A patch of `rows` by `columns` quads. `path` gives the place at a time of the point at two shares from 0 to 1.
    void add_patch(std::uint32_t rows, std::uint32_t columns, double time,
                   const std::function<Vec3d(double, double, double)>& path) {
        for (std::uint32_t row = 0; row <= rows; ++row) {
            for (std::uint32_t column = 0; column <= columns; ++column) {
                const auto i = std::uint32_t(positions.size()), above = i + columns + 1;
                const double u = double(row) / rows, v = double(column) / columns;
                positions.emplace_back(path(u, v, time));
                velocities.emplace_back((path(u, v, time + 1e-5) - path(u, v, time - 1e-5)) / 2e-5);
                if (row == rows || column == columns) continue;
                triangles.push_back({i, above, above + 1});
                triangles.push_back({i, above + 1, i + 1});
            }
        }
    }

    /// A lumpy ball that falls freely and spins about Z.
    struct Blob {
        Vec3d start, velocity;
        double radius = 0.2;
        /// As a share of the radius.
        double lumps = 0;
        /// Radians per second.
        double spin = 0;
    };
    void add_blob(const Blob& blob, double time, double edge, testing::Dice& dice) {
        const Vec3d x = normalized(dice.within(1)), y = perpendicular(x), z = cross(x, y);
        const auto count = std::uint32_t(1 + blob.radius / edge * dice.between(1.4, 1.6));
        const std::array axes{x, y, z, x, y};
        for (int face = 0; face < 6; ++face) {
            const double side = face < 3 ? 1 : -1;
            add_patch(count, count, time, [&](double u, double v, double t) {
                const Vec3d way = normalized(axes[face % 3] * side + axes[face % 3 + 1] * (side * (2 * u - 1)) +
                                             axes[face % 3 + 2] * (2 * v - 1));
                const Vec3d own =
                    way *
                    (blob.radius * (1 + blob.lumps * (std::sin(4 * way.x + 1) * std::cos(3 * way.y) + way.x * way.z)));
                const double c = std::cos(blob.spin * t), s = std::sin(blob.spin * t);
                return blob.start + blob.velocity * t +
                       Vec3d{c * own.x - s * own.y, s * own.x + c * own.y - 4.9 * t * t, own.z};
            });
        }
    }

    [[nodiscard]] Snapshot at(double time) const { return {time, {positions, triangles}, velocities}; }
};

inline testing::Dice dice_for(double time) { return testing::Dice(std::uint32_t(time * 1000)); }

inline Snapshot thrown_blob(double time) {
    testing::Dice dice = dice_for(time);
    Draft draft;
    draft.add_blob({{}, {2, 2.5, -1}, 0.2, 0.3, 4}, time, 0.018, dice);
    return draft.at(time);
}

/// Droplets that fly apart from near one place, each by many times its size in a frame.
inline Snapshot burst(double time) {
    testing::Dice dice = dice_for(time), same(7);
    Draft draft;
    for (int i = 0; i < 40; ++i) {
        const Vec3d velocity = same.within(3);
        draft.add_blob({velocity * 0.25 + same.within(0.3), velocity, same.between(0.012, 0.03)}, time, 0.012, dice);
    }
    return draft.at(time);
}

/// Two trains of deep-water waves on 30 m of sea.
inline Snapshot sea(double time) {
    const auto count = std::uint32_t(dice_for(time).between(50, 60));
    Draft draft;
    draft.add_patch(count, count, time, [](double u, double v, double t) {
        const Vec3d rest{30 * v, 0, 30 * u};
        Vec3d place = rest;
        for (const Vec3d& wave : {Vec3d{0.6, 0, 0.1}, Vec3d{-0.5, 0, 1}}) {
            const double number = length(wave), phase = dot(wave, rest) - std::sqrt(9.8 * number) * t;
            place += (Vec3d{0, std::cos(phase), 0} - wave * (std::sin(phase) / number)) * (0.25 / number);
        }
        return place;
    });
    return draft.at(time);
}

}  // namespace welter::baking::liquids
