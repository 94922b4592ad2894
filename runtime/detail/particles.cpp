#include "particles.h"

namespace wlt {

bool ParticlePlayer::read_steps(Request& request, Arena scratch) {
    Reader in = request.fetcher.fetch(request.object.rest_chunk, scratch);
    for (uint32_t column = 0; column < column_count; ++column) {
        steps_[column] = has_column(request.object.flags, column) ? in.finite<float>() : 0;
    }
    return in.ok();
}

bool ParticlePlayer::read_frame(Request& request, uint32_t number, Arena scratch) {
    const Object& object = request.object;
    Frame& frame = frames_[number % 2];
    const Frame& before = frames_[(number + 1) % 2];
    frame.number = none;
    Reader in = request.fetcher.fetch(object.frames.blocks[number].chunk, scratch);
    frame.count = in.count(object.most.points);
    const bool is_key = number % particle_key_interval == 0;
    ParticleTrend trend;
    trend.carry = in.signed_number();
    uint32_t stored[column_count], width = 0, widths[3] = {};
    for (uint32_t column = 0; column < column_count; ++column) {
        if (!has_column(object.flags, column)) continue;
        stored[width++] = column;
        ++widths[group_of(column)];
        trend.drift[column] = in.signed_number();
    }
    const uint32_t* const links = take_list(in, frame.count, scratch);
    if (links == nullptr) return false;
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < frame.count; ++i) fresh += uint32_t(is_key || links[i] == 0);
    const uint32_t* low = take_list(in, fresh, scratch);
    const uint32_t* high = take_list(in, fresh, scratch);
    Levels levels[3];
    for (int group = 0; group < 3; ++group) {
        if (!in.ok() || !levels[group].read(in, frame.count * widths[group], scratch)) return false;
    }

    Particle last_fresh{};
    uint64_t id = 0;
    for (uint32_t i = 0, link = none; i < frame.count; ++i) {
        link += links[i];
        const bool is_predicted = !is_key && links[i] > 0;
        if (is_predicted && link >= before.count) return false;
        id = is_predicted ? before.particles[link].id : id + (uint64_t(*high++) << 32 | *low++);
        Particle particle{id, links[i] > 0 ? link : none, {}};
        for (uint32_t k = 0, code = 0; k < width; ++k) {
            const uint32_t column = stored[k];
            code = *levels[group_of(column)].next(ParticleTrend::level(column, is_predicted, code), 1);
            const bool turns = is_turn(object.flags, column);
            const int32_t expected = is_predicted ? trend.expected(before.particles[link], particle, column)
                                     : turns      ? 0
                                                  : last_fresh.columns[column];
            particle.columns[column] =
                plus(expected, turns ? times(unfolded(code), turn_stride(particle)) : unfolded(code));
        }
        frame.particles[i] = particle;
        if (!is_predicted) last_fresh = particle;
    }
    if (levels[0].is_spent() && levels[1].is_spent() && levels[2].is_spent()) frame.number = number;
    return frame.number != none;
}

bool ParticlePlayer::seek(Request& request, uint32_t number, Arena scratch) {
    uint32_t first = number - number % particle_key_interval;
    for (const Frame& frame : frames_) {
        if (frame.number <= number) first = greatest(first, frame.number + 1);
    }
    for (; first <= number; ++first) {
        if (!read_frame(request, first, scratch)) return false;
    }
    return true;
}

void ParticlePlayer::write(const Request& request, const Frame& frame, const Particle* const* later,
                           const Moment& moment) const {
    const wlt_buffers& to = request.to;
    const Particle* const particles = frame.particles;
    const uint32_t count = frame.count;
    const float weight = frame.number == moment.before ? float(moment.weight) : 0;
    // Whatever the unit of age is, a particle on its last frame grows older as the first that lives on does.
    uint32_t survivor = 0;
    while (survivor + 1 < count && later[survivor] == nullptr) ++survivor;
    const auto value = [&](uint32_t i, uint32_t column) {
        const int32_t own = particles[i].columns[column];
        const uint32_t like = later[i] == nullptr && column == age_column ? survivor : i;
        const float change =
            later[like] != nullptr ? float(minus(later[like]->columns[column], particles[like].columns[column])) : 0;
        return (float(own) + change * weight) * steps_[column];
    };
    const auto fill_column = [&](const wlt_stream& stream, uint32_t column) {
        fill<float>(stream, count, 1, [&](uint32_t i, float* out) { *out = value(i, column); });
    };
    fill<float>(to.positions, count, 3, [&](uint32_t i, float* out) {
        const float flight = later[i] == nullptr ? weight * float(moment.interval) : 0;
        for (uint32_t axis = 0; axis < 3; ++axis)
            out[axis] = value(i, position_column + axis) + value(i, velocity_column + axis) * flight;
    });
    fill<float>(to.velocities, count, 3, [&](uint32_t i, float* out) {
        for (uint32_t axis = 0, column = position_column; axis < 3; ++axis, ++column) {
            out[axis] = request.object.has(WLT_HAS_MOTION) || later[i] == nullptr
                            ? value(i, velocity_column + axis)
                            : float(minus(later[i]->columns[column], particles[i].columns[column])) * steps_[column] /
                                  float(moment.interval);
        }
    });
    fill<uint8_t>(to.colors, count, 4, [&](uint32_t i, uint8_t* out) {
        for (uint32_t k = 0; k < 4; ++k)
            out[k] = request.object.has(WLT_HAS_COLORS) ? to_byte(value(i, color_column + k)) : 255;
    });
    fill<uint8_t>(to.channel, count, 1, [&](uint32_t i, uint8_t* out) { *out = to_byte(value(i, channel_column)); });
    fill_column(to.sizes, size_column);
    fill_column(to.lifetimes, lifetime_column);
    fill_column(to.ages, age_column);
    fill<uint64_t>(to.ids, count, 1, [&](uint32_t i, uint64_t* out) { *out = particles[i].id; });
    fill_faceless(to, count);
}

bool ParticlePlayer::play(Request& request, Arena scratch) {
    const Moment moment(request.object.info.frames, request.time);
    const uint32_t number = moment.reached();
    has_steps_ = has_steps_ || read_steps(request, scratch);
    if (!has_steps_ || !seek(request, number, scratch) || !seek(request, moment.after, scratch)) return false;
    const Frame &frame = frames_[number % 2], &next = frames_[moment.after % 2];
    auto** const later = scratch.take<const Particle*>(frame.count);
    if (later == nullptr || !request.holds(frame.count, 0)) return false;
    for (uint32_t i = 0; i < frame.count; ++i) later[i] = nullptr;
    for (uint32_t i = 0; &next != &frame && i < next.count; ++i) {
        if (next.particles[i].link < frame.count) later[next.particles[i].link] = &next.particles[i];
    }
    if (request.object.has(WLT_HAS_RADII)) return write_ellipsoids(request, frame, next, later, moment, scratch);
    write(request, frame, later, moment);
    return true;
}

}  // namespace wlt
