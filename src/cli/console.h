#pragma once

#include <chrono>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>

#include "core/reporter.h"

namespace welter::cli {

/// `text` with each control character, and each byte that is not UTF-8, spelt as \xNN.
[[nodiscard]] std::string printable(std::string_view text);

/// Such as "0.4 s", "42 s" or "3 min 05 s".
[[nodiscard]] std::string duration_text(double seconds);

/// Makes the first Ctrl-C or request to end stop the job at its next progress, and the second end the program at once.
void catch_interruptions();

/// The signal that asked the program to stop, or 0.
[[nodiscard]] int interruption();

/// Writes progress, and each note and warning once, to standard error. On a terminal progress is one rewritten line.
class Console : public Reporter {
public:
    Console();

    void warn(const std::string& message) override { say("warning", message, warnings_); }
    void note(const std::string& message) override { say("note", message, notes_); }
    /// Throws once the program has been interrupted.
    void progress(const std::string& task, std::int64_t done, std::int64_t total) override;
    /// Clears the line of progress, so that something else can be printed.
    void clear_progress();

    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

private:
    using Clock = std::chrono::steady_clock;
    void say(std::string_view kind, const std::string& message, std::vector<std::string>& list);

    std::mutex mutex_;
    std::vector<std::string> warnings_;
    std::vector<std::string> notes_;
    std::set<std::string> said_;
    bool is_terminal_ = false;
    bool shows_progress_ = false;
    Clock::time_point next_progress_;
    /// When the present task first reported, and how far it was then.
    std::string task_;
    Clock::time_point task_start_;
    std::int64_t done_at_start_ = 0;
};

}  // namespace welter::cli
