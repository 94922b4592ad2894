// Times welter beside its peers, and beside itself. The method is in docs/figures.md.
#include <CLI/CLI.hpp>

#include "caches/caches.h"
#include "fracture/fracture.h"
#include "liquid/liquid.h"
#include "notes.h"
#include "paths.h"
#include "soft/soft.h"
#include "support/crowds.h"
#include "teams.h"
#include "trial.h"

namespace welter::bench {
namespace {

struct Peer {
    const char* name;
    MakeEngine make;
    std::vector<Tuning> families;
};

std::vector<Peer> peers() {
    Peer jolt{"Jolt", make_jolt, {}}, bullet{"Bullet", make_bullet, {}};
    for (const auto& [iterations, positions] : {std::pair(10, 8), {10, 16}, {6, 8}, {20, 8}, {10, 4}, {6, 4}, {4, 2}}) {
        for (const auto& [correction, ahead] : {std::pair(0.8F, 0.06F), {0.8F, 0.02F}, {0.4F, 0.06F}}) {
            jolt.families.push_back({0, iterations, positions, correction, ahead});
        }
    }
    for (const int iterations : {10, 16, 30, 6}) {
        for (const float correction : {0.8F, 0.4F}) bullet.families.push_back({0, iterations, 0, correction, 0});
    }
    return {jolt, bullet};
}

std::string describe(const Tuning& tuning) {
    if (tuning.is_default) return "defaults, 60 Hz";
    if (tuning.position_iterations == 0) {
        return fmt::format("{} Hz, {} iterations, ERP {}", tuning.rate, tuning.iterations, tuning.correction);
    }
    return fmt::format("{} Hz, {} + {} iterations, Baumgarte {}, {:.0f} cm ahead", tuning.rate, tuning.iterations,
                       tuning.position_iterations, tuning.correction, 100 * tuning.look_ahead);
}

void print_row(std::FILE* out, std::string_view engine, std::string_view settings, const Trial& trial,
               std::string_view ratio) {
    fmt::print(out, "| {} | {} | {:.1f} | {:.1f} | {:.1f} | {} |\n", engine, settings,
               1000 * trial.seconds / trial_frames, 1000 * trial.gap, 1000 * trial.depth, ratio);
    std::fflush(out);
}

/// The same crowd with no friction in its joints, which Bullet's do not have.
Stage stage_of(CrowdSettings crowd) {
    const auto asset = std::make_shared<Asset>(*crowd.agents[0].asset);
    for (AssetConstraint& constraint : asset->constraints) constraint.friction = 0;
    for (AgentSettings& agent : crowd.agents) agent.asset = asset;
    return Stage(std::move(crowd));
}

struct Options {
    int agents = 1800;
    std::vector<std::string> scenes{"scattered", "piled"};
    std::vector<std::string> parts{"threads", "size",   "peers",      "notes",   "teams",
                                   "paths",   "caches", "cantilever", "octopus", "liquid"};
    std::vector<std::filesystem::path> liquids;
    std::string channel = "mask";

    [[nodiscard]] bool wants(const std::string& part) const { return std::ranges::count(parts, part) > 0; }
};

void compare(const std::string& scene, const Options& options) {
    const auto crowd = scene == "piled" ? testing::piled_crowd : testing::scattered_crowd;
    const Stage stage = stage_of(crowd(options.agents));
    fmt::print(
        "\n{} ragdolls, {}\n\n| Engine | Settings | ms a frame | Gap, mm | Depth, mm | Ratio "
        "|\n|---|---|--:|--:|--:|---|\n",
        options.agents, scene);
    // Ours are short enough for a busy moment to matter, so each is the median of three, taken in turn.
    std::array<Trial, 3> alone, together;
    for (std::size_t i = 0; i < alone.size(); ++i) {
        alone[i] = run_trial(make_welter, stage, {});
        if (options.wants("threads")) together[i] = run_trial(make_welter, stage, {}, 2);
    }
    std::ranges::sort(alone, {}, &Trial::seconds);
    std::ranges::sort(together, {}, &Trial::seconds);
    const Trial &ours = alone[1], &both = together[1];
    print_row(stdout, "welter", "defaults", ours, ours.passes ? "1" : "misses the bounds");
    if (options.wants("threads")) {
        print_row(stdout, "welter", "2 threads", both, fmt::format("{:.2f}× as fast", ours.seconds / both.seconds));
    }
    if (options.wants("size")) {
        const Trial large = run_trial(make_welter, stage_of(crowd(10 * options.agents)), {});
        print_row(stdout, "welter", fmt::format("{} ragdolls", 10 * options.agents), large,
                  fmt::format("{:.2f}× the cost of each", large.seconds / ours.seconds / 10));
    }
    if (!options.wants("peers")) return;
    const Stage small = stage_of(crowd(std::min(options.agents, 108)));
    const auto ratio = [&](const Trial& trial) {
        return fmt::format("{:.1f}× the time", trial.seconds / ours.seconds);
    };
    for (const Peer& peer : peers()) {
        const Trial shipped = run_trial(peer.make, stage, {.is_default = true});
        print_row(stdout, peer.name, describe(shipped.tuning), shipped,
                  ratio(shipped) + (shipped.passes ? "" : "; misses the bounds"));
        const Trial best = find_cheapest(peer.make, peer.families, small, stage, [&](const Trial& trial) {
            print_row(stderr, peer.name, describe(trial.tuning), trial, trial.passes ? "trying: passes" : "trying");
        });
        print_row(stdout, peer.name, describe(best.tuning), best,
                  best.passes ? ratio(best) : "no setting tried keeps the bounds");
    }
}

}  // namespace
}  // namespace welter::bench

int main(int argc, char** argv) try {
    welter::bench::Options options;
    CLI::App app(
        "Times the rigid and soft solvers beside Jolt and Bullet, notes beside full runs, teams beside ragdolls, "
        "liquid beside Mantaflow, and caches beside Draco and meshoptimizer. Tables go to standard output, progress to "
        "standard error.");
    app.add_option("--agents", options.agents, "Ragdolls in each scene")->check(CLI::Range(1, 100000));
    app.add_option("--scenes", options.scenes)->check(CLI::IsMember(options.scenes));
    app.add_option("--parts", options.parts, "What to compare with")
        ->check(CLI::IsMember({"threads", "size", "peers", "notes", "teams", "paths", "caches", "cantilever", "octopus",
                               "fracture", "ledge", "liquid", "none"}));
    app.add_option("--liquids", options.liquids, "Files to bake, each one mesh of changing topology")
        ->check(CLI::ExistingFile);
    app.add_option("--channel", options.channel, "Their attribute from 0 to 1");
    CLI11_PARSE(app, argc, argv);
    if (options.wants("notes")) welter::bench::time_notes(WELTER_PROGRAM, options.agents);
    if (options.wants("teams")) welter::bench::time_teams(std::max(2, options.agents / 6), options.agents);
    if (options.wants("paths")) welter::bench::time_paths(options.agents);
    if (options.wants("caches")) welter::bench::time_caches(options.liquids, options.channel);
    if (options.wants("cantilever")) welter::bench::time_cantilever();
    if (options.wants("octopus")) welter::bench::time_octopus();
    if (options.wants("fracture")) welter::bench::time_fracture();
    if (options.wants("liquid")) welter::bench::time_liquid();
    if (options.wants("ledge")) welter::bench::time_ledge(options.agents);
    if (!std::ranges::any_of(std::array{"threads", "size", "peers", "none"},
                             [&](const char* part) { return options.wants(part); }))
        return 0;
    for (const std::string& scene : options.scenes) welter::bench::compare(scene, options);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
