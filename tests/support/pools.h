#pragma once

#include "solvers/liquid/world.h"

/// Liquids that tests and benchmarks share, and ways to measure them.
namespace welter::testing {

/// Liquid in a box within bounds that start at the origin.
inline liquid::Settings tank(const Vec3d& size, const Boundsd& fill, double cell_size) {
    return {.name = "water", .first_frame = 0, .cell_size = cell_size, .bounds = Boundsd{{}, size}, .fills = {{fill}}};
}

/// Martin and Moyce's column, 1 m wide and 2 m high, at one end of a tank 6 m long. Five frames make one unit of their
/// time.
inline liquid::Settings dam_break(int cells_across, double depth) {
    liquid::Settings settings = tank({6, 3, depth}, {{}, {1, 2, depth}}, 1.0 / cells_across);
    settings.rate = {5 * std::sqrt(2 * 9.81), 1};
    return settings;
}

/// Their times, and how far the front had got by each, in widths of the column.
inline constexpr std::array<std::array<double, 2>, 5> dam_break_fronts{
    {{1.22, 1.47}, {2.00, 2.29}, {2.55, 3.00}, {3.35, 4.13}, {4.03, 4.94}}};

/// Calls `visit` with each particle's place, velocity and volume, in the world's units.
template <class Visit>
void each_particle(const liquid::World& world, const Visit& visit) {
    const double size = world.frame().cell_size;
    for (const liquid::Parcel& parcel : world.parcels()) {
        for (const liquid::Particle& particle : parcel.particles)
            visit(world.frame().to_world(liquid::corner_of(parcel.key) + Vec3d(particle.place)),
                  Vec3d(particle.velocity) * size, particle.volume * size * size * size);
    }
}

/// The X that all but a thousandth of the particles are short of, so that a stray drop does not count.
inline double front_of(const liquid::World& world) {
    std::vector<double> all;
    each_particle(world, [&](const Vec3d& place, const Vec3d&, double) { all.push_back(place.x); });
    const auto front = all.begin() + std::ssize(all) * 999 / 1000;
    std::ranges::nth_element(all, front);
    return *front;
}

/// Of values at frames from 0, the one at a frame that may have a fraction.
inline double between_frames(const std::vector<double>& values, double frame) {
    return std::lerp(values.at(std::size_t(frame)), values.at(std::size_t(frame) + 1), frame - std::floor(frame));
}

/// Positive for a closed mesh that is wound outward.
inline double volume_of(const Mesh& mesh) {
    double volume = 0;
    for (std::size_t i = 0; i < mesh.corners.size(); i += 3) {
        const auto corner = [&](int k) { return Vec3d(mesh.positions[mesh.corners[i + k]]); };
        volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
    }
    return volume;
}

}  // namespace welter::testing
