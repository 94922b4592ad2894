#include "game.h"

#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "support/files.h"

#include "../stopwatch.h"

namespace welter::bench {
namespace {

struct GameVertex {
    float position[3];
    float velocity[3];
    std::int8_t normal[4];
    std::uint8_t channel;
};

struct GameAxes {
    float radii[3];
    float orientation[4];
};

struct Instance {
    explicit Instance(const std::filesystem::path& path) : file(path) {
        buffers.positions = {vertices[0].position, sizeof(GameVertex)};
        if ((object.has & WLT_HAS_MOTION) != 0) buffers.velocities = {vertices[0].velocity, sizeof(GameVertex)};
        if (!axes.empty()) buffers.radii = {axes[0].radii, sizeof(GameAxes)};
        if (!axes.empty()) buffers.orientations = {axes[0].orientation, sizeof(GameAxes)};
        buffers.packed_normals = {vertices[0].normal, sizeof(GameVertex)};
        buffers.channel = {&vertices[0].channel, sizeof(GameVertex)};
        if (object.most_vertices <= UINT16_MAX) {
            buffers.short_indices = reinterpret_cast<std::uint16_t*>(indices.data());
        } else {
            buffers.indices = reinterpret_cast<std::uint32_t*>(indices.data());
        }
    }

    CacheFile file;
    const wlt_object& object = file.object(0);
    GamePlayer player{file};
    std::vector<GameVertex> vertices = std::vector<GameVertex>(object.most_vertices);
    std::vector<GameAxes> axes = std::vector<GameAxes>(object.kind == WLT_ELLIPSOIDS ? object.most_vertices : 0);
    Bytes indices = Bytes(std::size_t(object.most_triangles) * (object.most_vertices <= UINT16_MAX ? 6 : 12));
    wlt_buffers buffers{object.most_vertices, object.most_triangles};
};

}  // namespace

Playing play_at_once(const Bytes& cache, int count) {
    const testing::ScratchFolder folder;
    std::deque<Instance> instances;
    Playing playing;
    for (int i = 0; i < count; ++i) {
        const Instance& made = instances.emplace_back(
            folder.write(fmt::format("{}.wlt", i), {reinterpret_cast<const char*>(cache.data()), cache.size()}));
        const wlt_source source{cache.size(), cache.data()};
        std::size_t directory = 0;
        wlt_cache_size(&source, &directory);
        playing.own_bytes += directory + made.object.player_size;
        playing.buffer_bytes +=
            made.vertices.size() * sizeof(GameVertex) + made.axes.size() * sizeof(GameAxes) + made.indices.size();
    }
    const wlt_info& info = instances[0].file.info();
    Bytes scratch(info.scratch_size);
    playing.own_bytes += scratch.size();

    // Each displayed frame's time is the median of five plays, so that a stall of the machine is not taken for the
    // worst.
    std::vector<std::array<double, 5>> ticks(std::size_t((info.end - info.start) * 60 + 1.5));
    for (std::size_t round = 0; round < ticks[0].size(); ++round) {
        for (std::size_t tick = 0; tick < ticks.size(); ++tick) {
            ticks[tick][round] = seconds_of([&] {
                for (Instance& each : instances)
                    each.player.play(info.start + double(tick) / 60, scratch, each.buffers);
            });
        }
    }
    for (auto& rounds : ticks) {
        std::ranges::sort(rounds);
        playing.worst_seconds = std::max(playing.worst_seconds, rounds[2]);
        playing.mean_seconds += rounds[2] / double(ticks.size());
    }
    return playing;
}

}  // namespace welter::bench
