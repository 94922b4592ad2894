#include <cmath>
#include <future>

#include "game.h"

// The player allocates nothing, and the search for leaks cannot run in every container.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }  // NOLINT

namespace wlt::testing {
namespace {

constexpr std::array shuffled_times{0.09, 0.0, 0.6, 0.0501, 0.55, -1.0, 0.1, 0.02, 0.3, 9.0, 0.0333, 0.52};

TEST(Player, gives_the_same_whatever_it_played_before_and_on_any_thread) {
    for (const char* name : kept_names) {
        const File file = kept_file(name);
        const Opened opened(file);
        const auto in_turn = [&] {
            Game game(opened.cache);
            for (const double time : shuffled_times)
                EXPECT_EQ(game.picture(time), Game(opened.cache).picture(time)) << name << time;
        };
        const std::array others{std::async(std::launch::async, in_turn), std::async(std::launch::async, in_turn)};
        in_turn();
    }
}

TEST(Player, streams_only_the_frame_that_it_shows_and_outlives_a_failed_read) {
    struct Disk {
        File file = kept_file("changing");
        std::size_t bytes_read = 0;
        bool fails = false;
    } disk;
    const auto read = [](void* user, std::uint64_t offset, void* into, std::size_t size) {
        Disk& from = *static_cast<Disk*>(user);
        std::memcpy(into, &from.file[offset], size);
        from.bytes_read += size;
        return int(from.fails);
    };
    const Opened streamed({disk.file.size(), nullptr, read, &disk}), held(disk.file);
    Game game(streamed.cache);
    EXPECT_EQ(game.picture(0.1), Game(held.cache).picture(0.1));
    EXPECT_LT(disk.bytes_read, disk.file.size() * 2 / 3);
    disk.fails = true;
    EXPECT_EQ(game.play(0.095), WLT_OK);
    EXPECT_EQ(game.play(0), WLT_UNREADABLE);
    disk.fails = false;
    EXPECT_EQ(game.picture(0), Game(held.cache).picture(0));
}

TEST(Player, interleaves_streams_and_leaves_the_gaps_alone) {
    const File file = kept_file("changing");
    const Opened opened(file);
    Game packed(opened.cache), mixed(opened.cache);
    std::vector<std::array<float, 8>> vertices(mixed.object.most_vertices, {7, 7, 7, 7, 7, 7, 7, 7});
    mixed.to.positions = {vertices[0].data(), 32};
    mixed.to.normals = {&vertices[0][4], 32};
    ASSERT_EQ(packed.play(0.05), WLT_OK);
    ASSERT_EQ(mixed.play(0.05), WLT_OK);
    for (std::size_t i = 0; i < packed.frame.vertex_count; ++i) {
        const float* p = static_cast<const float*>(packed.to.positions.data) + 3 * i;
        const float* n = static_cast<const float*>(packed.to.normals.data) + 3 * i;
        EXPECT_EQ(vertices[i], (std::array<float, 8>{p[0], p[1], p[2], 7, n[0], n[1], n[2], 7}));
        EXPECT_NEAR(static_cast<const std::int8_t*>(packed.to.packed_normals.data)[4 * i + 1], 127 * n[1], 0.501);
    }
    EXPECT_TRUE(std::equal(packed.to.indices, packed.to.indices + 3 * std::size_t(packed.frame.triangle_count),
                           packed.to.short_indices));
}

TEST(Player, gives_a_gpu_what_it_needs_to_skin_for_itself) {
    for (const char* name : {"skinned", "pieces"}) {
        const File file = kept_file(name);
        const Opened opened(file);
        Game posed(opened.cache), rest(opened.cache);
        ASSERT_EQ(posed.play(0.05), WLT_OK);
        ASSERT_EQ(wlt_play_at_rest(rest.player, 0.05, rest.scratch.data(), rest.scratch.size, &rest.to, &rest.frame),
                  WLT_OK);
        const std::size_t slots = rest.object.influence_count;
        for (std::size_t i = 0; i < 3 * std::size_t(rest.frame.vertex_count); ++i) {
            const float* p = static_cast<const float*>(rest.to.positions.data) + i / 3 * 3;
            float sum = 0;
            for (std::size_t slot = i / 3 * slots; slot < (i / 3 + 1) * slots; ++slot) {
                const float* row =
                    rest.to.matrices +
                    4 * (3 * std::size_t(static_cast<const std::uint16_t*>(rest.to.joints.data)[slot]) + i % 3);
                sum += static_cast<const float*>(rest.to.weights.data)[slot] *
                       (row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3]);
            }
            EXPECT_NEAR(sum, static_cast<const float*>(posed.to.positions.data)[i], 1e-5);
        }
    }
}

TEST(Player, seeks_ellipsoids_across_key_frames_and_gives_any_one_stream_alone) {
    const File file = kept_file("long_ellipsoids");
    const Opened opened(file);
    Game game(opened.cache), radii(opened.cache);
    ASSERT_GT(game.object.frames.count, 17U);
    radii.to = {.vertex_capacity = radii.to.vertex_capacity, .radii = radii.to.radii};
    for (const double time : shuffled_times) {
        EXPECT_EQ(game.picture(time), Game(opened.cache).picture(time)) << time;
        ASSERT_EQ(radii.play(time), WLT_OK);
        ASSERT_GT(radii.frame.vertex_count, 0U);
        EXPECT_EQ(std::memcmp(radii.to.radii.data, game.to.radii.data, 12 * std::size_t(game.frame.vertex_count)), 0);
    }
    radii.to.vertex_capacity = radii.frame.vertex_count - 1;
    EXPECT_EQ(radii.play(shuffled_times.back()), WLT_TOO_SMALL);
}

TEST(Player, refuses_what_is_too_small_or_no_argument) {
    const File file = kept_file("skinned");
    const Opened opened(file);
    Game game(opened.cache);
    EXPECT_EQ(game.play(NAN), WLT_BAD_ARGUMENT);
    EXPECT_EQ(wlt_play(game.player, 0, game.scratch.data(), game.scratch.size - 1, &game.to, &game.frame),
              WLT_TOO_SMALL);
    for (std::uint32_t* capacity : {&game.to.vertex_capacity, &game.to.triangle_capacity}) {
        --*capacity;
        EXPECT_EQ(game.play(0), WLT_TOO_SMALL);
        ++*capacity;
    }
    const Memory poses(game.object.pose_player_size);
    EXPECT_EQ(wlt_start(opened.cache, 1, poses.data(), poses.size, &game.player), WLT_BAD_ARGUMENT);
    EXPECT_EQ(wlt_start(opened.cache, 0, poses.data(), 8, &game.player), WLT_TOO_SMALL);
    ASSERT_EQ(wlt_start(opened.cache, 0, poses.data(), poses.size, &game.player), WLT_OK);
    EXPECT_EQ(game.play(0), WLT_TOO_SMALL);
    game.to = {.matrices = game.to.matrices};
    EXPECT_EQ(game.play(0), WLT_OK);
}

}  // namespace
}  // namespace wlt::testing
