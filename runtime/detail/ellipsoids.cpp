// Ellipsoids between two frames. See "Ellipsoids" in docs/wlt.md.
#include "particles.h"

namespace wlt {
namespace {

/// An ellipsoid on the frames before and after. Both are the same if it is on only one.
struct Passage {
    const Particle* from;
    const Particle* to;
};

Float4 three_columns(const Particle& particle, uint32_t column, float step) {
    const int32_t* const values = particle.columns + column;
    return Float4::from(Int4::of(values[0], values[1], values[2], 0)) * step;
}

Float4 unit_turn(Float4 turn) {
    const Float4 squares = turn * turn, size = sum_of_three(squares) + spread<3>(squares);
    return size[0] > 0 ? turn / root(size) : Float4::of(0, 0, 0, 1);
}

Float4 turn_of(const Particle& particle) {
    const int32_t* const values = particle.columns + turn_column;
    return unit_turn(Float4::from(Int4::of(values[0], values[1], values[2], values[3])));
}

}  // namespace

bool ParticlePlayer::write_ellipsoids(Request& request, const Frame& frame, const Frame& next,
                                      const Particle* const* later, const Moment& moment, Arena scratch) const {
    const float t = frame.number == moment.before ? float(moment.weight) : 0, seconds = float(moment.interval);
    auto* const all = scratch.take<Passage>(uint64_t(frame.count) + next.count);
    if (all == nullptr) return false;
    uint32_t count = 0;
    for (; count < frame.count; ++count)
        all[count] = {&frame.particles[count], later[count] != nullptr ? later[count] : &frame.particles[count]};
    for (uint32_t i = 0; t > 0 && i < next.count; ++i) {
        if (next.particles[i].link == none) all[count++] = {&next.particles[i], &next.particles[i]};
    }
    if (!request.holds(count, 0)) return false;

    // A centre follows the cubic through both its places and velocities: this, or its slope.
    const auto follow = [&](uint32_t i, bool wants_slope) {
        const Particle &from = *all[i].from, &to = *all[i].to;
        const Float4 place = three_columns(from, position_column, steps_[position_column]);
        const Float4 start = three_columns(from, velocity_column, steps_[velocity_column]);
        if (&from == &to) return wants_slope ? start : place + start * ((i < frame.count ? t : t - 1) * seconds);
        const Float4 mean = (three_columns(to, position_column, steps_[position_column]) - place) * (1 / seconds);
        if (!request.object.has(WLT_HAS_MOTION)) return wants_slope ? mean : place + mean * (t * seconds);
        const Float4 early = start - mean, late = three_columns(to, velocity_column, steps_[velocity_column]) - mean;
        if (wants_slope) return mean + early * ((1 - t) * (1 - 3 * t)) + late * (t * (3 * t - 2));
        return place + (mean + (early * (1 - t) - late * t) * (1 - t)) * (t * seconds);
    };
    const auto radii = [&](uint32_t i) {
        const Float4 from = three_columns(*all[i].from, radius_column, steps_[radius_column]);
        if (all[i].from != all[i].to)
            return lerp(from, three_columns(*all[i].to, radius_column, steps_[radius_column]), t);
        // Those that come and go are still large in the middle, where they stand in for each other.
        const float absence = i < frame.count ? t : 1 - t;
        return from * (1 - absence * absence * absence);
    };

    const wlt_buffers& to = request.to;
    fill<float>(to.positions, count, 3, [&](uint32_t i, float* out) { store_three(out, follow(i, false)); });
    fill<float>(to.velocities, count, 3, [&](uint32_t i, float* out) { store_three(out, follow(i, true)); });
    fill<float>(to.radii, count, 3, [&](uint32_t i, float* out) { store_three(out, radii(i)); });
    fill<float>(to.orientations, count, 4, [&](uint32_t i, float* out) {
        const Float4 turn = unit_turn(lerp(turn_of(*all[i].from), turn_of(*all[i].to), t));
        store_three(out, turn);
        out[3] = turn[3];
    });
    fill<float>(to.sizes, count, 1, [&](uint32_t i, float* out) {
        const Float4 own = radii(i);
        *out = 2 * greatest(greatest(own[0], own[1]), own[2]);
    });
    fill<uint8_t>(to.channel, count, 1, [&](uint32_t i, uint8_t* out) {
        const auto from = float(all[i].from->columns[channel_column]);
        *out = to_byte(from + (float(all[i].to->columns[channel_column]) - from) * t);
    });
    fill<uint64_t>(to.ids, count, 1, [&](uint32_t i, uint64_t* out) { *out = all[i].from->id; });
    fill_with<uint8_t>(to.colors, count, 4, 255);
    fill_with<float>(to.lifetimes, count, 1, 0);
    fill_with<float>(to.ages, count, 1, 0);
    fill_faceless(to, count);
    return true;
}

}  // namespace wlt
