#include <fmt/format.h>

#include "scene/memory_scene.h"
#include "shot/fracture/spells.h"
#include "shot/inputs/key.h"
#include "shot/values/quantities.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

using Record = Chronicle<quarry::Spell>;

class FractureLayer : public Layer {
public:
    FractureLayer(const Value& table, const FrameRange& frames, LayerGraph& graph)
        : tenure_(frames, graph.settings()),
          brief_(table, {frames.first, tenure_.recorded.last}, graph),
          approval_(Approval<quarry::Spell>::read(table, graph)) {
        const ShotSettings& shot = graph.settings();
        keeps_every_step_ =
            std::ranges::any_of(shot.samples, [](double offset) { return offset != std::round(offset); });
        surface = read_surface(table, {.friction = brief_.settings.friction});
    }

    [[nodiscard]] ScenePtr outline() const override {
        auto scene = std::make_shared<MemoryScene>();
        scene->add_mesh(scene->add_transform(no_object, "surface"), "surface", {Mesh{}});
        return scene;
    }

    [[nodiscard]] ScenePtr unsimulated() const override { return brief_.unsimulated(); }

    void follow(const std::string& /*part*/, const Value& where) override {
        where.reject(fmt::format("name something else to ride, as the pieces of {} have no names", brief_.table.key()));
    }

    [[nodiscard]] LayerResult plan() const override { return {.elements = 1, .frames = tenure_.recorded}; }

    [[nodiscard]] LayerOutput run(LayerRun& run, LayerResult& result) const override {
        const std::optional<quarry::Job> job = brief_.job(run);
        result.reuse.agent_frames = tenure_.last_frame - brief_.settings.first_frame;
        Record record = approval_ ? approved(job, run, result) : Record{brief_.settings.rate};
        std::exception_ptr failure;
        if (!is_all_locked() || record.scene == Hash{}) {
            if (!job)
                result.reuse.reasons = {"it needs a layer that is out of date, and runs from where that reaches it"};
            if (!job || !produce(*job, record, failure, run, result.reuse))
                return {.scene = outline(), .is_known = false};
        }
        result.reuse.is_total = !result.reuse.simulated_frames;
        report(record, run.reporter, result);
        return tenure_.conclude(info, record, result.quality, failure, run);
    }

    void inspect(LayerRun& run, Findings& /*findings*/) const override {
        const std::optional<quarry::Job> job = brief_.job(run);
        Reuse ignored;
        if (job && !approval_)
            warn_if_overloaded(quarry::Spells(brief_, *job, false, run, ignored).try_start(), run.reporter);
    }

private:
    [[nodiscard]] bool is_all_locked() const { return approval_ && approval_->reaches(tenure_.last_frame); }

    [[nodiscard]] Record approved(const std::optional<quarry::Job>& job, LayerRun& run, LayerResult& result) const {
        const Record& record = approval_->chronicle;
        const bool needs_solid = !is_all_locked() || record.scene == Hash{};
        if (job && needs_solid && job->shape_print != record.shape_print)
            approval_->refuse_shape(info.name, "solid, seed, seams or cell_size");
        approval_->apply(info.name, tenure_.last_frame, run, result);
        if (job && job->print != record.print) approval_->warn_of_changes(info.name, run.reporter);
        return record;
    }

    /// Completes a record. Returns false if a dry run cannot.
    bool produce(const quarry::Job& job, Record& record, std::exception_ptr& failure, LayerRun& run,
                 Reuse& reuse) const {
        record.shape_print = job.shape_print;
        if (!approval_) record.print = job.print;
        quarry::Spells spells(brief_, job, keeps_every_step_, run, reuse);
        if (!spells.extend(record.spells, tenure_.last_frame)) return false;
        failure = spells.failure;
        if (record.spells.empty()) std::rethrow_exception(failure);
        if (const auto known = run.past.recall(record.key())) {
            record.scene = known->memo.chunk;
            return true;
        }
        if (run.take == nullptr) return false;
        ChunkSink& sink = run.take->sink();
        const ScenePtr scene = quarry::scene_of(spells.rock(), sink.chunks(), record.spells, record.rate);
        const TimeSpan all{record.rate.time_of(record.spells.front().frames.front()),
                           record.rate.time_of(record.spells.back().frames.back())};
        record.scene = write_scene_layer(sink, *scene, {all}, record.rate, "recording " + info.name, run.reporter);
        return true;
    }

    void warn_if_overloaded(double ratio, Reporter& reporter) const {
        if (ratio <= 1) return;
        const Value* strength = brief_.table.find("strength");
        if (ratio > 1e6) {
            reporter.warn(fmt::format(
                "{}: {} has no strength in its seams, or where it is painted or confined, so it breaks there at once; "
                "for it to stand, give those some",
                brief_.table.place().text(), info.name));
            return;
        }
        reporter.warn(
            fmt::format("{}: {} is overloaded on its first frame, with {:.3g} times the stress that it can bear, so it "
                        "breaks at once; "
                        "for it to stand, raise its strength that much, or let its loads come later",
                        (strength != nullptr ? *strength : brief_.table).place().text(), info.name, ratio));
    }

    void report(const Record& record, Reporter& reporter, LayerResult& result) const {
        fracture::Tally tally;
        for (const quarry::Spell& spell : record.spells) {
            tally.add(spell.figures.tally);
            result.cracks += spell.figures.cracks;
        }
        result.tetrahedra = record.spells.back().figures.tetrahedra;
        result.pieces = record.spells.back().figures.pieces;
        result.quality = {
            {"solves", tally.solves}, {"iterations", tally.iterations}, {"unconverged_solves", tally.unconverged}};
        if (tally.unconverged > 0)
            reporter.warn(fmt::format(
                "{}: {:g} solves of {} stopped short, so it may not start at rest; raise its young, or use flesh for "
                "something so soft",
                brief_.table.place().text(), tally.unconverged, info.name));
        if (!approval_) warn_if_overloaded(record.spells.front().figures.overload, reporter);
    }

    Tenure tenure_;
    quarry::Brief brief_;
    std::optional<Approval<quarry::Spell>> approval_;
    bool keeps_every_step_ = false;
};

}  // namespace

std::shared_ptr<Layer> read_fracture_layer(const Value& table, LayerGraph& graph) {
    static const Keys keys =
        Keys{"a fracture layer",
             {"solid",     "depth",    "cell_size",     "young",       "poisson",     "density", "strength",
              "variation", "seams",    "seam_strength", "brittleness", "crack_speed", "pin",     "loads",
              "colliders", "friction", "steps",         "frames",      "gravity",     "seed",    "lock"}} +
        common_layer_keys() + surrounding_keys();
    keys.check(table);
    const Value* frames = table.find("frames");
    return std::make_shared<FractureLayer>(table, frames != nullptr ? read_frame_range(*frames) : graph.frames(),
                                           graph);
}

}  // namespace welter
