#include "shot/check/check.h"

#include <fmt/format.h>

#include <mutex>

#include "core/text.h"
#include "scene/summary.h"
#include "shot/check/crowd_checks.h"
#include "shot/lone_agent.h"
#include "shot/usd_physics/usd_physics.h"

namespace welter {
namespace {

/// Keeps each warning once, and passes on all else.
class Collector : public Reporter {
public:
    explicit Collector(Reporter& outer) : outer_(outer) {}

    void warn(const std::string& message) override {
        const std::scoped_lock lock(mutex_);
        if (std::ranges::count(warnings, message, &Finding::message) == 0) warnings.push_back({"input", message});
    }
    void note(const std::string& message) override { outer_.note(message); }
    void progress(const std::string& task, std::int64_t done, std::int64_t total) override {
        outer_.progress(task, done, total);
    }

    Findings warnings;

private:
    Reporter& outer_;
    std::mutex mutex_;
};

void check_shot(const Shot& shot, Reporter& reporter, Findings& findings) {
    record_inputs(shot, nullptr);
    LayerRun run{*shot.past, nullptr, reporter};
    for (const std::shared_ptr<const Layer>& layer : shot.layers) {
        layer->inspect(run, findings);
        if (layer == shot.layers.back()) break;
        LayerResult result = layer->plan();
        result.name = layer->info.name;
        run.outputs.emplace(result.name, layer->run(run, result));
    }
}

void check_geometry(const std::filesystem::path& file, const ReadOptions& options, Reporter& reporter,
                    Findings& findings) {
    const ScenePtr scene = read_scene(file, options, reporter);
    const std::vector<double> times = scene->all_sample_times();
    const Value name = Value::of_text({std::make_shared<const Origin>(), 0, "file"}, file);
    Source(name, options.rate, times.empty() ? TimeSpan{} : TimeSpan{times.front(), times.back()})
        .check_samples(*scene, reporter);
    const Boundsd bounds = summarize(*scene, reporter).bounds;
    const bool is_figure =
        is_rig_format(file) && std::ranges::any_of(read_model(file, options, reporter).meshes,
                                                   [](const SkinnedMesh& skin) { return skin.influence_count > 1; });
    if (!bounds.empty())
        check_size(file.string(), bounds, is_figure ? SizeOf::figure : SizeOf::set, "give its unit where you name it",
                   findings);
}

}  // namespace

CheckResult check_input(const std::string& input, const ShotOverrides& overrides, const ReadOptions& reading,
                        Reporter& reporter) {
    Collector collector(reporter);
    CheckResult result{"geometry"};
    if (lower_case(input).ends_with(".toml")) result.subject = "shot";
    if (names_asset(input) || holds_usd_physics(input, collector)) result.subject = "asset";
    if (result.subject == "shot") {
        const Shot shot = read_shot(input, overrides, collector);
        check_shot(shot, collector, result.findings);
        result.joint_pairs = shot.joint_pairs;
    }
    if (result.subject == "geometry") check_geometry(input, reading, collector, result.findings);
    if (result.subject == "asset") {
        LoneAgent agent(input, Library(overrides.library), collector);
        agent.read_every_clip();
        check_agent(input, agent.settings(), result.findings);
        result.joint_pairs = agent.assets().joint_pairs();
    }
    std::ranges::move(collector.warnings, std::back_inserter(result.findings));
    return result;
}

}  // namespace welter
