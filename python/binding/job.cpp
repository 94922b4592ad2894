#include "job.h"

#include <tbb/task_arena.h>

#include <thread>
#include <utility>

#include "cli/console.h"
#include "values.h"

namespace welter::python {
namespace {

struct Stopped : std::exception {
    [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

constexpr std::chrono::milliseconds between_looks_for_signals{20};

}  // namespace

void Job::run(const std::function<void()>& work, std::optional<int> threads, nb::handle listener) {
    wants_progress_ = !listener.attr("progress").is_none();
    std::exception_ptr failure;
    std::thread worker([&] {
        try {
            // An arena alone, since a global limit would also bind the other jobs of this process.
            tbb::task_arena(std::min(threads.value_or(1 << 20), tbb::this_task_arena::max_concurrency())).execute(work);
        } catch (...) {
            failure = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        has_ended_ = true;
        wants_progress_ = false;
        changed_.notify_all();
    });
    try {
        relay(listener);
    } catch (...) {
        const nb::gil_scoped_release released;
        {
            const std::scoped_lock lock(mutex_);
            is_stopped_ = true;
        }
        changed_.notify_all();
        worker.join();
        throw;
    }
    worker.join();
    if (failure) std::rethrow_exception(failure);
}

void Job::relay(nb::handle listener) {
    for (bool has_ended = false; !has_ended;) {
        std::vector<Message> messages;
        std::optional<Step> step;
        {
            const nb::gil_scoped_release released;
            std::unique_lock lock(mutex_);
            changed_.wait_for(lock, between_looks_for_signals, [&] { return has_ended_ || unheard_; });
            messages = std::exchange(messages_, {});
            step = unheard_;
            has_ended = has_ended_;
        }
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        for (const Message& message : messages) listener.attr(message.method)(str_of(cli::printable(message.text)));
        if (!step) continue;
        listener.attr("progress")(str_of(step->task), step->done, step->total);
        const std::scoped_lock lock(mutex_);
        unheard_.reset();
        changed_.notify_all();
    }
}

void Job::post(const char* method, const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (said_.insert(message).second) messages_.push_back({method, message});
}

void Job::progress(const std::string& task, std::int64_t done, std::int64_t total) {
    std::unique_lock lock(mutex_);
    const auto wait_until_heard = [&] {
        changed_.wait(lock, [&] { return is_stopped_ || !unheard_; });
        if (is_stopped_) throw Stopped();
    };
    const auto percent = [](const Step& step) { return 100 * step.done / std::max<std::int64_t>(step.total, 1); };
    wait_until_heard();
    const Step step{task, done, total};
    if (!wants_progress_ || (task == last_.task && percent(step) == percent(last_))) return;
    unheard_ = last_ = step;
    changed_.notify_all();
    wait_until_heard();
}

}  // namespace welter::python
