#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "core/child_process.h"
#include "core/helper_program.h"
#include "shot/run.h"
#include "soft.h"
#include "support/files.h"

namespace welter::bench {
namespace {

void write_octopus(const std::filesystem::path& folder) {
    ChildProcess helper(find_helper("welter-examples", "write the octopus"), {"octopus", folder.string(), "0"});
    if (!helper.finish()) throw std::runtime_error("the octopus could not be made: " + helper.cause_of_death());
}

}  // namespace

void time_octopus() {
    const testing::ScratchFolder folder;
    write_octopus(folder.path());
    Reporter quiet;
    const auto run_to = [&](int last) {
        const ShotOverrides overrides{{"flesh.cell_size=0.0128", "suckers.mesh=false", "suckers.count=2000"},
                                      FrameRange{1, last}};
        return tbb::task_arena(2).execute(
            [&] { return run_shot(read_shot(folder.path() / "octopus.toml", overrides, quiet), {}, quiet); });
    };
    // The second run carries on from the first, so it times only frames in which the arms lie on things.
    constexpr int landed = 24, lifting = 56;
    std::ignore = run_to(landed);
    fmt::print(
        "\nThe octopus, frames {} to {}\n\n| Layer | Tetrahedra | Suckers | Seconds a frame |\n|---|--:|--:|--:|\n",
        landed, lifting);
    double total = 0;
    for (const LayerResult& layer : run_to(lifting).layers) {
        total += layer.seconds;
        if (layer.elements > 0)
            fmt::print("| {} | {} | {} | {:.2f} |\n", layer.name, layer.tetrahedra, layer.suckers,
                       layer.seconds / (lifting - landed));
    }
    fmt::print("| all | | | {:.2f} |\n", total / (lifting - landed));
}

}  // namespace welter::bench
