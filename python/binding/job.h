#pragma once

#include <nanobind/nanobind.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "core/reporter.h"

namespace welter::python {

namespace nb = nanobind;

/// Work on a thread of its own. The thread that called waits without the GIL, and takes that only to pass on what is
/// reported and to look for Ctrl-C. So no other thread ever meets Python.
class Job : public Reporter {
public:
    /// Calls the listener's `warn` and `note` once for each message, and its `progress` unless that is None. If one of
    /// them or a signal handler raises, the work stops at its next progress, and that exception goes on.
    void run(const std::function<void()>& work, std::optional<int> threads, nb::handle listener);

    void warn(const std::string& message) override { post("warn", message); }
    void note(const std::string& message) override { post("note", message); }
    /// Waits until the listener has heard it, which is at each new task and each whole percent.
    void progress(const std::string& task, std::int64_t done, std::int64_t total) override;

private:
    struct Message {
        const char* method = nullptr;
        std::string text;
    };
    struct Step {
        std::string task;
        std::int64_t done = 0;
        std::int64_t total = 0;
    };

    void post(const char* method, const std::string& message);
    /// Returns once the work has ended.
    void relay(nb::handle listener);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::set<std::string> said_;
    std::vector<Message> messages_;
    std::optional<Step> unheard_;
    Step last_;
    bool wants_progress_ = false;
    bool is_stopped_ = false;
    bool has_ended_ = false;
};

}  // namespace welter::python
