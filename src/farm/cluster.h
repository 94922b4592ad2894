#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "core/child_process.h"
#include "farm/farm.h"
#include "farm/job.h"

namespace welter::farm {

struct Message;

/// A Dask cluster, by way of the program welter-farm. Any thread may use it. Its jobs end when it does.
class Cluster {
public:
    /// `variables` name those of the environment that workers are to have too. The reporter must outlive it.
    Cluster(const ClusterSettings& settings, const std::vector<std::string>& variables, Reporter& reporter);
    ~Cluster();

    /// How many jobs can run at once. Waits until that is one or more, with progress to `reporter`.
    [[nodiscard]] std::size_t size(Reporter& reporter);
    /// Runs jobs side by side, passes on their warnings, and throws what the first to fail did. `on_progress` is told
    /// often what fraction is done, and may throw.
    [[nodiscard]] std::vector<Outcome> run(std::span<const Job> jobs, const std::function<void(double)>& on_progress);

private:
    struct Pending {
        double progress = 0;
        std::optional<Outcome> outcome;
    };

    void listen();
    void take(const Message& message);
    /// Calls `is_over`, with the mutex held, whenever there is news and ten times a second.
    void wait(const std::function<bool()>& is_over);

    Reporter& reporter_;
    ChildProcess helper_;
    std::mutex sending_;
    std::mutex mutex_;
    std::condition_variable news_;
    std::size_t size_ = 0;
    std::uint32_t last_number_ = 0;
    std::map<std::uint32_t, Pending> pending_;
    std::exception_ptr failure_;
    /// Once it is ending: when welter-farm has had long enough to close the cluster.
    std::optional<std::chrono::steady_clock::time_point> deadline_;
    std::thread listener_;
};

}  // namespace welter::farm
