#include "liquid.h"

#include <fmt/format.h>
#include <malloc.h>
#include <tbb/task_arena.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "../stopwatch.h"
#include "core/child_process.h"
#include "support/files.h"
#include "support/pools.h"

namespace welter::bench {
namespace {

constexpr int dam_frames = 21, dam_threads = 2;

struct Flood {
    double solve = 0;
    double surface = 0;
    double particles = 0;
    /// For each frame, in widths of the column.
    std::vector<double> fronts;
    /// The seconds of each step of each frame.
    std::vector<std::vector<double>> steps;
    double particle_steps = 0;
    /// The most that the process grew by.
    double bytes = 0;
};

/// A figure of this process that Linux gives in kB.
double bytes_in_status(const std::string& name) {
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word;) {
        if (word == name) status >> kilobytes;
    }
    return 1024 * kilobytes;
}

Flood run_welter(const liquid::Settings& settings, bool measures_front) {
    malloc_trim(0);
    // This starts the peak anew.
    std::ofstream("/proc/self/clear_refs") << "5";
    const double before = bytes_in_status("VmRSS:");
    Flood flood;
    tbb::task_arena(dam_threads).execute([&] {
        liquid::World world(settings);
        world.start();
        flood.particles = double(liquid::count_of(world.parcels()));
        for (int frame = 0; frame <= dam_frames; ++frame) {
            if (frame > 0) flood.solve += seconds_of([&] { world.advance(); });
            flood.surface += seconds_of([&] { std::ignore = world.surface(); });
            flood.steps.push_back(world.step_lengths);
            if (measures_front) flood.fronts.push_back(testing::front_of(world));
        }
        flood.particle_steps = world.tally.particle_steps;
    });
    flood.bytes = bytes_in_status("VmHWM:") - before;
    return flood;
}

/// With the cells, particles and steps of `ours`. Nothing if Blender is missing or fails, which it says.
std::optional<Flood> run_mantaflow(const liquid::Settings& settings, const Flood& ours, const char* preconditioner) {
    const testing::ScratchFolder folder;
    const auto cells = [&](const Boundsd& box) {
        const Vec3d size = box.size() / settings.cell_size;
        return std::array{std::lround(size.x), std::lround(size.y), std::lround(size.z)};
    };
    const nlohmann::json job{
        {"tank", cells(*settings.bounds)},  {"column", cells(std::get<Boundsd>(settings.fills[0].shape))},
        {"detail", settings.detail},        {"gravity", length(settings.gravity) / settings.cell_size},
        {"preconditioner", preconditioner}, {"steps", ours.steps}};
    const std::filesystem::path job_file = folder.write("job.json", job.dump()),
                                result_file = job_file.parent_path() / "result.json";
    try {
        // Debian's Blender would take the first Python on the path for its own.
        ChildProcess blender(
            "/usr/bin/env",
            {"PATH=/usr/local/bin:/usr/bin:/bin", "blender", "--background", "--factory-startup", "--threads",
             std::to_string(dam_threads), "--python-exit-code", "1", "--python",
             std::filesystem::path(WELTER_SOURCE_DIR) / "bench/liquid/mantaflow.py", "--", job_file, result_file});
        if (!blender.finish()) throw std::runtime_error(blender.complaint());
    } catch (const std::exception& error) {
        fmt::print("\nMantaflow is skipped, as Blender did not run ({}); install Debian's package blender.\n",
                   error.what());
        return std::nullopt;
    }
    const auto result = nlohmann::json::parse(std::ifstream(result_file));
    Flood flood{result["solve"], result["surface"], result["particles"], result["fronts"]};
    for (double& front : flood.fronts) front *= settings.cell_size;
    return flood;
}

void print_fronts(const Flood& ours, const std::optional<Flood>& theirs) {
    fmt::print("\n| Time | Martin and Moyce | welter | Off by | Mantaflow | Off by |\n|--:|--:|--:|--:|--:|--:|\n");
    for (const auto& [time, measured] : testing::dam_break_fronts) {
        const double own = testing::between_frames(ours.fronts, 5 * time);
        fmt::print("| {} | {} | {:.2f} | {:+.1f}% | ", time, measured, own, 100 * (own / measured - 1));
        const double peer = theirs ? testing::between_frames(theirs->fronts, 5 * time) : 0;
        fmt::print("{} |\n", theirs ? fmt::format("{:.2f} | {:+.1f}%", peer, 100 * (own / peer - 1)) : "|");
    }
}

void compare_with_mantaflow() {
    liquid::Settings settings = testing::dam_break(24, 1);
    std::optional<Flood> best;
    Flood ours;
    for (const int detail : {2, 1}) {
        settings.detail = detail;
        ours = run_welter(settings, true);
        fmt::print(
            "\nA dam break of {} particles in {} steps, on {} threads, with {} samples of the surface along a cell\n\n"
            "| Solver | Particles | Solve, s | Surface, s | Time beside ours |\n|---|--:|--:|--:|--:|\n",
            ours.particles, ours.particle_steps / ours.particles, dam_threads, detail);
        const auto row = [&](const std::string& name, const Flood& flood) {
            fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.1f}× |\n", name, flood.particles, flood.solve, flood.surface,
                       (flood.solve + flood.surface) / (ours.solve + ours.surface));
            std::fflush(stdout);
        };
        row("welter", ours);
        for (const char* preconditioner : {"multigrid", "Cholesky"}) {
            best = run_mantaflow(settings, ours, preconditioner);
            if (!best) break;
            row(fmt::format("Mantaflow, {}", preconditioner), *best);
        }
        if (!best) break;
    }
    print_fronts(ours, best);
}

}  // namespace

void time_liquid() {
    fmt::print(
        "\nThe dam break at two sizes\n\n| Particles | Steps | Solve, ns for each particle and step | Surface, ns for "
        "each "
        "particle and frame | Both, ns for each particle and step | Peak bytes for each particle "
        "|\n|--:|--:|--:|--:|--:|--:|\n");
    for (const int cells_across : {24, 52}) {
        const Flood flood = run_welter(testing::dam_break(cells_across, 1), false);
        fmt::print("| {} | {} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |\n", flood.particles,
                   flood.particle_steps / flood.particles, 1e9 * flood.solve / flood.particle_steps,
                   1e9 * flood.surface / flood.particles / (dam_frames + 1),
                   1e9 * (flood.solve + flood.surface) / flood.particle_steps, flood.bytes / flood.particles);
        std::fflush(stdout);
    }
    compare_with_mantaflow();
}

}  // namespace welter::bench
