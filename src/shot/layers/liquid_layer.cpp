#include <fmt/format.h>

#include "scene/memory_scene.h"
#include "shot/layers/chronicled_layer.h"
#include "shot/liquid/course.h"
#include "shot/liquid/sizing.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

class LiquidLayer : public ChronicledLayer<liquid_layer::Brief, liquid_layer::Job, liquid_layer::Spell> {
public:
    LiquidLayer(const Value& table, LayerGraph& graph)
        : ChronicledLayer(table, graph),
          offsets_(graph.settings().samples),
          has_spray_(std::ranges::max(brief.settings.spray.amount.values) > 0) {
        // Before the layers that it needs have spent their time.
        if (!is_all_locked()) liquid_layer::check_size(table, brief.settings, tenure.last_frame);
    }

    [[nodiscard]] ScenePtr outline() const override {
        auto scene = std::make_shared<MemoryScene>();
        scene->add_mesh(scene->add_transform(no_object, "surface"), "surface", {Mesh{}});
        if (has_spray_) scene->add_points(scene->add_transform(no_object, "spray"), "spray", {Points{}});
        return scene;
    }

    void follow(const std::string& /*part*/, const Value& where) override {
        where.reject(fmt::format("name something else to ride, as {} is a liquid", brief.table.key()));
    }

    void inspect(LayerRun& run, Findings& /*findings*/) const override {
        const std::optional<liquid_layer::Job> job = brief.job(run);
        if (!job || approval || job->particles) return;
        liquid_layer::check_size(brief.table, job->settings, tenure.last_frame);
        tell_of_sources(liquid::World(job->settings).start(), job->frame.cell_size, run.reporter);
    }

private:
    [[nodiscard]] Hash print_of_job(const liquid_layer::Job& job) const override {
        return key_of(job.print, job.finish);
    }

    void check_lock_fits(const liquid_layer::Job& job) const override {
        const Record& record = approval->chronicle;
        const bool lacks_state =
            !job.particles && record.spells.back().state.empty() && record.spells.back().has_checkpoint();
        if (!is_all_locked() && (job.shape_print != record.shape_print || lacks_state))
            approval->refuse_shape(info.name, "cell_size, low corner of its bounds or place of its sources");
    }

    bool produce(const liquid_layer::Job& job, Record& record, std::exception_ptr& failure, LayerRun& run,
                 LayerResult& result) const override {
        {
            liquid_layer::Course course(brief.table, job, run, result);
            if (!course.extend(record.spells, tenure.last_frame)) return false;
            failure = course.failure;
        }
        if (record.spells.empty()) std::rethrow_exception(failure);
        const bool has_spray = has_spray_ || std::ranges::any_of(record.spells, [](const liquid_layer::Spell& spell) {
                                   return spell.figures.drops > 0;
                               });
        const Hash key = key_of(record.key(), job.finish, has_spray, hash_of(std::as_bytes(std::span(offsets_))));
        const auto known = run.past.recall(key);
        if (!known && run.take == nullptr) {
            result.reuse.reasons = {
                "its colours, its size of spray or the shot's samples changed, for which nothing is simulated"};
            return false;
        }
        record.scene = known ? known->memo.chunk : write(record, job.finish, has_spray, run);
        if (run.take != nullptr) run.take->put_memo({key, MemoForm::scene, record.scene});
        return true;
    }

    [[nodiscard]] Hash write(const Record& record, const liquid_layer::Finish& finish, bool has_spray,
                             LayerRun& run) const {
        ChunkSink& sink = run.take->sink();
        const ScenePtr scene =
            liquid_layer::scene_of(sink.chunks(), record.spells, finish, record.rate, offsets_, has_spray);
        const std::vector<double> times = scene->all_sample_times();
        return write_scene_layer(sink, *scene, {{times.front(), times.back()}}, record.rate, "recording " + info.name,
                                 run.reporter);
    }

    void tell_of_sources(std::span<const liquid::Filling> fillings, double cell_size, Reporter& reporter) const {
        const std::span<const Value> fills = brief.table.items_of("fill"), emitters = brief.table.items_of("emitters");
        for (std::size_t i = 0; i < std::min(fills.size(), fillings.size()); ++i) {
            const auto [volume, buried] = fillings[i];
            if (volume == 0) {
                reporter.warn(
                    fmt::format("{}: this fill of {} adds no liquid; move it within the bounds, above the floor and "
                                "out of earlier fills, or lower cell_size",
                                fills[i].place().text(), info.name));
            } else if (buried > 0.05 * volume) {
                reporter.note(
                    fmt::format("{}: {:.0f}% of this fill of {} lies behind the faces of colliders, and is left out; "
                                "if it belongs there, flip their normals",
                                fills[i].place().text(), 100 * buried / (buried + volume), info.name));
            }
        }
        const liquid::Settings& settings = brief.settings;
        for (std::size_t i = 0; i < emitters.size(); ++i) {
            if (emitters[i].find("attach") != nullptr || emitters[i].find("mesh") != nullptr) continue;
            const liquid::Zone zone(settings.emitters[i], settings.rate.time_of(settings.first_frame));
            if (zone.bounds().empty()) continue;
            if (settings.bounds && !settings.bounds->overlaps(zone.bounds())) {
                reporter.warn(
                    fmt::format("{}: this emitter lies outside the bounds of {}, and emits nothing; move it inside",
                                emitters[i].place().text(), info.name));
            } else if (zone.width() < cell_size) {
                reporter.warn(fmt::format(
                    "{}: this emitter is narrower than a cell of {}, and emits stray drops at most; widen it, "
                    "or lower cell_size",
                    emitters[i].place().text(), info.name));
            }
        }
    }

    void report(const Record& record, Reporter& reporter, LayerResult& result) const override {
        Quality& quality = result.quality;
        for (const liquid_layer::Spell& spell : record.spells) {
            const liquid_layer::Spell::Figures& figures = spell.figures;
            quality["cell_size"] = figures.frame.cell_size;
            quality["particles"] = std::max(quality["particles"], double(figures.particles));
            quality["drops"] = std::max(quality["drops"], double(figures.drops));
            quality["steps"] += figures.tally.steps;
            quality["iterations"] += figures.tally.iterations;
            quality["unconverged_solves"] += figures.tally.unconverged;
        }
        if (quality["unconverged_solves"] > 0.05 * quality["steps"])
            reporter.warn(
                fmt::format("{}: {:g} solves of {} stopped short, so it may lose volume or flow too freely; lower its "
                            "viscosity, or raise its steps",
                            brief.table.place().text(), quality["unconverged_solves"], info.name));
        if (quality["particles"] == 0)
            reporter.warn(
                fmt::format("{}: {} has no liquid on any frame; check that its sources are within its bounds and "
                            "frames, and above the floor",
                            brief.table.place().text(), info.name));
        if (!approval) tell_of_sources(record.spells.front().fillings, quality["cell_size"], reporter);
    }

    std::vector<double> offsets_;
    bool has_spray_;
};

}  // namespace

std::shared_ptr<Layer> read_liquid_layer(const Value& table, LayerGraph& graph) {
    static const Keys surfaced{
        "a liquid layer",
        {"particles", "cell_size", "detail", "color", "density", "bounds", "open", "colliders", "frames", "lock"}};
    static const Keys simulated = Keys{{},
                                       {"fill", "emitters", "viscosity", "surface_tension", "spray", "splash",
                                        "friction", "steps", "gravity", "seed"}} +
                                  surrounding_keys();
    (surfaced + simulated + common_layer_keys()).check(table);
    for (const Value& entry : table.entries()) {
        if (table.find("particles") != nullptr && simulated.has(entry.key()) && !entry.items().empty())
            entry.fail(fmt::format(
                "{} has no effect on another program's particles, which only get a surface; remove one of the two",
                entry.key()));
    }
    return std::make_shared<LiquidLayer>(table, graph);
}

}  // namespace welter
