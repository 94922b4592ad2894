#include <fmt/format.h>

#include <set>

#include "shot/inputs/key.h"
#include "shot/layers/surroundings.h"
#include "shot/soft/passes.h"
#include "shot/values/quantities.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

using passes::Kind;
using passes::Part;

/// Steps in a second, by kind. A spring of 2 Hz then rings within 1% of that.
constexpr std::array least_step_rates{120, 72, 120};

FrameRange own_frames(const Value& table, const LayerGraph& graph) {
    const Value* frames = table.find("frames");
    return frames != nullptr ? read_frame_range(*frames) : graph.frames();
}

class SoftLayer : public Layer {
public:
    SoftLayer(Kind kind, const Value& table, LayerGraph& graph)
        : kind_(kind),
          table_(table),
          frames_(own_frames(table, graph)),
          gravity_(graph.settings().gravity),
          recorded_{std::clamp(graph.settings().frames.first, frames_.first, frames_.last),
                    std::clamp(graph.settings().frames.last, frames_.first, frames_.last)},
          roles_(kind, table, {frames_.first, recorded_.last}, graph) {
        const ShotSettings& shot = graph.settings();
        const Value* steps = table.find("steps");
        const int first = frames_.first - shot.preroll;
        const double step_rate = least_step_rates[std::size_t(kind)] * read_time_scale(table).haste();
        schedule_.clock = {
            shot.rate, first,
            steps != nullptr ? read_integer(*steps, {1, 1000}) : int(std::ceil(step_rate / shot.rate.fps() - 0.01))};
        surroundings_ = SurroundingSet(table, {frames_.first, recorded_.last}, schedule_.clock.steps, graph);
        for (const char* key : {"liquids", "forces"}) {
            if (const Value* list = table.find(key); kind == Kind::suckers && list != nullptr && !list->items().empty())
                graph.reporter().warn(fmt::format(
                    "{}: suckers ride along and feel no {} of their own; give those to the layer that they are on",
                    list->place().text(), key));
        }
        std::set<double> samples;
        for (const double frame : sample_frames({first, recorded_.last}, shot.samples))
            samples.insert(std::max<double>(frame, first));
        // At least one step is taken, so that every element has a checkpoint.
        for (int frame = first;
             frame <= std::max<double>({std::ceil(*samples.rbegin()), double(recorded_.last), first + 1.0}); ++frame)
            samples.insert(frame);
        schedule_.samples.assign(samples.begin(), samples.end());
        span_ = TakeInfo{.frames = recorded_, .rate = shot.rate, .sample_offsets = shot.samples}.span();
        surface = read_surface(table, {});
        holds_ = passes::read_holds(table, roles_.all(), schedule_.samples, graph);
        std::set<std::string> names;
        for (const passes::Role& role : roles_.all()) names.insert(role.name);
        for (const auto& [name, holds] : holds_) names.insert(name);
        names_.assign(names.begin(), names.end());
        order_ = passes::read_order(table.items_of("order"), names_);
    }

    [[nodiscard]] ScenePtr outline() const override {
        auto scene = std::make_shared<MemoryScene>();
        for (const std::string& name : names_) scene->add_mesh(scene->add_transform(no_object, name), name, {Mesh{}});
        return scene;
    }

    void follow(const std::string& part, const Value& where) override { followed_.emplace(part, where); }

    [[nodiscard]] LayerResult plan() const override { return {.elements = names_.size(), .frames = recorded_}; }

    [[nodiscard]] LayerOutput run(LayerRun& run, LayerResult& result) const override {
        std::vector<Part> parts;
        const SurroundingSet::Resolved around = surroundings_.resolve(run);
        if (!around.key || !cast(run, parts)) {
            result.reuse.reasons = {"it needs a layer that is out of date, and runs from where that reaches it"};
            return {.scene = outline(), .is_known = false};
        }
        for (const Part& part : parts) result.suckers += part.suckers;
        const passes::Schedule schedule{schedule_.clock, schedule_.samples, around.settings};
        const passes::Production production =
            passes::run_passes(order_, parts, holds_, schedule, kind_ != Kind::suckers, run, result);
        if (!production.is_known) return {.scene = outline(), .is_known = false};

        Hash key = key_of("soft layer", hash_of(std::as_bytes(std::span(schedule_.samples))));
        for (const passes::Reel& reel : production.reels) {
            result.tetrahedra += reel.tetrahedra;
            for (const passes::Passage& passage : reel.passages) key = key_of(key, passage.scene);
        }
        const auto& [solves, iterations, unconverged] = production.tally;
        result.quality = {{"solves", solves}, {"iterations", iterations}, {"unconverged_solves", unconverged}};
        if (4 * unconverged > solves)
            run.reporter.warn(
                fmt::format("{}: {} of {} solves of {} stopped short of their tolerance, so it may be softer than it "
                            "was told; raise its steps",
                            table_.place().text(), unconverged, solves, info.name));
        LayerOutput output{passes::reel_scene(run.take != nullptr ? run.take->sink().chunks() : run.past.chunks(),
                                              production.reels, schedule_.samples, schedule_.clock.rate),
                           {},
                           key};
        if (run.take != nullptr) record(production, output, result, run);
        run.keep_unfinished = production.failure != nullptr;
        if (production.failure) std::rethrow_exception(production.failure);
        for (const auto& [part, where] : followed_)
            output.followed[part] = {output.scene, find_object(output.scene, part, where)};
        return output;
    }

    void inspect(LayerRun& run, Findings& /*findings*/) const override {
        std::vector<Part> parts;
        if (cast(run, parts)) passes::Legs(schedule_, parts, info.name, run).make_all();
    }

private:
    /// False if a dry run cannot know all that they are made from.
    bool cast(LayerRun& run, std::vector<Part>& parts) const {
        const passes::Beginning beginning{schedule_.clock.rate,
                                          schedule_.clock.rate.time_of(schedule_.clock.first_frame)};
        const std::vector<KeyedRegion> regions = roles_.resolve_regions(run);
        const auto rosters = std::make_shared<passes::Rosters>();
        for (const passes::Role& role : roles_.all()) {
            Part& part = parts.emplace_back(&role, rosters);
            for (const auto& [key, input] : role.inputs) {
                const KeyedScene source = input.resolve(run);
                if (!source.is_known) return false;
                part.scenes[key] = source.scene;
            }
            const ColliderSet::Resolved colliders = role.colliders.resolve(run);
            if (!colliders.key) return false;
            part.obstacles = obstacles_of(colliders);
            ByteWriter prints;
            const passes::RegionReader region = roles_.regions(regions, beginning.time, prints);
            part.settings = passes::read_settings(role.table, region);
            part.settings.gravity = read_vector(role.table, "gravity", gravity_);
            if (const Value* list = role.table.find("region")) part.region = passes::read_areas(*list, region);
            prints.put_list(passes::values_at(part.settings, schedule_.clock.first_frame));
            part.print = key_of(kind_, role.name, passes::lasting_identity(role.table), part.settings.gravity,
                                hash_of(prints.bytes()));
        }
        std::array{passes::cast_strips, passes::cast_flesh, passes::cast_suckers}[std::size_t(kind_)](parts, beginning);
        for (Part& part : parts) {
            for (const soft::Shape& driver : part.drivers) part.note(driver, beginning.time);
        }
        return true;
    }

    static std::vector<soft::ObstacleSource> obstacles_of(const ColliderSet::Resolved& colliders) {
        std::vector<soft::ObstacleSource> obstacles;
        for (std::size_t i = 0; i < colliders.sources.size(); ++i) {
            const ColliderSource& source = colliders.sources[i];
            for (const ObjectId id : objects_of_kind(*source.scene, ObjectKind::mesh))
                obstacles.push_back({colliders.names[i] + " " + source.scene->path(id),
                                     {source.scene, id},
                                     source.floor,
                                     source.friction});
        }
        return obstacles;
    }

    void record(const passes::Production& production, const LayerOutput& output, const LayerResult& result,
                LayerRun& run) const {
        const Hash key = key_of(output.key, span_);
        const auto known = run.past.recall(key);
        const Hash root = known ? known->memo.chunk
                                : write_scene_layer(run.take->sink(), *output.scene, {span_}, schedule_.clock.rate,
                                                    "recording " + info.name, run.reporter);
        LayerInfo layer = info;
        layer.quality = result.quality;
        layer.element_count = std::ranges::count_if(output.scene->objects(), is_shape, &Object::kind);
        run.take->put_layer(std::move(layer), {LayerForm::scene, root});
        run.take->put_memo({key, MemoForm::scene, root});
        passes::Ledger{schedule_.clock.rate, schedule_.samples, production.reels}.put(info.name, *run.take);
        for (const auto& [name, holds] : holds_) {
            for (const passes::Hold& hold : holds) run.take->add_locked_take(hold.take);
        }
    }

    Kind kind_;
    Value table_;
    FrameRange frames_;
    Vec3d gravity_;
    FrameRange recorded_;
    passes::Roles roles_;
    /// Without its surroundings.
    passes::Schedule schedule_;
    SurroundingSet surroundings_;
    /// The times that the take records.
    TimeSpan span_;
    passes::Holds holds_;
    /// Of its roles, and of what locks keep in it.
    std::vector<std::string> names_;
    std::vector<std::vector<std::string>> order_;
    std::map<std::string, Value> followed_;
};

std::shared_ptr<Layer> read_soft_layer(Kind kind, const Value& table, LayerGraph& graph) {
    (passes::element_keys(kind) + common_layer_keys() + surrounding_keys() +
     Keys{{}, {"elements", "order", "steps", "frames"}})
        .check(table);
    return std::make_shared<SoftLayer>(kind, table, graph);
}

}  // namespace

std::shared_ptr<Layer> read_strip_layer(const Value& table, LayerGraph& graph) {
    return read_soft_layer(Kind::strip, table, graph);
}
std::shared_ptr<Layer> read_flesh_layer(const Value& table, LayerGraph& graph) {
    return read_soft_layer(Kind::flesh, table, graph);
}
std::shared_ptr<Layer> read_suckers_layer(const Value& table, LayerGraph& graph) {
    return read_soft_layer(Kind::suckers, table, graph);
}

}  // namespace welter
