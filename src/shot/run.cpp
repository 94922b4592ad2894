#include "shot/run.h"

#include <fmt/format.h>

#include <chrono>
#include <ranges>

#include "shot/inputs/inputs.h"
#include "shot/layers/layer.h"
#include "shot/piecework.h"

namespace welter {
namespace {

/// Runs the layers, or with no take tells what they would do.
std::vector<LayerResult> run_layers(const Shot& shot, LayerRun& run, bool saves_drafts = true) {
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
        if (saves_drafts && layer != shot.layers.back() && run.take->is_draft_due()) run.take->save_draft();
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

TakeInfo take_info_of(const Shot& shot, const std::string& comment) {
    return {.comment = comment,
            .shot_text = shot.text,
            .overrides = shot.overrides.set,
            .frames = shot.settings.frames,
            .rate = shot.settings.rate,
            .sample_offsets = shot.settings.samples,
            .is_partial = shot.overrides.frames || !shot.overrides.layers.empty()};
}

/// The shot was read whole, so each layer still records what later ones need of it.
Shot with_only(Shot shot, const std::set<std::string>& names) {
    std::erase_if(shot.layers, [&](const auto& layer) { return !names.contains(layer->info.name); });
    return shot;
}

RunResult record(const Shot& shot, const RunOptions& options, const Piecework& piece, Reporter& reporter) {
    TakeWriter take(*shot.past, take_info_of(shot, options.comment), reporter);
    if (piece.spares_drafts) take.spare_drafts();
    record_inputs(shot, &take);
    LayerRun run{.past = *shot.past, .take = &take, .reporter = reporter, .crew = piece.crew};
    RunResult result{.parsed_files = shot.inputs->parsed_files()};
    try {
        result.layers = run_layers(piece.layers ? with_only(shot, with_needs(shot, *piece.layers)) : shot, run);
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
    if (piece.layers) take.save_draft();
    if (!piece.layers) result.take = take.commit();
    return result;
}

RunResult foresee(const Shot& shot, Reporter& reporter) {
    record_inputs(shot, nullptr);
    LayerRun run{*shot.past, nullptr, reporter};
    return {.layers = run_layers(shot, run), .parsed_files = shot.inputs->parsed_files()};
}

RunResult run_once(const Shot& shot, const RunOptions& options, const Piecework& piece, Reporter& reporter) {
    RunResult result = options.dry_run ? foresee(shot, reporter) : record(shot, options, piece, reporter);
    shot.past->chunks()->warn_of_losses(reporter);
    return result;
}

}  // namespace

RunResult run_shot(const Shot& shot, const RunOptions& options, Reporter& reporter) {
    return run_piece(shot, options, {}, reporter);
}

RunResult run_piece(const Shot& shot, const RunOptions& options, const Piecework& piece, Reporter& reporter) {
    try {
        return run_once(shot, options, piece, reporter);
    } catch (const DamagedChunk& error) {
        reporter.warn(error.what());
        // Finding damage makes the store check that pack, so a new look at it leaves out all that is spoiled.
        return run_once(read_shot(shot.file, shot.overrides, reporter), options, piece, reporter);
    }
}

std::set<std::string> with_needs(const Shot& shot, std::set<std::string> names) {
    for (const std::shared_ptr<const Layer>& layer : shot.layers | std::views::reverse) {
        if (names.contains(layer->info.name)) names.insert(layer->needs.begin(), layer->needs.end());
    }
    return names;
}

Workshop workshop_for(Shot shot, const std::string& layer, Reporter& reporter) {
    struct Premises {
        Premises(Shot read, Reporter& reporter)
            : shot(std::move(read)),
              take(*shot.past, take_info_of(shot, ""), reporter),
              run{*shot.past, &take, reporter} {}
        Shot shot;
        TakeWriter take;
        LayerRun run;
        Workshop workshop;
    };
    const auto premises = std::make_shared<Premises>(std::move(shot), reporter);
    const auto& layers = premises->shot.layers;
    const auto crowd = std::ranges::find(layers, layer, [](const auto& each) { return each->info.name; });
    if (crowd != layers.end()) {
        record_inputs(premises->shot, &premises->take);
        run_layers(with_only(premises->shot, with_needs(premises->shot, (*crowd)->needs)), premises->run, false);
        premises->workshop = (*crowd)->workshop(premises->run);
    }
    if (!premises->workshop)
        throw InputError({premises->shot.file}, "has no crowd called " + layer + "; leave it alone while it runs");
    return [premises](const Hash& order) { return premises->workshop(order); };
}

}  // namespace welter
