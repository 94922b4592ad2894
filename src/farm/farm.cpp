#include "farm/farm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <deque>
#include <future>

#include "farm/cluster.h"
#include "farm/plan.h"
#include "farm/wedge.h"
#include "shot/layers/layer.h"
#include "shot/library/library.h"
#include "shot/piecework.h"
#include "store/draft_hold.h"

namespace welter::farm {
namespace {

constexpr std::size_t fewest_agents = 16;

/// The cluster as the crew of one take.
class ClusterCrew : public Crew {
public:
    ClusterCrew(Cluster& cluster, Job job, Reporter& reporter)
        : cluster_(cluster), job_(std::move(job)), reporter_(reporter) {}

    [[nodiscard]] std::size_t size() override { return cluster_.size(reporter_); }
    [[nodiscard]] std::size_t least_share() const override { return fewest_agents; }
    [[nodiscard]] std::vector<Hash> carry_out(const std::string& layer, std::span<const Hash> orders,
                                              const std::function<void(double)>& on_progress) override {
        std::vector<Job> jobs;
        for (const Hash& order : orders) jobs.push_back({job_.shot, job_.overrides, layer, order});
        std::vector<Hash> answers;
        for (const Outcome& outcome : cluster_.run(jobs, on_progress)) answers.push_back(outcome.answer);
        return answers;
    }

private:
    Cluster& cluster_;
    Job job_;
    Reporter& reporter_;
};

/// One of several tasks that run at once: it keeps its progress to be summed, and stops when any has failed.
class TaskReporter : public Reporter {
public:
    TaskReporter(Reporter& outer, const std::atomic<bool>& is_stopped) : outer_(outer), is_stopped_(is_stopped) {}

    void warn(const std::string& message) override { outer_.warn(message); }
    void note(const std::string& message) override { outer_.note(message); }
    void progress(const std::string& task, std::int64_t part, std::int64_t total) override {
        if (is_stopped_) throw std::runtime_error("stopped");
        if (task.starts_with("simulating")) done = double(part) / double(std::max<std::int64_t>(total, 1));
    }

    std::atomic<double> done = 0;

private:
    Reporter& outer_;
    const std::atomic<bool>& is_stopped_;
};

/// The names in each ${NAME} of a shot.
std::vector<std::string> variables_of(const Shot& shot, const FarmSettings& settings) {
    const std::string text =
        fmt::format("{} {} {}", shot.text, fmt::join(shot.overrides.set, " "), fmt::join(settings.wedges, " "));
    std::set<std::string> names;
    for (std::size_t start = 0; (start = text.find("${", start)) != std::string::npos;) {
        const std::size_t end = text.find_first_of("}\n$", start += 2);
        if (end != std::string::npos && text[end] == '}') names.insert(text.substr(start, end - start));
    }
    return {names.begin(), names.end()};
}

std::string comment_on(const std::string& given, const std::vector<std::string>& wedged) {
    if (wedged.empty()) return given;
    return fmt::format("{}{}wedge {}", given, given.empty() ? "" : "; ", fmt::join(wedged, ", "));
}

/// The failure that is being handled, with the values of the wedge that met it.
std::exception_ptr failure_with(const std::vector<std::string>& wedged) {
    if (wedged.empty()) return std::current_exception();
    const std::string lead = fmt::format("with {}: ", fmt::join(wedged, ", "));
    try {
        throw;
    } catch (const InputError& error) {
        return std::make_exception_ptr(InputError({}, lead + error.what()));
    } catch (const std::runtime_error& error) {
        return std::make_exception_ptr(std::runtime_error(lead + error.what()));
    } catch (...) {
        return std::current_exception();
    }
}

class Farm {
public:
    Farm(const std::filesystem::path& path, const ShotOverrides& overrides, const FarmSettings& settings,
         Reporter& reporter)
        : settings_(settings), reporter_(reporter) {
        for (std::vector<std::string>& wedged : combinations(settings.wedges)) {
            Job& job = jobs_.emplace_back(Job{path, overrides});
            job.comment = comment_on(settings.comment, wedged);
            // A worker's own default may be elsewhere.
            job.overrides.library = Library(overrides.library).folder();
            job.overrides.set.insert(job.overrides.set.end(), wedged.begin(), wedged.end());
            // Artists go on editing while a farm runs.
            if (shot_) job.overrides.text = shot_->text;
            shot_ = read_shot(path, job.overrides, reporter);
            job.overrides.text = shot_->text;
            plan_.add(*shot_, wedged);
            takes_.push_back({std::move(wedged)});
        }
    }

    std::vector<FarmedTake> run() {
        if (!plan_.tasks().empty()) {
            cluster_.emplace(settings_.cluster, variables_of(*shot_, settings_), reporter_);
            workers_ = cluster_->size(reporter_);
        }
        // A crowd that comes after all else is shared out by the run that records the take.
        const std::size_t count = plan_.tasks().size() - (ends_in_shared_crowd() ? 1 : 0);
        if (count > 0 || takes_.size() > 1) {
            record_imports();
            run_tasks(count);
        }
        for (std::size_t take = 0; take < takes_.size(); ++take) record(take);
        return std::move(takes_);
    }

private:
    /// With few workers for each take, whole layers keep them busy at less cost.
    [[nodiscard]] bool is_shared(const Task& task) const {
        const auto rivals = std::size_t(std::ranges::count(plan_.tasks(), task.layer, &Task::layer));
        return task.agents >= 2 * fewest_agents && workers_ >= 2 * rivals;
    }

    [[nodiscard]] bool ends_in_shared_crowd() const {
        const std::vector<Task>& tasks = plan_.tasks();
        if (takes_.size() > 1 || tasks.empty() || !is_shared(tasks.back())) return false;
        const std::set<std::string> before = with_needs(*shot_, {tasks.back().layer});
        return std::ranges::all_of(tasks, [&](const Task& task) { return before.contains(task.layer); });
    }

    [[nodiscard]] Shot read(std::size_t take, Reporter& reporter) const {
        return read_shot(jobs_[take].shot, jobs_[take].overrides, reporter);
    }

    /// So that no worker parses a file.
    void record_imports() {
        for (std::size_t take = 0; take < takes_.size(); ++take) {
            const Shot shot = takes_.size() == 1 ? *shot_ : read(take, reporter_);
            std::set<std::string> imports;
            for (const std::shared_ptr<const Layer>& layer : shot.layers) {
                if (layer->info.kind == "import" && layer->needs.empty()) imports.insert(layer->info.name);
            }
            takes_[take].result = run_piece(shot, {}, {.layers = imports}, reporter_);
        }
        hold_.emplace(shot_->past->store());
        shot_.reset();
    }

    Outcome perform(const Task& task, Reporter& reporter) {
        Job job = jobs_[task.take];
        job.layer = task.layer;
        if (!is_shared(task)) {
            const auto report = [&](double done) { reporter.progress("simulating", std::llround(1000 * done), 1000); };
            return cluster_->run(std::span(&job, 1), report).front();
        }
        // One at a time, since a worker has only one crowd in memory.
        const std::scoped_lock lock(sharing_);
        reporter.progress("reading", 0, 1);
        ClusterCrew crew(*cluster_, job, reporter);
        const Piecework piece{.layers = std::set{task.layer}, .crew = &crew, .spares_drafts = true};
        const LayerResult own = run_piece(read(task.take, reporter), {job.comment}, piece, reporter).layers.back();
        return {.reuse = own.reuse, .seconds = own.seconds};
    }

    /// Each has a thread, which mostly waits.
    void run_tasks(std::size_t count) {
        std::atomic<bool> is_stopped = false;
        std::exception_ptr failure;
        const auto fail = [&](const std::vector<std::string>& wedged) {
            if (!is_stopped.exchange(true)) failure = failure_with(wedged);
        };
        outcomes_.resize(count);
        std::deque<TaskReporter> reporters;
        std::vector<std::shared_future<void>> futures(count);
        try {
            for (std::size_t i = 0; i < count; ++i) {
                TaskReporter* own = &reporters.emplace_back(reporter_, is_stopped);
                std::vector<std::shared_future<void>> needs;
                for (const std::size_t need : plan_.tasks()[i].needs) needs.push_back(futures[need]);
                futures[i] = std::async(std::launch::async, [&, i, own, needs] {
                    try {
                        for (const std::shared_future<void>& need : needs) need.wait();
                        if (!is_stopped) outcomes_[i] = perform(plan_.tasks()[i], *own);
                        own->done = 1;
                    } catch (...) {
                        fail(takes_[plan_.tasks()[i].take].set);
                    }
                });
            }
            const std::string title = fmt::format("simulating {} layer{}", count, count == 1 ? "" : "s");
            for (const std::shared_future<void>& future : futures) {
                while (future.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
                    double done = 0;
                    for (const TaskReporter& each : reporters) done += each.done;
                    reporter_.progress(title, std::llround(100 * done / double(count)), 100);
                }
            }
        } catch (...) {
            fail({});
        }
        futures.clear();
        if (failure) std::rethrow_exception(failure);
    }

    void record(std::size_t take) {
        const Shot shot = shot_ ? *shot_ : read(take, reporter_);
        if (take + 1 == takes_.size()) hold_.reset();
        std::optional<ClusterCrew> crew;
        if (workers_ > 1) crew.emplace(*cluster_, jobs_[take], reporter_);
        const Piecework piece{.crew = crew ? &*crew : nullptr, .spares_drafts = take + 1 < takes_.size()};
        const RunResult imports =
            std::exchange(takes_[take].result, run_piece(shot, {jobs_[take].comment}, piece, reporter_));

        // That run found all in the drafts, and the user is told who made them.
        RunResult& result = takes_[take].result;
        result.parsed_files.insert(result.parsed_files.end(), imports.parsed_files.begin(), imports.parsed_files.end());
        for (LayerResult& layer : result.layers) {
            const std::optional<std::size_t> task = plan_.find(take, layer.name);
            const auto imported = std::ranges::find(imports.layers, layer.name, &LayerResult::name);
            if (imported != imports.layers.end() && take == 0) layer = *imported;
            if (!task || *task >= outcomes_.size()) continue;
            if (!layer.reuse.is_total) {
                reporter_.note(
                    fmt::format("what the workers made of {} did not all serve take {}, so it was simulated again",
                                layer.name, result.take));
            }
            if (plan_.tasks()[*task].take != take) continue;
            layer.seconds += outcomes_[*task].seconds;
            if (layer.reuse.is_total) layer.reuse = outcomes_[*task].reuse;
        }
    }

    const FarmSettings& settings_;
    Reporter& reporter_;
    /// For each take, without a layer.
    std::vector<Job> jobs_;
    std::vector<FarmedTake> takes_;
    /// The last take's, until drafts are made that it knows nothing of.
    std::optional<Shot> shot_;
    /// From when the shot is let go until the last take has read the drafts.
    std::optional<DraftHold> hold_;
    Plan plan_;
    std::optional<Cluster> cluster_;
    std::size_t workers_ = 0;
    std::mutex sharing_;
    /// For each task that ran by itself.
    std::vector<Outcome> outcomes_;
};

}  // namespace

std::vector<FarmedTake> run_farm(const std::filesystem::path& shot, const ShotOverrides& overrides,
                                 const FarmSettings& settings, Reporter& reporter) {
    return Farm(shot, overrides, settings, reporter).run();
}

}  // namespace welter::farm
