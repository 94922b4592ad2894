#include "farm/cluster.h"

#include <fmt/format.h>

#include "core/helper_program.h"
#include "farm/message.h"

namespace welter::farm {
namespace {

using namespace std::chrono_literals;

/// This very program, by whatever name, unless this is the Python module.
std::filesystem::path worker_program() {
    std::error_code ignored;
    return std::filesystem::equivalent(own_file(), "/proc/self/exe", ignored)
               ? own_file()
               : find_helper("welter", "do a farm's jobs");
}

std::vector<std::string> helper_arguments(const ClusterSettings& settings, const std::vector<std::string>& variables) {
    std::vector<std::string> words{"--program=" + worker_program().string(), "--scheduler=" + settings.scheduler,
                                   fmt::format("--workers={}", settings.workers),
                                   fmt::format("--threads={}", settings.threads)};
    for (const std::string& name : variables) words.push_back("--variable=" + name);
    return words;
}

}  // namespace

Cluster::Cluster(const ClusterSettings& settings, const std::vector<std::string>& variables, Reporter& reporter)
    : reporter_(reporter),
      helper_(find_helper("welter-farm", "run a farm"), helper_arguments(settings, variables)),
      size_(settings.workers),
      listener_([this] { listen(); }) {}

Cluster::~Cluster() {
    {
        const std::scoped_lock lock(mutex_);
        deadline_ = std::chrono::steady_clock::now() + 15s;
    }
    // Any message but a job ends it.
    std::ignore = helper_.send(Message{Message::Kind::done}.bytes());
    listener_.join();
}

void Cluster::listen() try {
    const auto fill = [&](std::span<std::byte> into) {
        return helper_.receive(into, [&] {
            const std::scoped_lock lock(mutex_);
            if (deadline_ && std::chrono::steady_clock::now() > *deadline_) throw std::runtime_error("it is stuck");
        });
    };
    while (const std::optional<Message> message = Message::read(fill)) take(*message);
    throw std::runtime_error("welter-farm has stopped: " + helper_.cause_of_death());
} catch (...) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    news_.notify_all();
}

void Cluster::take(const Message& message) {
    using enum Message::Kind;
    if (message.kind == note) reporter_.note(message.text());
    const std::scoped_lock lock(mutex_);
    if (message.kind == workers) size_ = message.number;
    if (message.kind == failed && message.number == 0)
        failure_ = std::make_exception_ptr(std::runtime_error(message.text()));
    if (const auto job = pending_.find(message.number); job != pending_.end()) {
        if (message.kind == progress) job->second.progress = ByteReader(message.body, {}).get<double>();
        if (message.kind == done) job->second.outcome = read_outcome(message.body);
        if (message.kind == failed) job->second.outcome = {Outcome::Status::failed, message.text()};
    }
    news_.notify_all();
}

void Cluster::wait(const std::function<bool()>& is_over) {
    std::unique_lock lock(mutex_);
    while (!is_over()) {
        if (failure_) std::rethrow_exception(failure_);
        news_.wait_for(lock, 100ms);
    }
}

std::size_t Cluster::size(Reporter& reporter) {
    std::size_t count = 0;
    wait([&] {
        reporter.progress("waiting for a worker", 0, 1);
        return (count = size_) > 0;
    });
    return count;
}

std::vector<Outcome> Cluster::run(std::span<const Job> jobs, const std::function<void(double)>& on_progress) {
    std::vector<std::uint32_t> numbers;
    for (const Job& job : jobs) {
        {
            const std::scoped_lock lock(mutex_);
            pending_[numbers.emplace_back(++last_number_)] = {};
        }
        const Message::Kind kind = job.order != Hash{} ? Message::Kind::share : Message::Kind::layer;
        const std::scoped_lock lock(sending_);
        // The listener finds out why it is deaf.
        std::ignore = helper_.send(Message{kind, numbers.back(), bytes_of(job)}.bytes());
    }
    std::vector<Outcome> outcomes(jobs.size());
    std::size_t left = jobs.size();
    wait([&] {
        double missing = 0;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const auto job = pending_.find(numbers[i]);
            if (job != pending_.end()) missing += 1 - job->second.progress;
            if (job == pending_.end() || !job->second.outcome) continue;
            const Outcome& outcome = outcomes[i] = std::move(*job->second.outcome);
            pending_.erase(job);
            --left;
            for (const std::string& warning : outcome.warnings) reporter_.warn(warning);
            if (outcome.status == Outcome::Status::bad_input) throw InputError({}, outcome.error);
            if (outcome.status == Outcome::Status::failed) throw std::runtime_error(outcome.error);
        }
        on_progress(1 - missing / double(jobs.size()));
        return left == 0;
    });
    return outcomes;
}

}  // namespace welter::farm
