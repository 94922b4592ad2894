#pragma once

#include "shot/layers/chronicle.h"

namespace welter {

/// A layer that is one element with a `Chronicle`. A `Brief` reads its table, and gives a `Job` once the layers that it
/// needs are known.
template <class Brief, class Job, class Spell>
class ChronicledLayer : public Layer {
public:
    ChronicledLayer(const Value& table, LayerGraph& graph)
        : ChronicledLayer(table,
                          table.find("frames") != nullptr ? read_frame_range(*table.find("frames")) : graph.frames(),
                          graph) {}

    [[nodiscard]] LayerResult plan() const final { return {.elements = 1, .frames = tenure.recorded}; }

    [[nodiscard]] LayerOutput run(LayerRun& run, LayerResult& result) const final {
        const std::optional<Job> job = brief.job(run);
        result.reuse.agent_frames = tenure.last_frame - brief.settings.first_frame;
        if (approval) {
            if (job) check_lock_fits(*job);
            approval->apply(info.name, tenure.last_frame, run, result);
            if (job && print_of_job(*job) != approval->chronicle.print)
                approval->warn_of_changes(info.name, run.reporter);
        }
        Record record = approval ? approval->chronicle : Record{brief.settings.rate};
        if (job && !approval) {
            record.shape_print = job->shape_print;
            record.print = print_of_job(*job);
        }
        std::exception_ptr failure;
        if (!is_all_locked() || record.scene == Hash{}) {
            if (!job)
                result.reuse.reasons = {"it needs a layer that is out of date, and runs from where that reaches it"};
            if (!job || !produce(*job, record, failure, run, result)) return {.scene = outline(), .is_known = false};
        }
        result.reuse.is_total = !result.reuse.simulated_frames;
        report(record, run.reporter, result);
        return tenure.conclude(info, record, result.quality, failure, run);
    }

protected:
    using Record = Chronicle<Spell>;

    [[nodiscard]] bool is_all_locked() const { return approval && approval->reaches(tenure.last_frame); }

    const Tenure tenure;
    const Brief brief;
    const std::optional<Approval<Spell>> approval;

private:
    ChronicledLayer(const Value& table, const FrameRange& frames, LayerGraph& graph)
        : tenure(frames, graph.settings()),
          brief(table, {frames.first, tenure.recorded.last}, graph),
          approval(Approval<Spell>::read(table, graph)) {}

    /// Stands for the settings that a lock holds.
    [[nodiscard]] virtual Hash print_of_job(const Job& job) const = 0;
    /// Throws InputError if the job cannot carry on from its lock.
    virtual void check_lock_fits(const Job& job) const = 0;
    /// Completes a record, as far as it can if that sets `failure`. Returns false if a dry run cannot.
    virtual bool produce(const Job& job, Record& record, std::exception_ptr& failure, LayerRun& run,
                         LayerResult& result) const = 0;
    virtual void report(const Record& record, Reporter& reporter, LayerResult& result) const = 0;
};

}  // namespace welter
