// libFuzzer's entry points. scripts/fuzz.py runs this as `welter_fuzz --list`, `welter_fuzz --seed=TARGET FOLDER`, and
// `welter_fuzz --target=TARGET` with libFuzzer's own arguments.
#include <fmt/format.h>
#include <sys/time.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "core/hash.h"
#include "support/files.h"
#include "targets.h"

namespace welter::fuzz {
namespace {

Target chosen;

std::vector<Target> all_targets() {
    std::vector<Target> all;
    for (const auto& some : {geometry_targets(), cache_targets(), setting_targets(), store_targets(),
                             checkpoint_targets(), message_targets()})
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

/// libFuzzer's own limits are of wall time, which means nothing on a busy machine.
void limit_processor_time() {
    std::signal(SIGPROF, [](int) {
        constexpr std::string_view message = "FINDING: a hang\n";
        std::ignore = write(STDERR_FILENO, message.data(), message.size());
        std::abort();
    });
    // At this, libFuzzer prints its counts and ends.
    std::signal(SIGXCPU, [](int) { std::ignore = std::raise(SIGUSR1); });
}

void start(std::span<char*> arguments) {
    const std::string first = arguments.size() > 1 ? arguments[1] : "";
    for (const Target& target : all_targets()) {
        if (first == "--list") fmt::print("{} {}\n", target.name, target.sources);
        if (first == "--target=" + target.name) chosen = target;
        if (first != "--seed=" + target.name) continue;
        for (const std::string& seed : target.seeds())
            put_file(std::filesystem::path(arguments.back()) / hash_of(seed).text(), seed);
    }
    if (!chosen.run) std::exit(first == "--list" || first.starts_with("--seed=") ? 0 : 2);
    limit_processor_time();
}

void run(std::string_view input) {
    static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    constexpr itimerval patience{.it_value = {.tv_sec = 20}}, off{};
    setitimer(ITIMER_PROF, &patience, nullptr);
    // Any other exception ends the program where it is thrown.
    testing::input_error_of([&] { chosen.run(input); });
    setitimer(ITIMER_PROF, &off, nullptr);
}

}  // namespace

std::filesystem::path scratch(const std::string& name) {
    static const testing::ScratchFolder folder;
    return folder.path() / name;
}

std::filesystem::path put_file(const std::filesystem::path& path, std::string_view content) {
    std::ofstream(path, std::ios::binary) << content;
    return path;
}

void expect(bool is_kept, std::string_view promise) {
    if (is_kept) return;
    fmt::print(stderr, "FINDING: {}\n", promise);
    std::abort();
}

}  // namespace welter::fuzz

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    welter::fuzz::start({*arguments, std::size_t(*count)});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    welter::fuzz::run({bytes, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
