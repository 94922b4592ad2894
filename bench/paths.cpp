#include "paths.h"

#include <tbb/task_arena.h>

#include <ctime>

#include "../tests/mountain/path_shot.h"

namespace welter::bench {
namespace {

constexpr int marched_frames = 120;

/// The processor's milliseconds.
double cost_of_advance(Crowd& crowd) {
    const std::clock_t start = std::clock();
    crowd.advance();
    return 1000.0 * double(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace

void time_paths(int agents) {
    if (!std::filesystem::exists(testing::sample_data())) {
        fmt::print("\nThe column needs sample files; set WELTER_TEST_DATA\n");
        return;
    }
    tbb::task_arena(1).execute([&] {
        const CrowdSettings marching = testing::winding_column(agents);
        CrowdSettings falling = marching;
        for (AgentSettings& agent : falling.agents) agent.triggers.frame = 0;
        Crowd on_clips(marching), simulated(falling);
        testing::ColumnRecord record(marching, on_clips);
        std::array<double, 2> costs{};
        for (int frame = 0; frame < marched_frames; ++frame) {
            costs[0] += cost_of_advance(on_clips) / marched_frames;
            costs[1] += cost_of_advance(simulated) / marched_frames;
            record.add(on_clips);
        }
        fmt::print("\n{} agents on a path over the mountain, in CPU ms for each of {} frames\n\n", agents,
                   marched_frames);
        fmt::print("| On clips | Simulated | Ratio |\n|--:|--:|--:|\n| {:.1f} | {:.1f} | {:.3f} |\n\n", costs[0],
                   costs[1], costs[0] / costs[1]);
        fmt::print(
            "{} fell. Hips strayed from their offsets by at most {:.1f} cm. The lower sole was within {:.1f} cm of the "
            "ground in half of all poses, {:.1f} cm in 99% and {:.1f} cm in all.\n",
            record.fallen, 100 * record.stray, 100 * record.sole_gap(0.5), 100 * record.sole_gap(0.99),
            100 * record.sole_gap(1));
    });
}

}  // namespace welter::bench
