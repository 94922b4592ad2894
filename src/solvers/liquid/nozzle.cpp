#include "solvers/liquid/chance.h"
#include "solvers/liquid/sources.h"

namespace welter::liquid {
namespace {

constexpr float stream_jitter = 0.1F;

Vec3d floor_of(const Vec3d& v) { return {std::floor(v.x), std::floor(v.y), std::floor(v.z)}; }

Chance chance_at(std::uint64_t seed, const Vec3d& whole) {
    const Vec3<std::int64_t> at(whole);
    return Chance(seed).with(at.x).with(at.y).with(at.z);
}

/// Smooth, with each part from -1 to 1, and features one unit across.
Vec3f smooth_noise(std::uint64_t seed, const Vec3d& point) {
    const Vec3d low = floor_of(point);
    Vec3f sum;
    for_box({0, 0, 0}, {1, 1, 1}, [&](const Int3& corner) {
        double weight = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const double near = 1 - std::abs(point[axis] - low[axis] - corner[axis]);
            weight *= near * near * (3 - 2 * near);
        }
        sum += chance_at(seed, low + Vec3d(corner)).vector() * float(weight);
    });
    return sum;
}

/// Which eighth of which cell a place is in.
int slot_of(const Vec3f& place) {
    const Int3 at(place * 2);
    return at.x + 16 * at.y + 256 * at.z;
}

}  // namespace

Nozzle::Nozzle(const Source& source, const FrameRate& rate, const Frame& frame, double from, double to, double seconds)
    : source_(source), frame_(frame), seconds_(seconds), zone_(source, rate.time_of(from)) {
    if (zone_.bounds().empty()) return;
    const Vec3d center = zone_.bounds().center();
    if (source.ride.scene || std::holds_alternative<ScenePtr>(source.shape)) {
        const Zone later(source, rate.time_of(to));
        if (!later.bounds().empty())
            onward_ = source.ride.scene ? later.carriage() * inverse(zone_.carriage())
                                        : Affine::translation(later.bounds().center() - center);
    }
    stream_ = rotation_of(zone_.carriage().linear) * source.velocity_at((from + to) / 2) / frame.cell_size;
    own_velocity_ = (onward_ * center - center) / (seconds * frame.cell_size);
    velocity_ = stream_ + own_velocity_ * source.inherit;
}

Vec3f Nozzle::velocity_at(const Vec3d& point, const Vec3d& in_stream, std::uint64_t seed) const {
    Vec3d velocity = stream_ + (onward_ * point - point) * (source_.inherit / (seconds_ * frame_.cell_size));
    if (source_.spread > 0) {
        const Vec3d along = normalized(stream_), offset = (point - zone_.bounds().center()) / (zone_.width() / 2);
        const Vec3d out = offset - along * dot(offset, along);
        velocity += out * (length(stream_) * trig::sin(source_.spread) / trig::cos(source_.spread) /
                           std::max(1.0, length(out)));
    }
    if (source_.noise > 0) {
        // The pressure would take out at once what is finer than a few cells.
        const double size = std::max(zone_.width() / frame_.cell_size * 0.75, 4.0);
        const Vec3f noise = smooth_noise(seed, in_stream / size) + smooth_noise(seed + 1, in_stream / (3 * size));
        velocity += Vec3d(noise) * (source_.noise * length(stream_));
    }
    return Vec3f(velocity);
}

void Nozzle::renew(Parcel& parcel, const Scenery& scenery, std::uint64_t seed, const Vec3d& travel) const {
    const Vec3d corner = corner_of(parcel.key);
    const auto world = [&](const Vec3f& place) { return frame_.to_world(corner + Vec3d(place)); };
    std::array<std::uint8_t, 8 * block_cells> is_taken{};
    std::array<float, block_cells> held{};
    if (source_.velocity) {
        std::erase_if(parcel.particles,
                      [&](const Particle& particle) { return zone_.contains(world(particle.place)); });
    } else {
        for (const Particle& particle : parcel.particles) {
            is_taken[slot_of(particle.place)] = 1;
            held[index_of(Int3(particle.place))] += particle.volume;
        }
    }
    const std::vector<Panel> panels = scenery.panels(parcel.key);
    const Boundsf limits = scenery.limits(parcel.key).grown(-wall_gap);
    const Vec3d whole = floor_of(travel * 2), rest = travel - whole / 2;
    const Boundsd near =
        Boundsd{frame_.to_cells(zone_.bounds().low), frame_.to_cells(zone_.bounds().high)}.moved(-corner).grown(0.5);
    for_box({0, 0, 0}, {15, 15, 15}, [&](const Int3& sample) {
        const Vec3d spot = Vec3d(sample) / 2 + rest;
        if (!near.contains(spot)) return;
        const Vec3d in_lattice = corner * 2 + Vec3d(sample) - whole;
        Vec3f place = Vec3f(spot) + (source_.velocity ? chance_at(seed, in_lattice).vector() * stream_jitter
                                                      : Vec3f{0.25F, 0.25F, 0.25F});
        if (!limits.contains(place) || !zone_.contains(world(place))) return;
        if (!source_.velocity) {
            float& volume = held[index_of(sample / 2)];
            if (is_taken[slot_of(place)] != 0 || volume > 1 - particle_volume / 2) return;
            volume += particle_volume;
        }
        const auto buries = [&](const Panel& panel) {
            return panel.is_endless && Panel::bearing(panel.start, place).height() < wall_gap;
        };
        if (std::ranges::none_of(panels, buries))
            parcel.particles.push_back({place, particle_volume, velocity_at(world(place), in_lattice / 2, seed)});
    });
}

void Nozzle::emit(const Scenery& scenery, std::uint64_t seed, Vec3d& travel, Parcels& parcels) const {
    const std::vector<BlockKey> keys = zone_.keys(frame_, scenery.limits());
    add_parcels(parcels, keys);
    tbb::parallel_for(std::size_t(0), keys.size(),
                      [&](std::size_t i) { renew(parcel_of(parcels, keys[i]), scenery, seed, travel); });
    if (source_.velocity) travel += velocity_ * seconds_;
}

}  // namespace welter::liquid
