#include "cli/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <csignal>
#include <cstdlib>

namespace welter::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<int> caught_signal = 0;

struct Interrupted : std::exception {
    [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// The bytes of the UTF-8 character that `text` begins with, or 0 if that is a control or is not valid.
std::size_t printable_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    if (byte(0) < 0x80) return byte(0) >= 0x20 && byte(0) != 0x7F ? 1 : 0;
    const auto length = std::size_t(std::countl_one(byte(0)));
    if (byte(0) < 0xC2 || length > 4 || length > text.size()) return 0;
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xC0) != 0x80) return 0;
    }
    return byte(0) == 0xC2 && byte(1) < 0xA0 ? 0 : length;
}

void print_error(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

/// The end of `line` that fits the terminal: a line that wraps cannot be rewritten.
std::string fitted_to_terminal(const std::string& line) {
    winsize size{};
    const std::size_t width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
    std::size_t start = line.size() < width ? 0 : line.size() - width + 1;
    while (start < line.size() && (line[start] & 0xC0) == 0x80) ++start;
    return line.substr(start);
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        result += length > 0 ? std::string(text.substr(0, length)) : fmt::format("\\x{:02x}", std::uint8_t(text[0]));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string duration_text(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 10) return fmt::format("{:.1f} s", seconds);
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

void catch_interruptions() {
    struct sigaction action{};
    action.sa_handler = [](int number) { caught_signal = number; };
    action.sa_flags = int(SA_RESETHAND | SA_RESTART);
    for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
    // A limit on the size of files is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
}

int interruption() { return caught_signal; }

Console::Console() {
    const char* terminal = std::getenv("TERM");
    is_terminal_ = isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
    next_progress_ = Clock::now() + (is_terminal_ ? 0s : 1s);
}

void Console::say(std::string_view kind, const std::string& message, std::vector<std::string>& list) {
    const std::scoped_lock lock(mutex_);
    if (!said_.insert(message).second) return;
    list.push_back(message);
    constexpr std::size_t most_shown = 100;
    if (list.size() > most_shown + 1) return;
    clear_progress();
    print_error(list.size() <= most_shown
                    ? fmt::format("{}: {}\n", kind, printable(message))
                    : fmt::format("{0}: further {0}s are not shown; --json lists them all\n", kind));
}

void Console::progress(const std::string& task, std::int64_t done, std::int64_t total) {
    if (interruption() != 0) throw Interrupted();
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (task != task_ || done < done_at_start_) {
        task_ = task;
        task_start_ = now;
        done_at_start_ = done;
    }
    if (now < next_progress_ || done <= done_at_start_ || done >= total) return;
    next_progress_ = now + (is_terminal_ ? 100ms : 5000ms);
    const double seconds_each =
        std::chrono::duration<double>(now - task_start_).count() / double(done - done_at_start_);
    const std::string line = fmt::format("{}: {} of {} ({}%), {} left", printable(task), done, total,
                                         100 * done / total, duration_text(seconds_each * double(total - done)));
    print_error(is_terminal_ ? "\r" + fitted_to_terminal(line) + "\x1b[K" : line + "\n");
    shows_progress_ = is_terminal_;
}

void Console::clear_progress() {
    if (shows_progress_) print_error("\r\x1b[K");
    shows_progress_ = false;
}

}  // namespace welter::cli
