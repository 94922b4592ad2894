#pragma once

#include <gtest/gtest.h>

#include "support/grounds.h"
#include "support/pools.h"

namespace welter::testing {

/// Wound outward.
inline Mesh block_of(const Vec3f& low, const Vec3f& high) {
    std::vector<Vec3f> corners;
    corners.reserve(8);
    for (int i = 0; i < 8; ++i)
        corners.emplace_back((i & 1) != 0 ? high.x : low.x, (i & 2) != 0 ? high.y : low.y,
                             (i & 4) != 0 ? high.z : low.z);
    return {.positions = corners, .face_sizes = {4, 4, 4, 4, 4, 4}, .corners = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4,
                                                                                2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5}};
}

/// Liquid with no bounds.
inline liquid::Settings adrift(const Region::Shape& fill, double cell_size) {
    return {.name = "water", .first_frame = 0, .cell_size = cell_size, .fills = {{fill}}};
}

inline std::array<Keyed, 3> steady(const Vec3d& velocity) {
    return {Keyed::constant(velocity.x), Keyed::constant(velocity.y), Keyed::constant(velocity.z)};
}

/// A liquid that has started.
struct Water {
    explicit Water(liquid::Settings new_settings)
        : settings(std::move(new_settings)), world(settings), fillings(world.start()) {}

    Water& run(int frames) {
        for (; frames > 0; --frames) world.advance();
        return *this;
    }
    /// Of a function of place and velocity, over its volume.
    template <class Of>
    [[nodiscard]] double total(const Of& of) const {
        double sum = 0;
        each_particle(world, [&](const Vec3d& place, const Vec3d& velocity, double volume) {
            sum += of(place, velocity) * volume;
        });
        return sum;
    }
    [[nodiscard]] double volume() const {
        return total([](const Vec3d&, const Vec3d&) { return 1; });
    }
    [[nodiscard]] double mean(int axis) const {
        return total([&](const Vec3d& place, const Vec3d&) { return place[axis]; }) / volume();
    }
    [[nodiscard]] double mean_velocity(int axis) const {
        return total([&](const Vec3d&, const Vec3d& velocity) { return velocity[axis]; }) / volume();
    }
    /// The root of its mean square.
    [[nodiscard]] double speed() const {
        return std::sqrt(total([](const Vec3d&, const Vec3d& velocity) { return length_squared(velocity); }) /
                         volume());
    }
    [[nodiscard]] Boundsd bounds() const {
        Boundsd box;
        each_particle(world, [&](const Vec3d& place, const Vec3d&, double) { box.add(place); });
        return box;
    }

    liquid::Settings settings;
    liquid::World world;
    std::vector<liquid::Filling> fillings;
};

}  // namespace welter::testing
