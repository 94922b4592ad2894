#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <csignal>
#include <cstdio>

#include "cli/report.h"

namespace welter::cli {
namespace {

enum ExitStatus { done = 0, failed = 1, bad_input = 2 };

Outcome perform_on_threads(const Arguments& arguments, Reporter& reporter) {
    const int threads = arguments.threads.value_or(tbb::this_task_arena::max_concurrency());
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena arena(threads);
    return arena.execute([&] { return perform(arguments, reporter); });
}

[[nodiscard]] bool print(const std::string& text) {
    return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
}

ExitStatus run_program(const std::vector<std::string>& words) {
    // Found here, so that a command line that cannot be read is answered in JSON too.
    const bool as_json = std::ranges::count(words, "--json") > 0;
    Console console;
    const auto fail = [&](ExitStatus status, std::string message) {
        if (interruption() != 0) message = "interrupted";
        console.clear_progress();
        std::fprintf(stderr, "error: %s\n", printable(message).c_str());
        return !as_json || print(json_error(message, console)) ? status : failed;
    };
    try {
        const Outcome outcome = perform_on_threads(parse_arguments(words), console);
        console.clear_progress();
        const auto* checked = std::get_if<Checked>(&outcome);
        const bool has_problems = checked != nullptr && !checked->result.findings.empty();
        if (!print(as_json ? json_report(outcome, console) : text_report(outcome)))
            return fail(failed, "standard output could not be written");
        if (const auto* serving = std::get_if<Serving>(&outcome)) serving->serve();
        return has_problems ? failed : done;
    } catch (const InputError& error) {
        return fail(bad_input, error.what());
    } catch (const std::bad_alloc&) {
        return fail(failed, "out of memory");
    } catch (const std::exception& error) {
        return fail(failed, error.what());
    }
}

}  // namespace
}  // namespace welter::cli

int main(int count, char** words) try {
    using namespace welter::cli;
    catch_interruptions();
    const int status = run_program({words + 1, words + count});
    // Ending by the signal tells a calling script to stop too.
    if (interruption() != 0) std::raise(interruption());
    return status;
} catch (const std::exception& error) {
    // Reporting a failure has itself failed.
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
