#include "shot/run.h"

#include <fmt/format.h>

#include <chrono>

#include "shot/inputs/inputs.h"
#include "shot/layers/layer.h"

namespace welter {
namespace {

/// Runs the layers, or with no take tells what they would do.
std::vector<LayerResult> run_layers(const Shot& shot, LayerRun& run) {
    std::vector<LayerResult> results;
    for (const std::shared_ptr<const Layer>& layer : shot.layers) {
        const auto start = std::chrono::steady_clock::now();
        LayerResult& result = results.emplace_back(layer->plan());
        result.name = layer->info.name;
        result.kind = layer->info.kind;
        run.outputs.emplace(result.name, layer->run(run, result));
        if (!shot.overrides.reuse && !result.reuse.is_total) result.reuse.reasons = {"reuse is turned off"};
        if (run.take == nullptr) continue;
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (layer != shot.layers.back() && run.take->is_draft_due()) run.take->save_draft();
    }
    return results;
}

/// Leaves what a run that has failed or been stopped has finished, for the next to carry on from.
bool try_to_save_draft(TakeWriter& take) {
    try {
        take.save_draft();
        return true;
    } catch (const std::exception&) {
        // The first failure is the one to report.
        return false;
    }
}

RunResult record(const Shot& shot, const RunOptions& options, Reporter& reporter) {
    TakeWriter take(*shot.past,
                    {.comment = options.comment,
                     .shot_text = shot.text,
                     .overrides = shot.overrides.set,
                     .frames = shot.settings.frames,
                     .rate = shot.settings.rate,
                     .sample_offsets = shot.settings.samples,
                     .is_partial = shot.overrides.frames || !shot.overrides.layers.empty()},
                    reporter);
    record_inputs(shot, &take);
    LayerRun run{*shot.past, &take, reporter};
    RunResult result{.parsed_files = shot.inputs->parsed_files()};
    try {
        result.layers = run_layers(shot, run);
    } catch (const InputError&) {
        throw;
    } catch (...) {
        if (run.keep_unfinished) {
            reporter.warn(
                fmt::format("the finished frames are kept as take {}, marked incomplete", take.commit(false)));
        } else {
            if (try_to_save_draft(take)) reporter.note("the next run will carry on from this one's last checkpoint");
        }
        throw;
    }
    result.take = take.commit();
    return result;
}

RunResult run_once(const Shot& shot, const RunOptions& options, Reporter& reporter) {
    if (!options.dry_run) return record(shot, options, reporter);
    record_inputs(shot, nullptr);
    LayerRun run{*shot.past, nullptr, reporter};
    return {.layers = run_layers(shot, run), .parsed_files = shot.inputs->parsed_files()};
}

}  // namespace

RunResult run_shot(const Shot& shot, const RunOptions& options, Reporter& reporter) {
    try {
        return run_once(shot, options, reporter);
    } catch (const DamagedChunk& error) {
        reporter.warn(error.what());
        // Finding damage makes the store check that pack, so a new look at it leaves out all that is spoiled.
        return run_once(read_shot(shot.file, shot.overrides, reporter), options, reporter);
    }
}

}  // namespace welter
