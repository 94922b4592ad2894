#include <fmt/format.h>

#include "scene/memory_scene.h"
#include "shot/fracture/spells.h"
#include "shot/layers/chronicled_layer.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

class FractureLayer : public ChronicledLayer<fracture_layer::Brief, fracture_layer::Job, fracture_layer::Spell> {
public:
    FractureLayer(const Value& table, LayerGraph& graph) : ChronicledLayer(table, graph) {
        const ShotSettings& shot = graph.settings();
        keeps_every_step_ =
            std::ranges::any_of(shot.samples, [](double offset) { return offset != std::round(offset); });
        surface = read_surface(table, {.friction = brief.settings.friction});
    }

    [[nodiscard]] ScenePtr outline() const override {
        auto scene = std::make_shared<MemoryScene>();
        scene->add_mesh(scene->add_transform(no_object, "surface"), "surface", {Mesh{}});
        return scene;
    }

    [[nodiscard]] ScenePtr unsimulated() const override { return brief.unsimulated(); }

    void follow(const std::string& /*part*/, const Value& where) override {
        where.reject(fmt::format("name something else to ride, as the pieces of {} have no names", brief.table.key()));
    }

    void inspect(LayerRun& run, Findings& /*findings*/) const override {
        const std::optional<fracture_layer::Job> job = brief.job(run);
        Reuse ignored;
        if (job && !approval)
            warn_if_overloaded(fracture_layer::Spells(brief, *job, false, run, ignored).try_start(), run.reporter);
    }

private:
    [[nodiscard]] Hash print_of_job(const fracture_layer::Job& job) const override { return job.print; }

    void check_lock_fits(const fracture_layer::Job& job) const override {
        const bool needs_solid = !is_all_locked() || approval->chronicle.scene == Hash{};
        if (needs_solid && job.shape_print != approval->chronicle.shape_print)
            approval->refuse_shape(info.name, "solid, seed, seams or cell_size");
    }

    bool produce(const fracture_layer::Job& job, Record& record, std::exception_ptr& failure, LayerRun& run,
                 LayerResult& result) const override {
        fracture_layer::Spells spells(brief, job, keeps_every_step_, run, result.reuse);
        if (!spells.extend(record.spells, tenure.last_frame)) return false;
        failure = spells.failure;
        if (record.spells.empty()) std::rethrow_exception(failure);
        if (const auto known = run.past.recall(record.key())) {
            record.scene = known->memo.chunk;
            return true;
        }
        if (run.take == nullptr) return false;
        ChunkSink& sink = run.take->sink();
        const ScenePtr scene = fracture_layer::scene_of(spells.rock(), sink.chunks(), record.spells, record.rate);
        const TimeSpan all{record.rate.time_of(record.spells.front().frames.front()),
                           record.rate.time_of(record.spells.back().frames.back())};
        record.scene = write_scene_layer(sink, *scene, {all}, record.rate, "recording " + info.name, run.reporter);
        return true;
    }

    void warn_if_overloaded(double ratio, Reporter& reporter) const {
        if (ratio <= 1) return;
        const Value* strength = brief.table.find("strength");
        if (ratio > 1e6) {
            reporter.warn(fmt::format(
                "{}: {} has no strength in its seams, or where it is painted or confined, so it breaks there at once; "
                "for it to stand, give those some",
                brief.table.place().text(), info.name));
            return;
        }
        reporter.warn(
            fmt::format("{}: {} is overloaded on its first frame, with {:.3g} times the stress that it can bear, so it "
                        "breaks at once; "
                        "for it to stand, raise its strength that much, or let its loads come later",
                        (strength != nullptr ? *strength : brief.table).place().text(), info.name, ratio));
    }

    void report(const Record& record, Reporter& reporter, LayerResult& result) const override {
        fracture::Tally tally;
        for (const fracture_layer::Spell& spell : record.spells) {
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
                brief.table.place().text(), tally.unconverged, info.name));
        if (!approval) warn_if_overloaded(record.spells.front().figures.overload, reporter);
    }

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
    return std::make_shared<FractureLayer>(table, graph);
}

}  // namespace welter
