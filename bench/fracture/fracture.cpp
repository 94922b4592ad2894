#include "fracture.h"

#include <tbb/task_arena.h>

#include "../stopwatch.h"
#include "shot/run.h"
#include "solvers/fracture/world.h"
#include "support/ledge_shot.h"

namespace welter::bench {

void time_fracture() {
    constexpr int frames = 96;
    fmt::print(
        "\nA ledge through its collapse, {} frames\n\n| Length, m | Cell, m | Tetrahedra | Pieces | Meshing and "
        "settling, s | Mean "
        "frame, s | Worst frame, s "
        "| µs for each tetrahedron and frame |\n|--:|--:|--:|--:|--:|--:|--:|--:|\n",
        frames);
    for (const auto& [length, size] : {std::pair(200.0F, 0.99), {20.0F, 0.99}, {200.0F, 2.25}}) {
        tbb::task_arena(2).execute([&] {
            Reporter quiet;
            const fracture::Settings settings = testing::loaded_ledge(length);
            std::optional<fracture::Rock> rock;
            std::optional<fracture::World> world;
            const double start = seconds_of([&] {
                rock.emplace(
                    fracture::Shaping{
                        .name = "ledge", .solid = testing::still_scene(testing::ledge(length)), .cell_size = size},
                    quiet);
                world.emplace(*rock, settings, quiet).start({});
            });
            double total = 0, worst = 0;
            for (int frame = 0; frame < frames; ++frame) {
                const double seconds = seconds_of([&] {
                    for (int step = 0; step < settings.steps; ++step) world->step({});
                    std::ignore = world->snapshot();
                });
                total += seconds;
                worst = std::max(worst, seconds);
            }
            fmt::print("| {} | {} | {} | {} | {:.2f} | {:.3f} | {:.3f} | {:.2f} |\n", length, size, rock->tetrahedra,
                       world->state().pieces.size(), start, total / frames, worst,
                       1e6 * total / frames / double(rock->tetrahedra));
        });
    }
}

void time_ledge(int agents) {
    constexpr int frames = 216;
    const testing::ScratchFolder folder;
    const std::filesystem::path shot = testing::write_ledge_shot(folder, std::max(agents / 9, 10), frames);
    fmt::print(
        "\nAn army on a ledge, {} frames\n\n| Cell, m | Seed | Cracks when empty | Pieces | Fallen | Most at once with "
        "the pelvis in rock | At the end | "
        "Deepest joint then, mm | Cliff, s | Army, s |\n|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
        frames);
    for (const double size : {1.4, 1.0}) {
        for (const int seed : {1, 2, 3}) {
            Reporter quiet;
            const std::vector<std::string> set{fmt::format("cliff.cell_size={}", size),
                                               fmt::format("cliff.seed={}", seed)};
            ShotOverrides empty{set};
            empty.set.emplace_back("cliff.loads=[]");
            empty.layers = {"cliff"};
            const std::size_t cracks = run_shot(read_shot(shot, empty, quiet), {}, quiet).layers.back().cracks;
            const std::vector<LayerResult> layers = run_shot(read_shot(shot, {set}, quiet), {}, quiet).layers;
            int most = 0;
            for (int frame = 0; frame < frames; frame += 6)
                most = std::max(most, testing::Aftermath(shot, frame).swallowed);
            const testing::Aftermath end(shot, frames - 1);
            fmt::print("| {} | {} | {} | {} | {} | {} | {} | {:.0f} | {:.0f} | {:.0f} |\n", size, seed, cracks,
                       layers[1].pieces, end.fallen, most, end.swallowed, 1000 * end.deepest, layers[1].seconds,
                       layers[2].seconds);
            std::fflush(stdout);
        }
    }
}

}  // namespace welter::bench
