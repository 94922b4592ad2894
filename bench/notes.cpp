#include "notes.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "../tests/mountain/mountain_shot.h"
#include "core/files.h"
#include "formats/tables.h"
#include "shot/run.h"
#include "shot_files.h"
#include "solvers/crowd/crowd.h"
#include "store/take.h"

namespace welter::bench {
namespace {

namespace fs = std::filesystem;
using testing::ScratchFolder;

constexpr int last_frame = 119;
constexpr int repeats = 5;

template <class Work>
double seconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

struct Run {
    double seconds = 0;
    /// By which the store grew.
    double bytes = 0;
    int take = 0;
    int simulated_agents = 0;
    std::size_t parsed_files = 0;
};

/// A shot whose last layer is "army", placed by "army.csv".
class TimedShot {
public:
    TimedShot(fs::path program, const fs::path& shot) : program_(std::move(program)), store_(shot) {}

    /// Into an empty store.
    [[nodiscard]] Run full_run(const std::vector<std::string>& flags = {}) const {
        const Store store(store_.shot(), store_.folder().parent_path() / "empty");
        fs::remove_all(store.folder());
        return run_in(store, flags);
    }

    [[nodiscard]] Run run(const std::vector<std::string>& flags = {}) const { return run_in(store_, flags); }

    /// The flags that move an agent, given by its row of the placements.
    [[nodiscard]] std::vector<std::string> moving(std::size_t row, double dx, double dz) const {
        const Table table(store_.shot().parent_path() / "army.csv", std::vector<std::string>{"name", "x", "y", "z"});
        const std::vector<std::string>& cells = table.rows()[row].cells;
        return {"--set", fmt::format("layers.army.agents.{}.position=[{}, {}, {}]", cells[0], std::stod(cells[1]) + dx,
                                     cells[2], std::stod(cells[3]) + dz)};
    }

    /// Throws unless a take has the bits of the last full run.
    void check_against_full_run(int take) const {
        const Take full(Store(store_.shot(), store_.folder().parent_path() / "empty"));
        if (Take(store_, take).root(1).chunk != full.root(1).chunk) throw std::runtime_error("reuse gave other bits");
    }

private:
    [[nodiscard]] Run run_in(const Store& store, std::vector<std::string> words) const {
        words.insert(words.begin(), {program_, "run", store.shot(), "--json", "--store", store.folder()});
        std::vector<char*> arguments(words.size() + 1);
        std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
        const fs::path report = store.shot().parent_path() / "report.json";
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, report.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
        const double before = bytes_in(store);
        int status = -1;
        const double seconds = seconds_of([&] {
            pid_t child = 0;
            if (posix_spawn(&child, program_.c_str(), &actions, nullptr, arguments.data(), environ) == 0)
                waitpid(child, &status, 0);
        });
        posix_spawn_file_actions_destroy(&actions);
        if (status != 0) throw std::runtime_error(program_.string() + " failed: " + read_file(report));
        const nlohmann::json json = nlohmann::json::parse(read_file(report));
        return {seconds, bytes_in(store) - before, json.at("take"),
                json.at("layers").back().at("reuse").at("simulated_agents"), json.at("parsed_files").size()};
    }

    static double bytes_in(const Store& store) {
        double sum = 0;
        std::error_code missing;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(store.folder(), missing)) {
            if (entry.is_regular_file()) sum += double(entry.file_size());
        }
        return sum;
    }

    fs::path program_;
    Store store_;
};

/// The median of each figure.
Run typical(const std::vector<Run>& runs) {
    const auto middle = [&](auto field) {
        std::vector<double> values(runs.size());
        std::ranges::transform(runs, values.begin(), [&](const Run& run) { return double(run.*field); });
        return median(values);
    };
    return {middle(&Run::seconds), middle(&Run::bytes), 0, int(middle(&Run::simulated_agents)),
            std::size_t(middle(&Run::parsed_files))};
}

void print_head(const std::string& title) {
    fmt::print(
        "\n{}\n\n| Run | Seconds | Beside a full run | Agents simulated | Files parsed | Store grows by "
        "|\n|---|--:|---|--:|--:|--:|\n",
        title);
}

void print_row(std::string_view what, const Run& run, const Run& full) {
    const double ratio = run.seconds / full.seconds;
    fmt::print("| {} | {:.3f} | {} | {} | {} | {} |\n", what, run.seconds,
               &run == &full
                   ? "1"
                   : (ratio < 0.7 ? fmt::format("{:.1f}× as fast", 1 / ratio) : fmt::format("{:.2f}× the time", ratio)),
               run.simulated_agents, run.parsed_files,
               &run == &full ? fmt::format("{:.1f} MB", run.bytes / 1e6)
                             : fmt::format("{:.3f}%", 100 * run.bytes / full.bytes));
    std::fflush(stdout);
}

/// The share of a full run that is not the solver's. The same crowd is simulated with nothing read, kept or written,
/// a frame of it after each of the run's, so that a busy moment slows both alike.
double share_of_recording(const fs::path& shot, const CrowdSettings& settings) {
    struct Rival : Reporter {
        explicit Rival(const CrowdSettings& settings) : crowd(settings) {}
        void progress(const std::string& task, std::int64_t done, std::int64_t /*total*/) override {
            while (task == "simulating army" && crowd.frame() < done) seconds += seconds_of([&] { crowd.advance(); });
        }
        Crowd crowd;
        double seconds = 0;
    } rival(settings);
    const ScratchFolder store;
    const double both = seconds_of([&] { run_shot(read_shot(shot, {.store = store.path()}, rival), {}, rival); });
    return 1 - rival.seconds / (both - rival.seconds);
}

void time_scattered(const fs::path& program, int agents) {
    const ScratchFolder folder;
    const CrowdSettings crowd = testing::scattered_crowd(agents);
    const fs::path file = write_shot(crowd, last_frame, folder);
    const TimedShot shot(program, file);
    std::ignore = shot.run();
    std::vector<Run> full, notes, unchanged;
    std::vector<double> shares;
    for (int i = 0; i < repeats; ++i) {
        const std::vector<std::string> move = shot.moving((2 * i + 1) * agents / (2 * repeats), 0.5, 0);
        unchanged.push_back(shot.run());
        notes.push_back(shot.run(move));
        full.push_back(shot.full_run(move));
        shot.check_against_full_run(notes.back().take);
        shares.push_back(100 * share_of_recording(file, crowd));
    }
    const Run whole = typical(full);
    print_head(fmt::format("{} ragdolls, scattered", agents));
    print_row("full", whole, whole);
    print_row("one agent moved", typical(notes), whole);
    print_row("nothing changed", typical(unchanged), whole);
    fmt::print("\nReading and recording are {:.1f}% of a full run (from {:.1f}% to {:.1f}%).\n", median(shares),
               std::ranges::min(shares), std::ranges::max(shares));
    std::fflush(stdout);
}

void time_pile(const fs::path& program, int agents) {
    const ScratchFolder folder;
    const CrowdSettings crowd = testing::piled_crowd(agents);
    const TimedShot shot(program, write_shot(crowd, last_frame, folder));
    std::ignore = shot.run();
    const auto lowest =
        std::ranges::min_element(crowd.agents, {}, [](const AgentSettings& agent) { return agent.position.y; });
    std::vector<Run> full, notes;
    for (int i = 1; i <= 3; ++i) {
        const std::vector<std::string> move = shot.moving(lowest - crowd.agents.begin(), 0.03 * i, 0);
        notes.push_back(shot.run(move));
        full.push_back(shot.full_run(move));
        shot.check_against_full_run(notes.back().take);
    }
    const Run whole = typical(full);
    print_head(fmt::format("{} ragdolls, piled", agents));
    print_row("full", whole, whole);
    print_row("the lowest agent moved", typical(notes), whole);
}

void time_mountain(const fs::path& program) {
    if (!fs::exists(testing::sample_data())) {
        fmt::print("\nThe mountain is left out: there are no sample files; set WELTER_TEST_DATA.\n");
        return;
    }
    const ScratchFolder folder;
    const TimedShot shot(program, testing::MountainShot(folder).file);
    std::vector<Run> full{shot.run()}, notes, unchanged;
    testing::Dice dice(7);
    for (int i = 1; i <= 20; ++i) {
        const auto row = std::size_t(dice.between(0, testing::MountainShot::agent_count));
        const double angle = dice.between(0, 2 * pi);
        const std::vector<std::string> move = shot.moving(row, 0.5 * std::cos(angle), 0.5 * std::sin(angle));
        notes.push_back(shot.run(move));
        if (i % 5 != 0) continue;
        full.push_back(shot.full_run(move));
        shot.check_against_full_run(notes.back().take);
        unchanged.push_back(shot.run());
    }
    std::ranges::sort(notes, {}, &Run::seconds);
    const Run whole = typical(full);
    print_head("The army on the mountain");
    print_row("full", whole, whole);
    print_row("best of 20 notes", notes.front(), whole);
    print_row("median of 20 notes", typical(notes), whole);
    print_row("worst of 20 notes", notes.back(), whole);
    print_row("nothing changed", typical(unchanged), whole);
}

}  // namespace

void time_notes(const fs::path& program, int agents) {
    time_scattered(program, agents);
    time_pile(program, agents);
    time_mountain(program);
}

}  // namespace welter::bench
