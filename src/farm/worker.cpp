#include "farm/worker.h"

#include <poll.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <chrono>
#include <mutex>

#include "farm/job.h"
#include "farm/message.h"
#include "shot/piecework.h"

namespace welter::farm {
namespace {

using namespace std::chrono_literals;

/// While it lives a worker holds the store's lock, so one that was never dismissed must go by itself.
constexpr std::chrono::milliseconds longest_idle = 10min;

bool read_input(std::span<std::byte> into) {
    while (!into.empty()) {
        pollfd input{STDIN_FILENO, POLLIN, 0};
        if (poll(&input, 1, int(longest_idle.count())) <= 0) return false;
        const ssize_t count = read(STDIN_FILENO, into.data(), into.size());
        if (count <= 0) return false;
        into = into.subspan(std::size_t(count));
    }
    return true;
}

void answer(const Message& message) {
    const Bytes bytes = message.bytes();
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
        throw std::runtime_error("the farm has stopped listening");
}

class Worker : public Reporter {
public:
    explicit Worker(Reporter& outer) : outer_(outer) {}

    void warn(const std::string& message) override {
        const std::scoped_lock lock(mutex_);
        warnings_.push_back(message);
    }

    void progress(const std::string& task, std::int64_t done, std::int64_t total) override {
        outer_.progress(task, 0, total);
        const std::scoped_lock lock(mutex_);
        const auto now = std::chrono::steady_clock::now();
        if (now < next_progress_ || !task.starts_with("simulating")) return;
        next_progress_ = now + 500ms;
        ByteWriter out;
        out.put(double(done) / double(std::max<std::int64_t>(total, 1)));
        answer({Message::Kind::progress, 0, out.take()});
    }

    Outcome perform(const Message& message) {
        Outcome outcome;
        try {
            const Job job = read_job(message.body);
            tbb::task_arena arena(message.number > 0 ? int(message.number) : int(tbb::task_arena::automatic));
            outcome = arena.execute([&] { return message.kind == Message::Kind::share ? share(job) : layer(job); });
        } catch (const InputError& error) {
            outcome = {Outcome::Status::bad_input, error.what()};
        } catch (const std::bad_alloc&) {
            outcome = {Outcome::Status::failed, "a worker is out of memory"};
        } catch (const std::exception& error) {
            outcome = {Outcome::Status::failed, error.what()};
        }
        // Being told to stop is no outcome: the job goes to another worker.
        outer_.progress("ending", 0, 1);
        outcome.warnings = std::exchange(warnings_, {});
        return outcome;
    }

private:
    Outcome layer(const Job& job) {
        workshop_ = {};
        const Shot shot = read_shot(job.shot, job.overrides, *this);
        const RunResult result =
            run_piece(shot, {job.comment}, {.layers = std::set{job.layer}, .spares_drafts = true}, *this);
        const auto own = std::ranges::find(result.layers, job.layer, &LayerResult::name);
        if (own == result.layers.end()) throw std::logic_error("a job names a layer that its shot lacks");
        return {.reuse = own->reuse, .seconds = own->seconds};
    }

    /// The shares of one crowd come one after another, so it is read once.
    Outcome share(Job job) {
        const Hash order = std::exchange(job.order, {});
        if (!workshop_ || bytes_of(job) != crowd_) {
            workshop_ = {};
            workshop_ = workshop_for(read_shot(job.shot, job.overrides, *this), job.layer, *this);
            crowd_ = bytes_of(job);
        }
        return {.answer = workshop_(order)};
    }

    Reporter& outer_;
    std::mutex mutex_;
    std::vector<std::string> warnings_;
    std::chrono::steady_clock::time_point next_progress_;
    Bytes crowd_;
    Workshop workshop_;
};

}  // namespace

void serve_jobs(Reporter& reporter) {
    Worker worker(reporter);
    while (const std::optional<Message> message = Message::read(read_input))
        answer({Message::Kind::done, 0, bytes_of(worker.perform(*message))});
}

}  // namespace welter::farm
