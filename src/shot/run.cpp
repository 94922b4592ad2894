#include "shot/run.h"

#include <fmt/format.h>

#include <chrono>

#include "shot/layers/layer.h"

namespace welter {

RunResult run_shot(const Shot& shot, const std::filesystem::path& store, const RunOptions& options,
                   Reporter& reporter) {
    RunResult result;
    for (const std::shared_ptr<const Layer>& layer : shot.layers) {
        LayerResult& planned = result.layers.emplace_back(layer->plan());
        planned.name = layer->info.name;
        planned.kind = layer->info.kind;
    }
    if (options.dry_run) return result;

    TakeWriter take(Store(shot.file, store),
                    {.comment = options.comment,
                     .shot_text = shot.text,
                     .overrides = shot.overrides.set,
                     .frames = shot.settings.frames,
                     .rate = shot.settings.rate,
                     .sample_offsets = shot.settings.samples},
                    reporter);
    if (shot.camera) take.set_camera(*shot.camera);
    LayerRun run{take, reporter, {}};
    try {
        for (std::size_t i = 0; i < shot.layers.size(); ++i) {
            const auto start = std::chrono::steady_clock::now();
            LayerOutput output = shot.layers[i]->run(run, result.layers[i]);
            run.outputs.emplace(result.layers[i].name, std::move(output));
            result.layers[i].seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        }
    } catch (...) {
        if (run.keep_unfinished) {
            reporter.warn(
                fmt::format("the finished frames are kept as take {}, marked incomplete", take.commit(false)));
        }
        throw;
    }
    result.take = take.commit();
    return result;
}

}  // namespace welter
