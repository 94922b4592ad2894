#include "bake/kinds/particle_writer.h"

#include "bake/coding/entropy.h"
#include "bake/quantize.h"

namespace welter::baking {
namespace {

/// The middle change of each column, once the velocities have carried the particles.
void find_drift(wlt::ParticleTrend& trend, std::uint32_t flags, std::span<const wlt::Particle> before,
                std::span<const wlt::Particle> now) {
    for (std::uint32_t column = 0; column < wlt::column_count; ++column) {
        if (wlt::is_turn(flags, column)) continue;
        std::vector<std::int32_t> changes;
        for (const wlt::Particle& particle : now) {
            if (particle.link != wlt::none)
                changes.push_back(
                    wlt::minus(particle.columns[column], trend.expected(before[particle.link], particle, column)));
        }
        if (changes.empty()) return;
        const auto middle = changes.begin() + std::ssize(changes) / 2;
        std::ranges::nth_element(changes, middle);
        trend.drift[column] = *middle;
    }
}

/// Rounds the turns of ellipsoids to what is stored.
ChunkPtr particle_chunk(std::uint32_t flags, const wlt::ParticleTrend& trend, bool is_key,
                        std::span<const wlt::Particle> before, std::span<wlt::Particle> now) {
    ChunkWriter out;
    out.number(now.size());
    out.signed_number(trend.carry);
    List stored;
    for (std::uint32_t column = 0; column < wlt::column_count; ++column) {
        if (!wlt::has_column(flags, column)) continue;
        stored.push_back(column);
        out.signed_number(trend.drift[column]);
    }
    List links, low, high;
    std::array<LevelWriter, 3> levels;
    wlt::Particle last_fresh{};
    std::uint64_t id = 0;
    std::uint32_t link = wlt::none;
    for (wlt::Particle& particle : now) {
        links.push_back(particle.link == wlt::none ? 0 : particle.link - std::exchange(link, particle.link));
        const bool is_predicted = !is_key && particle.link != wlt::none;
        const std::uint64_t gap = particle.id - std::exchange(id, particle.id);
        std::uint32_t code = 0;
        for (const std::uint32_t column : stored) {
            const std::uint32_t level = wlt::ParticleTrend::level(column, is_predicted, code);
            const bool turns = wlt::is_turn(flags, column);
            const std::int32_t expected = is_predicted ? trend.expected(before[particle.link], particle, column)
                                          : turns      ? 0
                                                       : last_fresh.columns[column];
            std::int32_t miss = wlt::minus(particle.columns[column], expected);
            if (turns) {
                miss = whole(double(miss) / wlt::turn_stride(particle));
                particle.columns[column] = expected + miss * wlt::turn_stride(particle);
            }
            code = wlt::folded(miss);
            levels[wlt::group_of(column)].add(level, code);
        }
        if (is_predicted) continue;
        low.push_back(std::uint32_t(gap));
        high.push_back(std::uint32_t(gap >> 32));
        last_fresh = particle;
    }
    for (const List* list : {&links, &low, &high}) write_list(out, *list);
    out.count_as(Stream::connectivity);
    for (std::size_t group = 0; group < levels.size(); ++group) {
        levels[group].write(out);
        out.count_as(std::array{Stream::motion, Stream::positions, Stream::attributes}[group]);
    }
    return out.finish(Stream::attributes);
}

}  // namespace

ParticleWriter::ParticleWriter(BakedObject& object, const ColumnSteps& steps) : object_(object), steps_(steps) {
    ChunkWriter rest;
    for (std::uint32_t column = 0; column < wlt::column_count; ++column) {
        if (wlt::has_column(object.flags, column)) rest.put(steps[column]);
    }
    object.rest = rest.finish(Stream::attributes);
}

void ParticleWriter::add(std::vector<wlt::Particle> now) {
    const std::size_t frame = object_.frames.size();
    const double seconds = frame > 0 ? object_.times[frame] - object_.times[frame - 1] : 0;
    const bool is_key = frame % wlt::particle_key_interval == 0;
    wlt::ParticleTrend trend{whole(32768 * seconds * steps_[wlt::velocity_column] / object_.step)};
    if (!is_key) find_drift(trend, object_.flags, before_, now);
    object_.frames.push_back({particle_chunk(object_.flags, trend, is_key, before_, now)});
    before_ = std::move(now);
}

}  // namespace welter::baking
