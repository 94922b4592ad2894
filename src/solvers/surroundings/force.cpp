#include "solvers/surroundings/force.h"

#include "core/bytes.h"
#include "geometry/print_grid.h"

namespace welter {
namespace {

/// Smooth, with each axis from -1 to 1, and unrelated at points more than 2 apart.
Vec3d gust_at(const Vec3d& point) {
    const Vec3d low{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
    Vec3d sum;
    for (int corner = 0; corner < 8; ++corner) {
        std::uint64_t hash = 0;
        double weight = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const int side = corner >> axis & 1;
            const double t = point[axis] - low[axis], eased = t * t * (3 - 2 * t);
            weight *= side != 0 ? eased : 1 - eased;
            hash = stirred(hash, std::uint64_t(std::int64_t(low[axis]) + side));
        }
        for (int axis = 0; axis < 3; ++axis) sum[axis] += weight * (double(hash >> 20 * axis & 0xFFFFF) / 0x80000 - 1);
    }
    return sum;
}

/// The integral of a wind over simulated time since frame 0. Between keys both are linear, so Simpson's rule is exact.
Vec3d carried_by(const Force& wind, const Moment& moment) {
    std::vector<double> frames{0, moment.frame};
    for (const Keyed* keyed : {wind.velocity.data(), moment.clock != nullptr ? &moment.clock->keyed() : nullptr}) {
        if (keyed == nullptr) continue;
        std::ranges::copy_if(keyed->frames, std::back_inserter(frames), [&](double frame) {
            return frame > std::min(0.0, moment.frame) && frame < std::max(0.0, moment.frame);
        });
    }
    std::ranges::sort(frames);
    const auto at = [&](double frame) {
        return Vec3d{wind.velocity[0].at(frame), wind.velocity[1].at(frame), wind.velocity[2].at(frame)} *
               (moment.clock != nullptr ? moment.clock->at(frame) : 1);
    };
    Vec3d sum;
    for (std::size_t i = 1; i < frames.size(); ++i) {
        const double from = frames[i - 1], to = frames[i];
        sum += (at(from) + at((from + to) / 2) * 4 + at(to)) * ((to - from) / 6);
    }
    return sum * (moment.duration / moment.time_scale / (moment.frame < 0 ? -moment.frames : moment.frames));
}

Forces::Acting acting_of(const Force& force, const Moment& moment) {
    const double middle = moment.frame + moment.frames / 2;
    Forces::Acting acting{&force};
    double size = 0;
    if (force.kind == Force::Kind::wind) {
        for (int axis = 0; axis < 3; ++axis) acting.vector[axis] = force.velocity[axis].at(middle);
        acting.strength = force.density.at(middle);
        acting.gusts = force.turbulence.at(middle) * length(acting.vector);
        if (acting.gusts > 0) std::tie(acting.carried, size) = std::pair(carried_by(force, moment), force.gust_size);
    } else if (force.kind == Force::Kind::drag) {
        acting.strength = force.rate.at(middle);
    } else if (moment.is_first_from(force.frame)) {
        std::tie(acting.vector, acting.strength, size) = std::tie(force.position, force.speed, force.radius);
    }
    ByteWriter out;
    out.put(std::array{acting.vector, acting.carried});
    out.put(std::array{double(force.kind), acting.strength, acting.gusts, size});
    out.put(force.zone ? force.zone->key : Hash{});
    acting.key = hash_of(out.bytes());
    return acting;
}

}  // namespace

Vec3d Air::velocity_change(const Vec3d& velocity, double area_per_mass, double duration) const {
    const Vec3d slip = velocity + blast - wind;
    const Vec3d blown = wind + slip / (1 + density / 2 * area_per_mass * length(slip) * duration);
    // The first terms of the exponential, whose last bit differs from one library to the next.
    const double x = drag_rate * duration;
    return (density > 0 ? blown : velocity + blast) / (1 + x * (1 + x / 2 * (1 + x / 3))) - velocity;
}

Forces::Forces(std::span<const Force> all, const Moment& moment) : time_(moment.time) {
    for (const Force& force : all) {
        if (const Acting acting = acting_of(force, moment); acting.strength != 0) acting_.push_back(acting);
    }
    std::ranges::stable_sort(acting_, {}, &Acting::key);
}

Air Forces::at(const Vec3d& point) const {
    Air air;
    for (const auto& [force, vector, strength, gusts, carried, key] : acting_) {
        const bool is_blast = force->kind == Force::Kind::blast;
        double weight = is_blast ? 1 - length(point - vector) / force->radius : 1;
        if (weight > 0 && force->zone) weight *= force->zone->region.weight(point, time_);
        if (weight <= 0) continue;
        if (is_blast) {
            air.blast += normalized(point - vector) * (strength * weight);
        } else if (force->kind == Force::Kind::drag) {
            air.drag_rate += strength * weight;
        } else {
            air.wind += (gusts > 0 ? vector + gust_at((point - carried) / force->gust_size) * gusts : vector) * weight;
            air.density = std::max(air.density, strength * weight);
        }
    }
    return air;
}

}  // namespace welter
